package model

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/fault"
)

const (
	// leastDeviation stands for levels that do not differ at all.
	leastDeviation = 1e-3
	// The marginal's derivatives in log τ are central differences over this step.
	differenceStep = 0.02
	// The search ends once no log τ moves by more than this, or after so many sweeps.
	deviationTolerance, mostSweeps = 2e-3, 50
)

// Deviation is the estimate of τ, the standard deviation of a grouping's varying
// intercepts. Its prior is half normal, with the scale of the others.
type Deviation struct{ Mode, StdDev float64 }

// Deviations returns the τ of each grouping, which the model treats as known.
// Each is 1 until [Regression.FitDeviations] estimates it.
func (r *Regression) Deviations() []Deviation { return slices.Clone(r.deviations) }

// FitDeviations returns the same model with each τ estimated from the weighted
// rows. As lme4 does, it maximises the Laplace approximation to the likelihood with
// the intercepts integrated out; the other parameters are at their joint mode.
func (r *Regression) FitDeviations(ctx context.Context, weights sparse.Weights) (*Regression, error) {
	fitted := *r
	fitted.deviations = r.Deviations()
	if len(r.deviations) == 0 {
		return &fitted, nil
	}
	fit, err := Fit(ctx, &fitted, weights)
	if err != nil {
		return nil, err
	}
	m := marginal{&fitted, withoutZeros(weights), fit.mode}
	for range mostSweeps {
		longest := 0.0
		for g := range fitted.deviations {
			step, err := m.improve(ctx, g)
			if err != nil {
				return nil, err
			}
			longest = max(longest, math.Abs(step))
		}
		if longest < deviationTolerance {
			return &fitted, nil
		}
	}
	return nil, fault.Failure(errors.New("the deviation of the varying intercepts does not settle"))
}

// marginal is the log-posterior of the deviations.
type marginal struct {
	*Regression
	weights sparse.Weights
	// mode is where the last fit ended, and the next one starts.
	mode []float64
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
	d.Mode = max(tau*math.Exp(step), leastDeviation)
	// The curvature in τ itself stays finite as τ goes to zero.
	d.StdDev = tau / math.Sqrt(math.Abs(curvature+slope))
	return math.Log(d.Mode / tau), nil
}

// value is the peak of the joint posterior, less Σ levels·log τ and half the log-determinant of the intercepts' precision.
func (m *marginal) value(ctx context.Context) (float64, error) {
	fit, err := newton(ctx, m.Regression, m.weights, m.mode)
	if err != nil {
		return 0, err
	}
	m.mode = fit.mode
	var intercepts mat.Cholesky
	if !intercepts.Factorize(fit.precision.matrix.SliceSym(m.firstLevel(0), len(fit.mode))) {
		return 0, fault.Failure(errors.New("the precision of the varying intercepts is singular"))
	}
	value := fit.peak - intercepts.LogDet()/2
	for g, d := range m.deviations {
		value -= float64(m.data.Varying[g].Levels)*math.Log(d.Mode) + float64(m.prior)*d.Mode*d.Mode/2
	}
	return value, nil
}
