package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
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

func (poisson) sign(float64) float64 { return 1 }

func (poisson) logLikelihoods(eta, mean []float64, y float64) {
	copy(mean, eta)
	kernel.Exp(mean)
	peak := math.Log(max(y, 1))
	for s, m := range mean[:len(eta)] {
		eta[s] = y*(eta[s]-peak) + (y - m)
	}
}

func (poisson) expand(eta, slope, mean, y []float64) {
	copy(mean, eta)
	kernel.Exp(mean)
	for i, count := range y {
		slope[i] = count - mean[i]
		eta[i] = count*(eta[i]-math.Log(max(count, 1))) + slope[i]
	}
}
