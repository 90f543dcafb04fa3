// Package lasso minimises ½‖Xᵀw − y‖² + λ‖w‖₁, where X has a row per point.
package lasso

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
	"github.com/pith/pith/algorithms/sparse"
)

const (
	// tolerance is how far, as a share of λ, the optimality conditions may be missed.
	tolerance = 1e-4
	maxSweeps = 100_000
)

// Path returns the signed weights at each penalty, given as a fraction of the
// smallest λ that makes all weights zero. It runs coordinate descent on a working
// set, and starts each fit from the last, so falling fractions are quickest.
func Path(ctx context.Context, x *mat.Dense, y, fractions []float64) ([]sparse.Weights, error) {
	return follow(ctx, x, y, fractions, true)
}

// NonNegativePath is [Path] under the constraint w ≥ 0.
func NonNegativePath(ctx context.Context, x *mat.Dense, y, fractions []float64) ([]sparse.Weights, error) {
	return follow(ctx, x, y, fractions, false)
}

func follow(ctx context.Context, x *mat.Dense, y, fractions []float64, signed bool) ([]sparse.Weights, error) {
	for _, fraction := range fractions {
		if !(fraction > 0) {
			return nil, fmt.Errorf("a penalty fraction is %g, but must be positive", fraction)
		}
	}
	f, err := frame.Unconstrained(x, y)
	if err != nil {
		return nil, err
	}
	n := f.X.Rows
	d := descent{f, signed, make([]float64, n), make([]float64, n), slices.Clone(f.Target)}
	f.Pass(d.pull, d.residual)
	largest := 0.0
	for _, pull := range d.pull {
		largest = max(largest, d.usable(pull))
	}
	path := make([]sparse.Weights, len(fractions))
	for i, fraction := range fractions {
		if err := d.fit(ctx, fraction*largest); err != nil {
			return nil, fmt.Errorf("lasso at penalty fraction %g: %w", fraction, err)
		}
		path[i] = sparse.FromDense(d.weights)
	}
	return path, nil
}

type descent struct {
	*frame.Frame
	signed                  bool
	weights, pull, residual []float64
}

// usable returns the size of a pull, or zero if a weight may not follow it.
func (d descent) usable(pull float64) float64 {
	if d.signed {
		return math.Abs(pull)
	}
	return max(pull, 0)
}

func (d descent) fit(ctx context.Context, penalty float64) error {
	for sweeps := 0; ; {
		working, optimal := d.workingSet(penalty)
		if optimal {
			return nil
		}
		for d.sweep(working, penalty) > tolerance*penalty/10 {
			sweeps++
			if sweeps == maxSweeps {
				return fmt.Errorf("no convergence in %d sweeps", maxSweeps)
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
	}
}

// workingSet returns the points that hold weight and the worst violators of |x·r| ≤ λ.
func (d descent) workingSet(penalty float64) (working []int, optimal bool) {
	d.Pass(d.pull, d.residual)
	optimal = true
	for i, w := range d.weights {
		if w != 0 {
			working = append(working, i)
			optimal = optimal && math.Abs(d.pull[i]-math.Copysign(penalty, w)) <= tolerance*penalty
			d.pull[i] = 0
		}
		d.pull[i] = d.usable(d.pull[i])
	}
	violators := top.Above(d.pull, max(100, len(working)), penalty*(1+tolerance))
	return append(working, violators...), optimal && len(violators) == 0
}

// sweep minimises over each weight in turn, and returns the largest change in a gradient.
func (d descent) sweep(working []int, penalty float64) (change float64) {
	for _, i := range working {
		row, square := d.X.Row(i), d.Norms[i]*d.Norms[i]
		pull := simd.Dot(row, d.residual) + float64(square*d.weights[i])
		w := math.Copysign(max(d.usable(pull)-penalty, 0), pull) / square
		if move := w - d.weights[i]; move != 0 {
			simd.Axpy(d.residual, -move, row)
			d.weights[i], change = w, max(change, math.Abs(move)*square)
		}
	}
	return change
}
