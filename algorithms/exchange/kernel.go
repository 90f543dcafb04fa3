package exchange

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// KernelProblem is to minimise ‖Σ wᵢφᵢ − y‖² = wᵀKw − 2wᵀb + ‖y‖², knowing only inner products.
type KernelProblem struct {
	// Entries sets dst[i][j] to K[rows[i]][cols[j]]. K must be positive
	// semi-definite, with entries of moderate size. It is called from one goroutine.
	Entries func(dst *mat.Dense, rows, cols []int)
	// Products is b, each point's inner product with the target.
	Products []float64
	// TargetSquare is ‖y‖².
	TargetSquare float64
	// Loss, if not nil, estimates the loss of some weights, and should err on the high side.
	// TargetSquare is then only a first guess, and is revised as the loss falls.
	Loss       func(sparse.Weights) float64
	Constraint *constraint.Constraint
	// Start, if not empty, is projected onto the constraint and then improved.
	Start sparse.Weights
}

// SolveKernel is [Solve] on a kernel, which it never stores whole. Inner products
// resolve a relative error only down to about 10⁻⁷, which counts as an exact fit.
func SolveKernel(ctx context.Context, p KernelProblem, s solver.Settings) (solver.Result, error) {
	const exactFit = 1e-7
	if err := p.check(s); err != nil {
		return solver.Result{}, err
	}
	space, result := &kernelSpace{KernelProblem: p}, solver.Result{}
	record := func(w sparse.Weights, loss float64) solver.Status {
		progress := solver.Progress{Passes: space.passes, RelativeError: math.Sqrt(max(loss, 0) / space.TargetSquare)}
		result.Trace, result.RelativeError = append(result.Trace, progress), progress.RelativeError
		if s.Observe != nil {
			s.Observe(progress, w)
		}
		switch {
		case space.err != nil:
			return solver.Converged
		case p.Constraint.Rank() == 0:
			return solver.ZeroSize
		case progress.RelativeError <= exactFit:
			return solver.ExactFit
		case progress.RelativeError <= s.Tolerance:
			return solver.ToleranceReached
		}
		return ""
	}
	goal := max(exactFit, s.Tolerance)
	search := newSearch(space, p.Constraint, s, goal*goal*p.TargetSquare, record)
	var err error
	result.Weights, result.Status, err = search.run(ctx, p.Start)
	if err := errors.Join(space.err, err); err != nil {
		return solver.Result{}, err
	}
	result.Groups = []solver.Share{{Count: len(result.Weights.Points), Weight: portable.Sum(result.Weights.Values)}}
	return result, nil
}

func (p KernelProblem) check(s solver.Settings) error {
	n := len(p.Products)
	switch {
	case p.Entries == nil || p.Constraint == nil || n == 0:
		return errors.New("a kernel problem needs entries, products and a constraint")
	case p.Constraint.Len() != n:
		return fmt.Errorf("the constraint is on %d points, but there are %d products", p.Constraint.Len(), n)
	case !(p.TargetSquare > 0) || math.IsInf(p.TargetSquare+floats.Norm(p.Products, 1), 0) || floats.HasNaN(p.Products):
		return errors.New("the target's squared length must be positive, and it and the products finite")
	case len(p.Start.Points) != len(p.Start.Values) || slices.ContainsFunc(p.Start.Points, func(i int) bool { return i < 0 || i >= n }):
		return fmt.Errorf("the start needs a weight for each of its points, which must be 0 to %d", n-1)
	}
	return frame.CheckSettings(s)
}
