package pursuit

import (
	"context"
	"slices"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// OMP is non-negative orthogonal matching pursuit, a [solver.Func]. It adds the
// point best aligned with the residual, and refits all weights.
func OMP(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, frame.SizeOnly("omp"), func(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
		set, scratch := f.ActiveSet(), make([]float64, f.X.Rows)
		return pursue(ctx, f, func(w sparse.Weights, residual []float64) (sparse.Weights, bool) {
			best, alignment := bestAligned(f, scratch, residual)
			// A refit is brief, so it is not interrupted.
			if alignment <= 0 || !set.Optimise(context.WithoutCancel(ctx), append(slices.Clip(w.Points), best)) {
				return w, false
			}
			return set.Weights(), true
		})
	})
}
