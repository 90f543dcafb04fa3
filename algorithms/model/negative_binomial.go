package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/kernel"
)

var negativeBinomialFamily = Family{Name: "negative-binomial", Response: Count, Extra: "shape", build: func(d Data, o Options) (Model, error) {
	return newRegression(negativeBinomial{}, d, o).withExtra(0), nil
}}

// smallCount is the largest count whose ratio of gamma functions is taken as a product.
const smallCount = 16

// negativeBinomial has the predictors log μ and log φ, for the mean μ and the
// variance μ + μ²/φ. With t = log(μ/φ), the log-likelihood is
// y·log σ(t) + φ·log σ(−t) + log Γ(y + φ) − log Γ(φ) − log y!.
type negativeBinomial struct{}

func (negativeBinomial) atDraws(extras [][]float64, draws int) rowLikelihood {
	shapes, logMisses := exps(1, extras[0]), make([]float64, draws)
	// Counts repeat, so each one's gamma functions are kept.
	risings := map[float64][]float64{}
	return func(eta [][]float64, y, _ float64) {
		if risings[y] == nil {
			for _, shape := range shapes {
				risings[y] = append(risings[y], logGamma(y+shape)-logGamma(shape))
			}
		}
		values := eta[0]
		floats.Sub(values, extras[0])
		kernel.LogSigmoid(floats.ScaleTo(logMisses, -1, values))
		kernel.LogSigmoid(values)
		for s, rising := range risings[y] {
			values[s] = y*values[s] + shapes[s]*logMisses[s] + rising
		}
	}
}

func (negativeBinomial) expand(s *strip) {
	logShape := s.eta[1][0]
	shape := math.Exp(logShape)
	for i, y := range s.y {
		t := s.eta[0][i] - logShape
		hit, miss, logMiss := sigmoid(t), sigmoid(-t), logSigmoid(-t)
		rising, first, second := logRising(shape, y)
		s.value[i] = y*logSigmoid(t) + shape*logMiss + rising - logGamma(y+1)
		s.slope[0][i] = y*miss - shape*hit
		s.slope[1][i] = shape*(logMiss+first) - s.slope[0][i]
		s.curvature[0][0][i] = (y + shape) * hit * miss
		s.curvature[1][0][i] = shape*hit - s.curvature[0][0][i]
		s.curvature[1][1][i] = -s.curvature[1][0][i] - shape*(logMiss+first+hit+shape*second)
	}
}

// logRising returns log Γ(φ + y) − log Γ(φ), and its first two derivatives in φ.
func logRising(shape, y float64) (value, first, second float64) {
	if y > smallCount {
		return logGamma(shape+y) - logGamma(shape), digamma(shape+y) - digamma(shape), trigamma(shape+y) - trigamma(shape)
	}
	product := 1.0
	for j := range int(y) {
		factor := shape + float64(j)
		product *= factor
		first += 1 / factor
		second -= 1 / (factor * factor)
	}
	return math.Log(product), first, second
}
