package model

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

var logisticFamily = Family{Name: "logistic", Response: Binary, build: regressionOf(bernoulli{})}

// Logistic returns the model y ~ Bernoulli(1/(1 + exp(−xθ − offset))). Each y is 0 or 1.
func Logistic(x *mat.Dense, y []float64, o Options) (*Regression, error) {
	if i := slices.IndexFunc(y, func(v float64) bool { return v != 0 && v != 1 }); i >= 0 {
		return nil, fmt.Errorf("the response of row %d is %g, but must be 0 or 1", i+1, y[i])
	}
	return fromDense[*Regression](logisticFamily, x, y, o)
}

// bernoulli takes the log-likelihood as log σ(±η). The usual yη − log(1 + e^η)
// would cancel to nothing for a success that is predicted well.
type bernoulli struct{}

func (bernoulli) sign(y float64) float64 { return 2*y - 1 }

func (bernoulli) logLikelihoods(eta, _ []float64, _ float64) { kernel.LogSigmoid(eta) }

func (f bernoulli) expand(eta, slope, curvature, y []float64) {
	for i := range eta {
		eta[i] *= f.sign(y[i])
	}
	copy(slope, eta)
	kernel.LogSigmoid(eta)
	// With t = ±η, log σ(−t) = log σ(t) − t, and the curvature is σ(t)σ(−t).
	for i, logHit := range eta {
		slope[i] = logHit - slope[i]
		curvature[i] = logHit + slope[i]
	}
	kernel.Exp(slope)
	kernel.Exp(curvature)
	for i := range slope {
		slope[i] *= f.sign(y[i])
	}
}
