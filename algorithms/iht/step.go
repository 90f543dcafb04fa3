package iht

import "math"

// FixedStep returns the rule of vanilla IHT.
func FixedStep[P any](step float64) Rule[P] {
	return func(_, current Iterate[P]) (P, float64) { return current.Point, step }
}

// Doubling is the step rule of Distribution IHT. The step doubles while the
// iteration is stuck, and returns to First when the support changes.
type Doubling struct {
	First float64
	// The iteration is stuck when, on an unchanged support, the loss F falls by
	// less than StuckBelow + StuckBelowShare·|F|.
	StuckBelow, StuckBelowShare float64
	// MaxDoublings bounds the growth: one more returns the step to First. With
	// zero the step is fixed.
	MaxDoublings int
}

// DoublingStep returns a rule, good for one run, that follows d.
func DoublingStep[P any](d Doubling, sameSupport func(a, b P) bool) Rule[P] {
	doublings, started := 0, false
	return func(previous, current Iterate[P]) (P, float64) {
		switch {
		case !started:
			started = true
		case !sameSupport(previous.Point, current.Point):
			doublings = 0
		case previous.Value-current.Value < d.StuckBelow+float64(d.StuckBelowShare*math.Abs(previous.Value)):
			doublings++
			if doublings > d.MaxDoublings {
				doublings = 0
			}
		}
		return current.Point, math.Ldexp(d.First, doublings)
	}
}
