package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

var poissonFamily = Family{Name: "poisson", Response: Count, build: regressionOf(poisson{})}

// Poisson returns the model y ~ Poisson(exp(xθ + offset)).
func Poisson(x *mat.Dense, y []float64, o Options) (*Regression, error) {
	if i := slices.IndexFunc(y, func(v float64) bool { return v < 0 || v != math.Floor(v) }); i >= 0 {
		return nil, fmt.Errorf("the response of row %d is %g, but a count must be whole and not negative", i+1, y[i])
	}
	return fromDense[*Regression](poissonFamily, x, y, o)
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
