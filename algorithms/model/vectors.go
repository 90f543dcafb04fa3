package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/portable"
)

// chunkRows is how many rows a model is asked for at a time.
const chunkRows = 96

// Vectors returns a vector for each of the rows: its log-likelihood at each
// draw, less its mean over the draws. Weights that preserve the sum of these
// vectors preserve the posterior where the draws lie.
func Vectors(ctx context.Context, m Model, rows []int, draws *mat.Dense) (*mat.Dense, error) {
	n, p := m.Dims()
	if err := cmp.Or(checkRows(rows, n), checkDraws(draws, p)); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errors.New("no rows were asked for")
	}
	c := newCentring(draws)
	vectors, faults := mat.NewDense(len(rows), len(c), nil), make([]error, (len(rows)+chunkRows-1)/chunkRows)
	simd.Parallel(len(rows), chunkRows, func(low, high int) {
		if ctx.Err() != nil {
			return
		}
		chunk := vectors.Slice(low, high, 0, len(c)).(*mat.Dense)
		m.LogLikelihoods(chunk, rows[low:high], draws)
		for i, row := range rows[low:high] {
			faults[low/chunkRows] = cmp.Or(faults[low/chunkRows], c.centre(chunk.RawRowView(i), row))
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return vectors, nil
}

// Sums returns, for each group, the weighted sum of its rows' [Vectors], of
// which it holds only a few at a time. groups numbers the group of every row of
// the model from 0; nil means one group.
func Sums(ctx context.Context, m Model, weights sparse.Weights, groups []int, draws *mat.Dense) (*mat.Dense, error) {
	n, p := m.Dims()
	count, err := countGroups(groups, n)
	if err = cmp.Or(err, checkWeights(weights, n), checkDraws(draws, p)); err != nil {
		return nil, err
	}
	weights = withoutZeros(weights)
	c, rows := newCentring(draws), weights.Points
	faults := make([]error, (len(rows)+chunkRows-1)/chunkRows)
	total := simd.Reduce(len(rows), chunkRows, count*len(c), func(sums []float64, low, high int) {
		buffer := make([]float64, chunkRows*len(c))
		for ; low < high && ctx.Err() == nil; low += chunkRows {
			some := rows[low:min(low+chunkRows, high)]
			chunk := mat.NewDense(len(some), len(c), buffer[:len(some)*len(c)])
			m.LogLikelihoods(chunk, some, draws)
			for i, row := range some {
				if err := c.centre(chunk.RawRowView(i), row); err != nil {
					faults[low/chunkRows] = err
					return
				}
				sum := sums
				if groups != nil {
					sum = sums[groups[row]*len(c):]
				}
				simd.Axpy(sum[:len(c)], weights.Values[low+i], chunk.RawRowView(i))
			}
		}
	})
	if err := cmp.Or(ctx.Err(), cmp.Or(faults...)); err != nil {
		return nil, err
	}
	if firstNonFinite(total) >= 0 {
		return nil, fault.Failure(errors.New("the weighted sum of the log-likelihoods overflows"))
	}
	return mat.NewDense(count, len(c), total), nil
}

func countGroups(groups []int, n int) (int, error) {
	if groups != nil && len(groups) != n {
		return 0, fmt.Errorf("there are %d group numbers for %d rows", len(groups), n)
	}
	count := 1
	for i, group := range groups {
		if group < 0 || group >= n {
			return 0, fmt.Errorf("row %d is in group %d, but groups are numbered from 0 to at most %d", i+1, group, n-1)
		}
		count = max(count, group+1)
	}
	return count, nil
}

// centring is a 1 for each draw.
type centring []float64

func newCentring(draws *mat.Dense) centring {
	count, _ := draws.Dims()
	return slices.Repeat([]float64{1}, count)
}

// centre subtracts their mean from the log-likelihoods of a row.
func (c centring) centre(logLikelihoods []float64, row int) error {
	mean := simd.Dot(logLikelihoods, c) / float64(len(c))
	if !portable.Finite(mean) {
		return fault.Failure(fmt.Errorf("the log-likelihood of row %d is not finite at every draw", row+1))
	}
	simd.Axpy(logLikelihoods, -mean, c)
	return nil
}
