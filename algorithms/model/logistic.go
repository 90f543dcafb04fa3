package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

var logisticFamily = Family{
	Name: "logistic", Response: Binary, Link: Logit, build: regressionOf(bernoulli{}),
	Code: Code{
		Stan: "bernoulli_logit_lpmf(y[n] | eta[n])", StanSum: "to_vector(y) .* eta - log1p_exp(eta)",
		PyMC: "pm.Bernoulli.dist(logit_p=eta)", Brms: "bernoulli()",
		R: [3]string{"plogis((2 * y - 1) * eta, log.p = TRUE)", "y - plogis(eta)", "dlogis(eta)"}, Glm: "quasibinomial",
	},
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
