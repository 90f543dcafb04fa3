package model

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

var binomialFamily = Family{
	Name: "binomial", Response: Successes, Link: Logit, build: regressionOf(binomial{}),
	Code: Code{
		Stan: "binomial_logit_lpmf(y[n] | trials[n], eta[n])",
		PyMC: `pm.Binomial.dist(n=np.array(data["trials"]), logit_p=eta)`, Brms: "binomial()",
	},
}

// binomial has the log odds η as its predictor. For y successes in n trials, the
// log-likelihood is y·log σ(η) + (n − y)·log σ(−η).
type binomial struct{}

func (binomial) atDraws(_ [][]float64, draws int) rowLikelihood {
	logMisses := make([]float64, draws)
	return func(eta [][]float64, y, trials float64) {
		simd.LogSigmoid(floats.ScaleTo(logMisses, -1, eta[0]))
		simd.LogSigmoid(eta[0])
		floats.Scale(y, eta[0])
		floats.AddScaled(eta[0], trials-y, logMisses)
	}
}

func (binomial) expand(s *strip) {
	for i, eta := range s.eta[0] {
		successes, failures := s.y[i], s.trials[i]-s.y[i]
		hit, miss := sigmoid(eta), sigmoid(-eta)
		s.value[i] = successes*logSigmoid(eta) + failures*logSigmoid(-eta)
		s.slope[0][i] = successes*miss - failures*hit
		s.curvature[0][0][i] = s.trials[i] * hit * miss
	}
}
