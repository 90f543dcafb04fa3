package model

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/fault"
)

const (
	// minDeviation stands for levels that do not differ at all.
	minDeviation = 1e-3
	// The marginal's derivatives in log τ are central differences over this step.
	differenceStep = 0.02
	// The search ends once no log τ moves by more than this, or after so many sweeps.
	deviationTolerance, maxSweeps = 2e-3, 50
)

// Deviation is the estimate of τ, the standard deviation of a grouping's varying
// intercepts. Its prior is half normal, with the scale of the others.
type Deviation struct{ Mode, StdDev float64 }

// Deviations returns the τ of each grouping, which the model treats as known.
// Each is 1 until [Regression.FitDeviations] estimates it.
func (r *Regression) Deviations() []Deviation { return slices.Clone(r.deviations) }

// AtDeviations returns the same model with other values of τ.
func (r *Regression) AtDeviations(deviations []Deviation) *Regression {
	moved := *r
	moved.deviations = slices.Clone(deviations)
	return &moved
}

// FitDeviations returns the same model with each τ estimated from the weighted rows.
// As lme4 does, it maximises the Laplace approximation to the likelihood with the
// intercepts integrated out. The mode of the model that it returns has the coefficients
// and the extra parameters that maximise this too; their joint mode would understate σ.
func (r *Regression) FitDeviations(ctx context.Context, weights sparse.Weights) (*Regression, error) {
	fitted := r.AtDeviations(r.deviations)
	if len(r.deviations) == 0 {
		return fitted, nil
	}
	rows, _ := r.Dims()
	if err := checkWeights(weights, rows); err != nil {
		return nil, err
	}
	weights = withoutZeros(weights)
	m := marginal{fitted, weights, fitted.start(ctx, weights)}
	for range maxSweeps {
		longest, err := m.sweep(ctx)
		if err != nil || longest < deviationTolerance {
			return fitted, err
		}
	}
	return nil, fault.Failure(errors.New("the deviation of the varying intercepts does not settle"))
}

// marginal is the log-posterior with the intercepts integrated out.
type marginal struct {
	*Regression
	weights sparse.Weights
	// mode is where the last fit ended, and the next one starts.
	mode []float64
}

// sweep expands the volume around the last mode, and then improves each τ. It returns the longest move.
func (m *marginal) sweep(ctx context.Context) (longest float64, err error) {
	before := m.mode
	if m.volume, err = m.expandVolume(ctx, m.weights, before); err != nil {
		return 0, err
	}
	for g := range m.deviations {
		step, err := m.improve(ctx, g)
		if err != nil {
			return 0, err
		}
		longest = max(longest, math.Abs(step))
	}
	fit, err := newton(ctx, m.Regression, m.weights, m.mode)
	if err != nil {
		return 0, err
	}
	m.mode = fit.mode
	// A tenth of a standard deviation counts as a hundredth in log τ.
	return max(longest, fit.Distance(before)/10), nil
}

// improve takes a Newton step in one grouping's log τ, and returns its length.
func (m *marginal) improve(ctx context.Context, g int) (step float64, err error) {
	d := &m.deviations[g]
	tau := d.Mode
	var values [3]float64
	for i := range values {
		d.Mode = tau * math.Exp(float64(i-1)*differenceStep)
		if values[i], err = m.value(ctx); err != nil {
			return 0, err
		}
	}
	slope := (values[2] - values[0]) / (2 * differenceStep)
	curvature := (2*values[1] - values[0] - values[2]) / (differenceStep * differenceStep)
	// A step is at most 1, which it also is where the marginal is convex.
	step = slope / max(curvature, math.Abs(slope), math.SmallestNonzeroFloat64)
	d.Mode = max(tau*math.Exp(step), minDeviation)
	// The curvature in τ itself stays finite as τ goes to zero.
	d.StdDev = tau / math.Sqrt(math.Abs(curvature+slope))
	return math.Log(d.Mode / tau), nil
}

// value is the joint posterior at the mode, less Σ levels·log τ, and less the volume itself in place of its expansion.
func (m *marginal) value(ctx context.Context) (float64, error) {
	fit, err := newton(ctx, m.Regression, m.weights, m.mode)
	if err != nil {
		return 0, err
	}
	m.mode = fit.mode
	intercepts, err := m.interceptPrecision(ctx, m.weights, fit.mode)
	if err != nil {
		return 0, err
	}
	value := fit.peak + m.volume.at(fit.mode) - intercepts.LogDet()/2
	for g, d := range m.deviations {
		value -= float64(m.data.Varying[g].Levels)*math.Log(d.Mode) + float64(m.prior)*d.Mode*d.Mode/2
	}
	return value, nil
}
