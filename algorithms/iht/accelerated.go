package iht

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

// accelerate is the [Rule] of A-IHT: add the best momentum, then search along
// the gradient on the points held and the best new candidates.
func (q *leastSquares) accelerate(previous, current Iterate[*point]) (*point, float64) {
	ahead := withMomentum(previous.Point, current.Point)
	pull := q.pullAt(ahead)
	for i, value := range pull {
		q.scratch[i] = math.Abs(value)
	}
	for _, held := range ahead.Points {
		q.scratch[held] = 0
	}
	candidates, err := q.Constraint.Best(q.scratch)
	q.err = cmp.Or(q.err, err)
	active := slices.Concat(ahead.Points, candidates)
	direction := make([]float64, len(active))
	for i, at := range active {
		direction[i] = pull[at]
	}
	// With no gradient any step will do, and the point ahead must still be projected.
	return ahead, cmp.Or(q.halfLineSearch(active, direction)/2, math.SmallestNonzeroFloat64)
}

// withMomentum returns the point of least loss on the line through two iterates.
func withMomentum(previous, current *point) *point {
	change := floats.SubTo(make([]float64, len(current.residual)), previous.residual, current.residual)
	momentum := ratio(simd.Dot(current.residual, change), simd.Dot(change, change))
	move := current.AddScaled(-1, previous.Weights)
	return &point{current.AddScaled(momentum, move), portable.AddScaledTo(change, current.residual, -momentum, change)}
}

// halfLineSearch returns half the step that minimises the loss along a direction,
// which is X·residual on the given points. Under fixed totals it first centres the
// direction within each group, since the projection undoes any common shift.
func (q *leastSquares) halfLineSearch(points []int, direction []float64) float64 {
	if rule := q.Constraint.Rule(); len(rule.Totals) > 0 {
		sums, counts := make([]float64, len(rule.Totals)), make([]float64, len(rule.Totals))
		for i, at := range points {
			sums[rule.Group(at)] += direction[i]
			counts[rule.Group(at)]++
		}
		for i, at := range points {
			direction[i] -= sums[rule.Group(at)] / counts[rule.Group(at)]
		}
	}
	image := make([]float64, q.X.Cols)
	q.X.AddRows(image, points, direction)
	return ratio(simd.Dot(direction, direction), simd.Dot(image, image)) / 2
}

// ratio returns a/b, or zero where that is not finite, as at an exact fit.
func ratio(a, b float64) float64 {
	if quotient := a / b; math.Abs(quotient) <= math.MaxFloat64 {
		return quotient
	}
	return 0
}
