package model

import (
	"math"

	"github.com/pith/pith/algorithms/internal/simd"
)

var poissonFamily = Family{
	Name: "poisson", Response: Count, Link: Log, Overdispersed: negativeBinomialFamily.Name, build: regressionOf(poisson{}),
	Code: Code{
		Stan: "poisson_log_lpmf(y[n] | eta[n])", StanSum: "to_vector(y) .* eta - exp(eta)",
		PyMC: "pm.Poisson.dist(mu=pm.math.exp(eta))", Brms: "poisson()",
		R: [3]string{"y * eta - exp(eta)", "y - exp(eta)", "exp(eta)"}, Glm: "quasipoisson",
	},
}

// poisson measures the log-likelihood from its peak at η = log y, so that a sum
// over large counts stays small enough for a line search to compare.
type poisson struct{}

func (poisson) atDraws(_ [][]float64, draws int) rowLikelihood {
	means := make([]float64, draws)
	return func(eta [][]float64, y, _ float64) {
		values, peak := eta[0], math.Log(max(y, 1))
		copy(means, values)
		simd.Exp(means)
		for s, mean := range means {
			values[s] = y*(values[s]-peak) + (y - mean)
		}
	}
}

func (poisson) expand(s *strip) {
	eta, slope, means := s.eta[0], s.slope[0], s.curvature[0][0]
	copy(means, eta)
	simd.Exp(means)
	for i, count := range s.y {
		slope[i] = count - means[i]
		s.value[i] = count*(eta[i]-math.Log(max(count, 1))) + slope[i]
	}
}
