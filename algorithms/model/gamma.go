package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

var gammaFamily = Family{
	Name: "gamma", Response: Positive, Link: Log, Extra: Parameter{Name: "shape", Link: Log}, build: regressionWithExtra(gamma{}),
	Code: Code{
		Stan: "gamma_lpdf(y[n] | shape, shape * exp(-eta[n]))",
		PyMC: "pm.Gamma.dist(alpha=shape, beta=shape * pm.math.exp(-eta))", Brms: `Gamma(link = "log")`,
	},
}

// gamma has the predictors log μ and log k, for the mean μ and the shape k. With
// r = y/μ, the log-likelihood is k·(1 + log r − r) + ½·log k − δ(k), for the δ of [stirling].
type gamma struct{}

func (gamma) atDraws(extras [][]float64, draws int) rowLikelihood {
	shapes, constants, ratios := exps(1, extras[0]), make([]float64, draws), make([]float64, draws)
	for s, shape := range shapes {
		excess, _, _ := stirling(shape)
		constants[s] = extras[0][s]/2 - excess
	}
	return func(eta [][]float64, y, _ float64) {
		values := eta[0]
		floats.Scale(-1, values)
		floats.AddConst(math.Log(y), values)
		copy(ratios, values)
		simd.Exp(ratios)
		for s, logRatio := range values {
			values[s] = shapes[s]*(1+logRatio-ratios[s]) + constants[s]
		}
	}
}

func (gamma) expand(s *strip) {
	logShape := s.eta[1][0]
	shape := math.Exp(logShape)
	excess, first, second := stirling(shape)
	for i, logMean := range s.eta[0] {
		logRatio := math.Log(s.y[i]) - logMean
		ratio := math.Exp(logRatio)
		misfit := shape * (1 + logRatio - ratio)
		s.value[i] = misfit + logShape/2 - excess
		s.slope[0][i] = shape * (ratio - 1)
		s.slope[1][i] = misfit + 0.5 - shape*first
		s.curvature[0][0][i] = shape * ratio
		s.curvature[1][0][i] = -s.slope[0][i]
		s.curvature[1][1][i] = shape*(first+shape*second) - misfit
	}
}

func (gamma) information(_, logShape float64) float64 { return math.Exp(logShape) }
