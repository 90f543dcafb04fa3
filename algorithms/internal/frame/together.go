package frame

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
)

// pass is a request for dst = x·v.
type pass struct {
	x      simd.Matrix
	dst, v []float64
}

// SolveAll is [Solve] for several problems. It runs them as coroutines, each up
// to its next pass, and serves the passes over one matrix in one reading.
func SolveAll(ctx context.Context, problems []solver.Problem, settings []solver.Settings, accept func(solver.Problem) error, method Method) ([]solver.Result, error) {
	if len(settings) != len(problems) {
		return nil, fmt.Errorf("there are %d settings for %d problems", len(settings), len(problems))
	}
	results, errs := make([]solver.Result, len(problems)), make([]error, len(problems))
	resume := make([]func() (pass, bool), len(problems))
	for i := range problems {
		next, stop := iter.Pull(func(yield func(pass) bool) {
			results[i], errs[i] = solve(ctx, problems[i], settings[i], accept, method, yield)
		})
		defer stop()
		resume[i] = next
	}
	for waiting := true; waiting; {
		var (
			shared  simd.Matrix
			dsts, v [][]float64
		)
		for _, next := range resume {
			request, ok := next()
			switch {
			case !ok:
			case v == nil || sameMatrix(shared, request.x):
				shared, dsts, v = request.x, append(dsts, request.dst), append(v, request.v)
			default:
				request.x.Pass(request.dst, request.v)
			}
		}
		if len(v) == 1 {
			shared.Pass(dsts[0], v[0])
		} else {
			shared.PassEach(dsts, v)
		}
		waiting = v != nil
	}
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return results, nil
}

func sameMatrix(a, b simd.Matrix) bool {
	return &a.Data[0] == &b.Data[0] && a.Rows == b.Rows && a.Cols == b.Cols && a.Stride == b.Stride
}
