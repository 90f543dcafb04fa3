package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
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

// exps returns e^(factor·v) for each value.
func exps(factor float64, values []float64) []float64 {
	result := floats.ScaleTo(make([]float64, len(values)), factor, values)
	simd.Exp(result)
	return result
}

// stirling returns the error of Stirling's formula, δ(x) = log Γ(x) − (x − ½)·log x + x − ½·log 2π,
// and its first two derivatives. Likelihoods that are written with it do not cancel at a large shape.
func stirling(x float64) (value, first, second float64) {
	// From here on, the series is exact to rounding.
	const large = 16
	if !(x < large) {
		y := 1 / (x * x)
		value = (1.0/12 - y*(1.0/360-y*(1.0/1260-y*(1.0/1680-y/1188)))) / x
		first = -y * (1.0/12 - y*(3.0/360-y*(5.0/1260-y*(7.0/1680-y*9/1188))))
		second = y * (2.0/12 - y*(12.0/360-y*(30.0/1260-y*(56.0/1680-y*90/1188)))) / x
		return value, first, second
	}
	// Γ(z) = Γ(x)·x·(x + 1) … (z − 1).
	product, z := 1.0, x
	for range large {
		product, first, second = product*z, first-1/z, second+1/(z*z)
		z++
	}
	atZ, firstAtZ, secondAtZ := stirling(max(z, large))
	logX, logZ := math.Log(x), math.Log(z)
	value = atZ + (z-0.5)*logZ - (x-0.5)*logX - large - math.Log(product)
	first += firstAtZ + logZ - logX - 0.5/z + 0.5/x
	second += secondAtZ + 1/z - 1/x + 0.5/(z*z) - 0.5/(x*x)
	return value, first, second
}
