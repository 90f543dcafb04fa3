package model

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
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

func (bernoulli) atDraws([][]float64, int) rowLikelihood {
	return func(eta [][]float64, y, _ float64) {
		if y == 0 {
			floats.Scale(-1, eta[0])
		}
		simd.LogSigmoid(eta[0])
	}
}

func (bernoulli) expand(s *strip) {
	slope, curvature := s.slope[0], s.curvature[0][0]
	for i, eta := range s.eta[0] {
		s.value[i] = (2*s.y[i] - 1) * eta
	}
	copy(slope, s.value)
	simd.LogSigmoid(s.value)
	// With t = ±η, log σ(−t) = log σ(t) − t, and the curvature is σ(t)σ(−t).
	for i, logHit := range s.value {
		slope[i] = logHit - slope[i]
		curvature[i] = logHit + slope[i]
	}
	simd.Exp(slope)
	simd.Exp(curvature)
	for i := range slope {
		slope[i] *= 2*s.y[i] - 1
	}
}
