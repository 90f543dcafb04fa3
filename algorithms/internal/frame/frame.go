// Package frame does what every vector method needs before and after its own
// work: it checks the problem, tames its scale, answers the trivial cases, keeps
// the trace and scores the weights.
package frame

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// ExactFit is the relative error at or below which a fit is exact to rounding.
const ExactFit = 1e-13

// Frame is a checked problem, scaled so that powers of its entries stay finite.
type Frame struct {
	X simd.Matrix
	// Scale is the power of two by which X and the target were multiplied.
	Scale float64
	// Norms holds the length of each row.
	Norms  []float64
	Target []float64
	// TargetIsSum says that the caller gave no target.
	TargetIsSum bool
	Constraint  *constraint.Constraint
	Settings    solver.Settings
	// Passes counts sweeps over X; a method adds those it makes on its own.
	Passes float64

	// unit is what an error is measured against: ‖y‖, unless that is zero.
	unit  float64
	trace []solver.Progress
	notes []string
	// share, if set, has a pass made together with those of other problems.
	share func(pass) bool
}

// Unconstrained checks and measures a matrix and a target, for a method that has no size.
func Unconstrained(x *mat.Dense, y []float64) (*Frame, error) {
	n := 0
	if x != nil {
		n, _ = x.Dims()
	}
	free, err := constraint.Uniform(n, n)
	if err != nil {
		return nil, err
	}
	return newFrame(solver.Problem{Vectors: x, Target: append([]float64{}, y...), Constraint: free}, solver.Settings{})
}

func newFrame(p solver.Problem, s solver.Settings) (*Frame, error) {
	if err := check(p, s); err != nil {
		return nil, err
	}
	f := &Frame{X: simd.View(p.Vectors), Target: p.Target, TargetIsSum: p.Target == nil, Constraint: p.Constraint, Settings: s}
	return f, f.measure()
}

// Method solves a problem that is not trivial.
type Method func(context.Context, *Frame) (sparse.Weights, solver.Status, error)

// Solve runs a method. If accept is set, it may first refuse the problem.
func Solve(ctx context.Context, p solver.Problem, s solver.Settings, accept func(solver.Problem) error, method Method) (solver.Result, error) {
	return solve(ctx, p, s, accept, method, nil)
}

func solve(ctx context.Context, p solver.Problem, s solver.Settings, accept func(solver.Problem) error, method Method, share func(pass) bool) (solver.Result, error) {
	f, err := newFrame(p, s)
	if err == nil && accept != nil {
		err = accept(p)
	}
	if err != nil {
		return solver.Result{}, err
	}
	f.share = share
	w, status := f.trivial()
	if status == "" {
		if w, status, err = method(ctx, f); err != nil {
			return solver.Result{}, err
		}
	}
	return f.result(w.Compact(), status, p.Groups), nil
}

// SizeOnly returns an acceptance test for a method that can honour a size and nothing else.
func SizeOnly(method string) func(solver.Problem) error {
	return func(p solver.Problem) error {
		if quotas, ok := p.Constraint.Quotas(); !ok || len(quotas) > 1 {
			return fmt.Errorf("%s cannot honour a %s constraint, only a size", method, p.Constraint.Kind())
		}
		if !p.Constraint.Rule().IsZero() {
			return fmt.Errorf("%s cannot honour a total or a floor on the weights", method)
		}
		return nil
	}
}

func (f *Frame) trivial() (sparse.Weights, solver.Status) {
	n := f.X.Rows
	if f.Constraint.Rank() == 0 {
		return sparse.Weights{}, solver.ZeroSize
	}
	if f.TargetIsSum && f.Constraint.Rank() == n {
		ones := slices.Repeat([]float64{1}, n)
		if w, err := f.Constraint.Project(ones); err == nil && len(w.Values) == n && floats.EqualApprox(w.Values, ones, 1e-14) {
			f.Note("there is room for all %d points, so each has weight 1", n)
			return sparse.FromDense(ones), solver.AllPoints
		}
	}
	if f.Constraint.Rule().IsZero() && floats.Norm(f.Target, 1) == 0 {
		return sparse.Weights{}, solver.ZeroTarget
	}
	return sparse.Weights{}, ""
}

// Note adds a note to the result.
func (f *Frame) Note(format string, args ...any) {
	f.notes = append(f.notes, fmt.Sprintf(format, args...))
}

// Pass sets dst[i] to row i times v, and counts the pass.
func (f *Frame) Pass(dst, v []float64) {
	if f.share == nil || !f.share(pass{f.X, dst, v}) {
		f.X.Pass(dst, v)
	}
	f.Passes++
}

// Residual returns y − Xᵀw.
func (f *Frame) Residual(w sparse.Weights) []float64 {
	fit := make([]float64, f.X.Cols)
	f.X.AddRows(fit, w.Points, w.Values)
	return floats.SubTo(fit, f.Target, fit)
}

// Relative turns the length of a residual into a relative error.
func (f *Frame) Relative(length float64) float64 { return length / f.unit }

// ActiveSet returns a solver of the problem without its constraint, with no points yet.
func (f *Frame) ActiveSet() *linalg.ActiveSet {
	return linalg.NewActiveSet(f.X, f.Norms, f.Target, func(length float64) bool { return f.Relative(length) <= ExactFit })
}

// Goal returns the length of residual at which a method may stop.
func (f *Frame) Goal() float64 { return max(ExactFit, f.Settings.Tolerance) * f.unit }

// Record adds to the trace the weights that the method would now return, and
// the length of their residual. It returns a status if they are good enough.
func (f *Frame) Record(w sparse.Weights, length float64) solver.Status {
	progress := solver.Progress{Passes: f.Passes, RelativeError: f.Relative(length)}
	f.trace = append(f.trace, progress)
	if f.Settings.Observe != nil {
		f.Settings.Observe(progress, w.Compact())
	}
	switch {
	case progress.RelativeError <= ExactFit:
		return solver.ExactFit
	case progress.RelativeError <= f.Settings.Tolerance:
		return solver.ToleranceReached
	}
	return ""
}

func (f *Frame) result(w sparse.Weights, status solver.Status, groups []int) solver.Result {
	length := portable.Norm(f.Residual(w))
	if len(f.trace) == 0 {
		f.Record(w, length)
	}
	if len(w.Points) == 0 && status == solver.Converged {
		status = solver.NoAlignedPoint
	}
	shares := make([]solver.Share, 1)
	if groups != nil {
		shares = make([]solver.Share, slices.Max(groups)+1)
	}
	for i, point := range w.Points {
		share := &shares[0]
		if groups != nil {
			share = &shares[groups[point]]
		}
		share.Count++
		share.Weight += w.Values[i]
	}
	return solver.Result{Weights: w, RelativeError: f.Relative(length), Status: status, Trace: f.trace, Groups: shares, Notes: f.notes}
}

// Members lists the points of each cell of a uniform or partition constraint.
func (f *Frame) Members() [][]int {
	quotas, _ := f.Constraint.Quotas()
	members := make([][]int, len(quotas))
	for i := range f.X.Rows {
		members[f.Constraint.Cell(i)] = append(members[f.Constraint.Cell(i)], i)
	}
	return members
}
