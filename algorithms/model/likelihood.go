package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/pith/pith/algorithms/internal/kernel"
)

// likelihood is the distribution of a response, given a row's predictors. Those
// are first x·β + offset for each set of coefficients, and then some extra
// parameters, such as a log scale.
type likelihood interface {
	// expand sets a strip's values and derivatives from its predictors.
	expand(s *strip)
	// atDraws takes each extra parameter at some draws, and may prepare for them.
	atDraws(extras [][]float64, draws int) rowLikelihood
}

// rowLikelihood takes a row's linear predictors at each draw, and replaces the first by the log-likelihood.
type rowLikelihood func(eta [][]float64, y, trials float64)

// strip holds a few rows on their way through a likelihood. The last index of each field is the row.
type strip struct {
	y, trials []float64
	// eta[a] is predictor a.
	eta [][]float64
	// value is the log-likelihood, and slope[a] its derivative in predictor a.
	value []float64
	slope [][]float64
	// curvature[a][b], for b ≤ a, is minus the second derivative in predictors a and b.
	curvature [][][]float64

	storage []float64
}

// reshape makes room for n rows of m predictors.
func (s *strip) reshape(m, n int) {
	if len(s.eta) == m && len(s.value) == n {
		return
	}
	s.storage = resize(s.storage, n*(1+2*m+m*(m+1)/2))
	free := slices.Collect(slices.Chunk(s.storage, n))
	s.value, s.eta, s.slope, free = free[0], free[1:1+m], free[1+m:1+2*m], free[1+2*m:]
	s.curvature = make([][][]float64, m)
	for a := range m {
		s.curvature[a], free = free[:a+1], free[a+1:]
	}
}

// between returns row i's curvature in two predictors, in either order.
func (s *strip) between(a, b, i int) float64 { return s.curvature[max(a, b)][min(a, b)][i] }

// sigmoid is 1/(1 + e⁻ᵗ).
func sigmoid(t float64) float64 { return 1 / (1 + math.Exp(-t)) }

func logSigmoid(t float64) float64 { return min(t, 0) - math.Log1p(math.Exp(-math.Abs(t))) }

func logGamma(x float64) float64 {
	value, _ := math.Lgamma(x)
	return value
}

// exps returns e^(factor·v) for each value.
func exps(factor float64, values []float64) []float64 {
	result := floats.ScaleTo(make([]float64, len(values)), factor, values)
	kernel.Exp(result)
	return result
}

// digamma and trigamma are the derivatives of logGamma. A line search may try any
// shape, so they are NaN where the library would panic.
func digamma(x float64) float64 {
	if !(x > 0) {
		return math.NaN()
	}
	return mathext.Digamma(x)
}

func trigamma(x float64) float64 {
	if !(x > 0) {
		return math.NaN()
	}
	return mathext.Zeta(2, x)
}
