package pursuit

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// GIGA is greedy iterative geodesic ascent (Campbell and Broderick 2018), a
// [solver.Func]. It turns the fit along a great circle toward the point whose
// own great circle best agrees with the one to the target.
func GIGA(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, frame.SizeOnly("giga"), func(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
		g := geodesic{f, make([]float64, f.X.Rows), make([]float64, f.X.Rows)}
		return pursue(ctx, f, g.next)
	})
}

type geodesic struct {
	*frame.Frame
	// Each row's products with the residual and with the fit's direction v.
	toward, along []float64
}

// next relies on the fit being the target's projection onto v, so that the
// residual points along the geodesic from v to the target.
func (g geodesic) next(w sparse.Weights, residual []float64) (sparse.Weights, bool) {
	v := floats.SubTo(make([]float64, len(residual)), g.Target, residual)
	length := simd.Norm(v)
	if length > 0 {
		floats.Scale(1/length, v)
	}
	best := g.choose(residual, v)
	if best < 0 {
		return w, false
	}
	// The best fit in the plane of v and the row x is a·v + b·x.
	across := portable.AddScaledTo(make([]float64, len(v)), g.X.Row(best), -g.along[best], v)
	b := simd.Dot(across, residual) / simd.Dot(across, across)
	a := simd.Dot(g.Target, v) - float64(b*g.along[best])
	switch {
	case !(b > 0):
		return w, false
	case length == 0:
		return only(best, b), true
	case a < 0:
		// Only a target outside the rows' cone leaves the arc, and the row alone is then no better.
		return w, false
	}
	return scaled(a/length, w).AddScaled(1, only(best, b)), true
}

func (g geodesic) choose(residual, v []float64) int {
	g.X.PassEach([][]float64{g.toward, g.along}, [][]float64{residual, v})
	g.Passes++
	best, bestScore := -1, 0.0
	for i, norm := range g.Norms {
		// A row parallel to v spans no great circle with it.
		if across := float64(norm*norm) - float64(g.along[i]*g.along[i]); across > 1e-14*norm*norm {
			if score := g.toward[i] / math.Sqrt(across); score > bestScore {
				best, bestScore = i, score
			}
		}
	}
	return best
}
