// Package pursuit holds the greedy methods, which select one point at a time by
// its direction. As in their papers, the size counts selections, and since a
// point may be selected twice or dropped, fewer points may hold weight. They
// honour a size and no other constraint.
package pursuit

import (
	"context"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// selection makes one selection, given the weights so far and their residual.
// It returns false if no point helps.
type selection func(w sparse.Weights, residual []float64) (sparse.Weights, bool)

// pursue makes as many selections as the size and the settings allow.
func pursue(ctx context.Context, f *frame.Frame, next selection) (sparse.Weights, solver.Status, error) {
	var w sparse.Weights
	for made := 0; ; made++ {
		residual := f.Residual(w)
		status := f.Record(w, simd.Norm(residual))
		switch {
		case status != "":
			return w, status, nil
		case made == f.Constraint.Rank():
			return w, solver.SizeReached, nil
		case made > 0 && made == f.Settings.Iterations:
			return w, solver.IterationLimit, nil
		case ctx.Err() != nil:
			return w, solver.Interrupted, nil //nolint:nilerr // an interruption is a status, and has a result
		}
		improved, ok := next(w, residual)
		if !ok {
			return w, solver.Converged, nil
		}
		w = improved
	}
}

// only returns weight on a single point.
func only(point int, weight float64) sparse.Weights {
	return sparse.Weights{Points: []int{point}, Values: []float64{weight}}
}

func scaled(alpha float64, w sparse.Weights) sparse.Weights {
	return sparse.Weights{}.AddScaled(alpha, w)
}

// bestAligned returns the row whose unit vector has the greatest product with
// v, and that product. If all rows are zero it returns −1.
func bestAligned(f *frame.Frame, scratch, v []float64) (best int, alignment float64) {
	f.Pass(scratch, v)
	best = -1
	for i, norm := range f.Norms {
		if norm > 0 && (best < 0 || scratch[i]/norm > alignment) {
			best, alignment = i, scratch[i]/norm
		}
	}
	return best, alignment
}
