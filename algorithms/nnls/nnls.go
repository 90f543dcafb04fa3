// Package nnls solves non-negative least squares.
package nnls

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/internal/indices"
)

// Solve returns the w ≥ 0 that minimises ‖Xᵀw − y‖, where X has a row per
// weight. It is the active-set method of Lawson and Hanson on an updated QR
// factorisation, so the rows that get weight are linearly independent. If the
// context ends, it returns the context's error.
func Solve(ctx context.Context, x *mat.Dense, y []float64) ([]float64, error) {
	f, err := frame.Unconstrained(x, y)
	if err != nil {
		return nil, err
	}
	set := f.ActiveSet()
	set.Optimise(ctx, indices.UpTo(f.X.Rows))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return set.Weights().Dense(f.X.Rows), nil
}
