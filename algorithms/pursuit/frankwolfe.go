package pursuit

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// FrankWolfe is the method of Campbell and Broderick (2019), a [solver.Func]. It
// moves on the polytope Σ wᵢ‖xᵢ‖ = Σ‖xᵢ‖, toward the vertex best aligned with the
// residual. That polytope is built to hold the sum of the rows, so for any other
// target the selected points are refitted at the end.
func FrankWolfe(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, frame.SizeOnly("frank-wolfe"), frankWolfe)
}

func frankWolfe(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
	radius, scratch := portable.Sum(f.Norms), make([]float64, f.X.Rows)
	w, status, err := pursue(ctx, f, func(w sparse.Weights, residual []float64) (sparse.Weights, bool) {
		best, alignment := bestAligned(f, scratch, residual)
		if best < 0 {
			return w, false
		}
		vertex := only(best, radius/f.Norms[best])
		if len(w.Points) == 0 && alignment > 0 {
			return vertex, true
		}
		way := f.Residual(vertex)
		floats.SubTo(way, residual, way)
		step := min(1, simd.Dot(way, residual)/simd.Dot(way, way))
		if !(step > 0) {
			return w, false
		}
		return scaled(1-step, w).AddScaled(step, vertex), true
	})
	if err != nil || f.TargetIsSum || len(w.Points) == 0 {
		return w, status, err
	}
	f.Note("frank-wolfe's polytope suits only the sum of the rows, so its points were refitted to the target")
	set := f.ActiveSet()
	set.Optimise(context.WithoutCancel(ctx), w.Points)
	w = set.Weights()
	if reached := f.Record(w, simd.Norm(f.Residual(w))); reached != "" {
		status = reached
	}
	return w, status, nil
}
