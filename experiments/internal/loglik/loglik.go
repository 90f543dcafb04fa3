// Package loglik turns a Bayesian model into a problem for the solvers, which
// work on vectors.
package loglik

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// batchRows is how many rows a model is asked for at a time.
const batchRows = 96

// Vectors returns a vector for each of the rows: its log-likelihood at each
// draw, less its mean over the draws. Weights that preserve the sum of these
// vectors preserve the posterior where the draws lie.
func Vectors(m model.Model, rows []int, draws *mat.Dense) (*mat.Dense, error) {
	count, _ := draws.Dims()
	vectors := mat.NewDense(len(rows), count, nil)
	for low := 0; low < len(rows); low += batchRows {
		high := min(low+batchRows, len(rows))
		m.LogLikelihoods(vectors.Slice(low, high, 0, count).(*mat.Dense), rows[low:high], draws)
	}
	for i, row := range rows {
		centre := mean(vectors.RawRowView(i))
		if !portable.Finite(centre) {
			return nil, fmt.Errorf("the log-likelihood of row %d is not finite at every draw", row+1)
		}
		floats.AddConst(-centre, vectors.RawRowView(i))
	}
	return vectors, nil
}

// Sum returns the weighted sum of the rows' [Vectors], of which it holds only a batch at a time.
func Sum(m model.Model, w sparse.Weights, draws *mat.Dense) ([]float64, error) {
	count, _ := draws.Dims()
	total := make([]float64, count)
	for low := 0; low < len(w.Points); low += batchRows {
		batch := w.Points[low:min(low+batchRows, len(w.Points))]
		vectors, err := Vectors(m, batch, draws)
		if err != nil {
			return nil, err
		}
		sum := make([]float64, count)
		for i := range batch {
			portable.AddScaled(sum, w.Values[low+i], vectors.RawRowView(i))
		}
		floats.Add(total, sum)
	}
	return total, nil
}

// mean adds in the order of the library's inner loops: 32 partial sums, then 8, then one.
// The order is part of the committed results, since IHT on these vectors turns a
// change in their last bit into another coreset.
func mean(v []float64) float64 {
	count := float64(len(v))
	var s [32]float64
	for _, width := range []int{32, 8} {
		for ; len(v) >= width; v = v[width:] {
			floats.Add(s[:width], v[:width])
		}
	}
	for i := range 8 {
		s[i] = s[i] + s[8+i] + s[16+i] + s[24+i]
	}
	sum := ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]))
	for _, value := range v {
		sum += value
	}
	return sum / count
}
