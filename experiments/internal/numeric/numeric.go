// Package numeric has the portable arithmetic with which experiments make problems and score answers.
package numeric

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// NormalMatrix draws a matrix of independent standard normals.
func NormalMatrix(rng *rand.Rand, rows, cols int) *mat.Dense {
	data := make([]float64, rows*cols)
	for i := range data {
		data[i] = portable.Normal(rng)
	}
	return mat.NewDense(rows, cols, data)
}

// WeightedSum returns Xᵀw.
func WeightedSum(x *mat.Dense, w sparse.Weights) []float64 {
	_, cols := x.Dims()
	fit := make([]float64, cols)
	for i, point := range w.Points {
		portable.AddScaled(fit, w.Values[i], x.RawRowView(point))
	}
	return fit
}

// RowSum returns Xᵀ1.
func RowSum(x *mat.Dense) []float64 {
	rows, _ := x.Dims()
	return WeightedSum(x, sparse.FromDense(slices.Repeat([]float64{1}, rows)))
}

// Misfit returns ‖Xᵀw − y‖, so that no solver grades itself.
func Misfit(x *mat.Dense, w sparse.Weights, y []float64) float64 {
	return portable.Distance(WeightedSum(x, w), y)
}

// Indicator returns 1 if the condition holds, and otherwise 0.
func Indicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
