package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

var negativeBinomialFamily = Family{
	Name: "negative-binomial", Response: Count, Link: Log, Extra: Parameter{Name: "shape", Link: Log}, build: regressionWithExtra(negativeBinomial{}),
	Code: Code{
		Stan: "neg_binomial_2_log_lpmf(y[n] | eta[n], shape)",
		PyMC: "pm.NegativeBinomial.dist(mu=pm.math.exp(eta), alpha=shape)", Brms: "negbinomial()",
	},
}

// negativeBinomial has the predictors log μ and log φ, for the mean μ and the
// variance μ + μ²/φ. With n = y + φ and the δ of [stirling], the log-likelihood is
//
//	n·log(n/(μ + φ)) − y·log(y/μ) − ½·log(n/φ) + δ(n) − δ(φ).
//
// Unlike the usual gamma functions, these terms stay small for counts in the millions, and as φ → ∞.
type negativeBinomial struct{}

// With t = log(μ/φ), the first two terms are y·log σ(t) + φ·log σ(−t) + n·log(n/φ) − y·log(y/φ).
func (negativeBinomial) atDraws(extras [][]float64, draws int) rowLikelihood {
	// Small counts repeat, so the terms that are free of μ are kept for each.
	const maxKept = 4096
	shapes, logMisses, kept := exps(1, extras[0]), make([]float64, draws), map[float64][]float64{}
	excesses := make([]float64, draws)
	for s, shape := range shapes {
		excesses[s], _, _ = stirling(shape)
	}
	return func(eta [][]float64, y, _ float64) {
		rest := kept[y]
		for s, logY := len(rest), math.Log(max(y, 1)); s < draws; s++ {
			excess, _, _ := stirling(y + shapes[s])
			rest = append(rest, (y+shapes[s]-0.5)*math.Log1p(y/shapes[s])-y*(logY-extras[0][s])+excess-excesses[s])
		}
		if y < maxKept {
			kept[y] = rest
		}
		values := eta[0]
		floats.Sub(values, extras[0])
		simd.LogSigmoid(floats.ScaleTo(logMisses, -1, values))
		simd.LogSigmoid(values)
		for s, shape := range shapes {
			values[s] = y*values[s] + shape*logMisses[s] + rest[s]
		}
	}
}

func (negativeBinomial) expand(s *strip) {
	shape := math.Exp(s.eta[1][0])
	var small [16]countTerms
	for i, y := range s.y {
		var c countTerms
		if y >= float64(len(small)) {
			c = newCountTerms(y, shape)
		} else if c = small[int(y)]; !c.known {
			c = newCountTerms(y, shape)
			small[int(y)] = c
		}
		mean, n := math.Exp(s.eta[0][i]), y+shape
		gap, hit, miss := (y-mean)/(mean+shape), mean/(mean+shape), shape/(mean+shape)
		logRatio := math.Log1p(gap)
		if gap < -0.5 {
			logRatio = math.Log(n / (mean + shape))
		}
		s.value[i] = n*logRatio + c.value
		if y > 0 {
			s.value[i] -= y * math.Log(y/mean)
		}
		s.slope[0][i] = shape * gap
		s.slope[1][i] = shape*(logRatio-gap) + c.first
		s.curvature[0][0][i] = n * hit * miss
		s.curvature[1][0][i] = -shape * gap * hit
		s.curvature[1][1][i] = -s.slope[1][i] - shape*gap*shape*gap/n - c.second
	}
}

func (negativeBinomial) information(logMean, logShape float64) float64 {
	return 1 / (math.Exp(-logMean) + math.Exp(-logShape))
}

// countTerms holds −½·log(n/φ) + δ(n) − δ(φ), and its derivatives in φ, times φ and φ².
type countTerms struct {
	value, first, second float64
	known                bool
}

func newCountTerms(y, shape float64) countTerms {
	n := y + shape
	atN, firstAtN, secondAtN := stirling(n)
	atShape, firstAtShape, secondAtShape := stirling(shape)
	return countTerms{
		value:  atN - atShape - math.Log1p(y/shape)/2,
		first:  shape*(firstAtN-firstAtShape) + y/n/2,
		second: shape*shape*(secondAtN-secondAtShape) - y/n*(1+shape/n)/2,
		known:  true,
	}
}
