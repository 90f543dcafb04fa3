package coreset

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/progress"
)

// remainderDraws is enough to show each of the few directions in which a posterior is far from normal.
const remainderDraws = 96

// part is some features beyond the closed form.
type part struct {
	width int
	// encode sets them for some rows, whose codes have the closed form already.
	encode func(dst, codes matrix, rows []int) error
}

// newGradientPart has a row's whitened gradient at a refit's mode. The squared
// error in their sum is the square of that mode's shift, in standard deviations.
func newGradientPart(refit Refit) part {
	expansion, _ := model.Expand(refit.Model)
	mode := refit.Full.Mode()
	var root simd.Packed
	root.Pack(simd.View(refit.Full.Root()))
	return part{len(mode), func(dst, _ matrix, rows []int) error {
		n := len(rows) * expansion.Predictors
		directions, slopes, gradients := mat.NewDense(n, len(mode), nil), make([]float64, n), newMatrix(len(rows), len(mode))
		expansion.At(directions, slopes, make([]float64, n), rows, mode)
		for i, slope := range slopes {
			simd.Axpy(gradients.Row(i/expansion.Predictors), slope, directions.RawRowView(i))
		}
		root.Multiply(dst, gradients, false)
		return nil
	}}
}

// newRemainderPart has what a row's log-likelihood adds to its second-order expansion,
// ℓ − Σ(g·t − ½·h·t²) with t = z·ξ, at whitened draws ξ from the posterior of an earlier coreset.
func newRemainderPart(ctx context.Context, b *modelBlock, previous sparse.Weights, rng *rand.Rand) (part, error) {
	ctx = progress.With(ctx, nil)
	fit, err := b.fit.Refit(ctx, b.model, previous)
	if err != nil {
		return part{}, err
	}
	draws, err := model.Sample(ctx, b.model, previous, fit, rng, remainderDraws)
	var whitened simd.Packed
	whitened.PackTransposed(simd.View(b.fit.Whiten(draws)))
	return part{remainderDraws, func(dst, codes matrix, rows []int) error {
		values, steps := mat.NewDense(len(rows), remainderDraws, nil), newMatrix(len(rows), remainderDraws)
		b.model.LogLikelihoods(values, rows, draws)
		for a := range b.Predictors {
			code := b.predictor(codes, a)
			whitened.Multiply(steps, code.Columns(0, b.p), false)
			for i := range rows {
				g, h, remainder := code.Row(i)[b.p], code.Row(i)[b.p+1], values.RawRowView(i)
				for s, t := range steps.Row(i) {
					remainder[s] -= t * (g - h*t/2)
				}
			}
		}
		for i := range rows {
			copy(dst.Row(i), values.RawRowView(i))
		}
		return centre(dst, rows)
	}}, err
}
