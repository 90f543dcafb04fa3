package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/sparse"
)

var linearFamily = Family{Name: "linear", Response: Continuous, noisy: true, build: newLinear}

// Linear returns the model y ~ Normal(xθ + offset, σ), where σ is [Options.NoiseScale].
func Linear(x *mat.Dense, y []float64, o Options) (*Regression, error) {
	return fromDense[*Regression](linearFamily, x, y, o)
}

func newLinear(d Data, o Options) (m Model, err error) {
	r := newRegression(normal(1), d, o)
	if r.noise = o.NoiseScale; r.noise == 0 {
		if r.noise, err = r.residualScale(o.noiseRows(r.rows)); err != nil {
			return nil, err
		}
	}
	r.likelihood = normal(1 / (r.noise * r.noise))
	return r, nil
}

// normal is the precision of the noise.
type normal float64

func (normal) sign(float64) float64 { return 1 }

func (f normal) logLikelihoods(eta, _ []float64, y float64) {
	factor := -float64(f) / 2
	for s, e := range eta {
		eta[s] = factor * (y - e) * (y - e)
	}
}

func (f normal) expand(eta, slope, curvature, y []float64) {
	for i, e := range eta {
		slope[i], curvature[i] = float64(f)*(y[i]-e), float64(f)
		eta[i] = -slope[i] * (y[i] - e) / 2
	}
}

// residualScale estimates σ by weighted least squares. The likelihood must be normal(1).
func (r *Regression) residualScale(w sparse.Weights) (float64, error) {
	n, p := len(w.Points), r.columns
	if n <= p {
		return 0, fmt.Errorf("%d rows are too few to estimate the noise around %d coefficients; give a noise scale", n, p)
	}
	flat := *r
	flat.prior = 0
	// A trace of damping lets dependent columns through; the later steps undo its bias.
	const steps, damping = 3, 1e-12
	at := evaluate(context.Background(), &flat, make([]float64, p), w)
	start := at.value
	for j := range p {
		at.curvature.SetSym(j, j, cmp.Or(at.curvature.At(j, j), 1)*(1+damping))
	}
	root, err := factorise(at.curvature)
	if err != nil {
		return 0, err
	}
	for range steps {
		step := root.solve(at.gradient)
		floats.Add(step, at.theta)
		at = evaluate(context.Background(), &flat, step, w)
	}
	if !at.finite() {
		return 0, errors.New("the squares of the data overflow; rescale them")
	}
	if at.value >= 1e-28*start {
		return 0, errors.New("the predictors fit the response exactly, so the noise cannot be estimated; give a noise scale")
	}
	scale := math.Sqrt(-2 * at.value / floats.Sum(w.Values) * float64(n) / float64(n-p))
	return scale, checkScale("noise", scale)
}
