package iht

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// Variant is a form of IHT for ‖Xᵀw − y‖².
type Variant int

const (
	// Vanilla takes steps of a fixed length.
	Vanilla Variant = iota
	// AIHT1 is A-IHT I of Zhang, Khanna, Kyrillidis and Koyejo (2021): a line
	// search for each step, and the momentum that minimises the loss.
	AIHT1
	// AIHT2 is their A-IHT II, which also takes a gradient step on the new support.
	AIHT2
)

const (
	defaultIterations = 300
	// The weights have settled when they move by less than this share of their length.
	settledMove = 1e-5
)

// Solver runs IHT on a [solver.Problem], under any constraint. By default it
// makes 300 iterations. It returns the best iterate.
type Solver struct {
	Variant Variant
	// Step, if set, is the step rule of [Vanilla], which then makes all its
	// iterations. The default is 1/(2‖X‖²), at which the loss never rises.
	Step Doubling
	// PerGroup selects the heuristic that fits each group of a partition to its
	// own sum with its own quota, and joins the weights.
	PerGroup bool
}

// Solve is a [solver.Func].
func (s Solver) Solve(ctx context.Context, p solver.Problem, settings solver.Settings) (solver.Result, error) {
	results, err := s.SolveAll(ctx, []solver.Problem{p}, []solver.Settings{settings})
	if err != nil {
		return solver.Result{}, err
	}
	return results[0], nil
}

// SolveAll solves each problem with its own settings, and gives the results of
// Solve. It is faster for problems on one matrix, such as a sweep of sizes,
// because they share their passes over it.
func (s Solver) SolveAll(ctx context.Context, problems []solver.Problem, settings []solver.Settings) ([]solver.Result, error) {
	if s.Variant < Vanilla || s.Variant > AIHT2 {
		return nil, fmt.Errorf("there is no IHT variant %d", s.Variant)
	}
	if s.Variant != Vanilla && s.Step != (Doubling{}) {
		return nil, errors.New("accelerated IHT finds its own steps, and takes no step rule")
	}
	if s.Step != (Doubling{}) && !(s.Step.First > 0) {
		return nil, fmt.Errorf("the first step is %g, but must be positive", s.Step.First)
	}
	if s.PerGroup {
		return frame.SolveAll(ctx, problems, settings, acceptGroups, s.solveGroups)
	}
	return frame.SolveAll(ctx, problems, settings, nil, s.solve)
}

func (s Solver) solve(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
	if f.Constraint.Approximate() {
		f.Note("the projection onto these totals is feasible but not always the nearest")
	}
	q := newLeastSquares(f, s.Variant == AIHT2)
	rule, ownStep := q.accelerate, s.Step.First > 0
	if ownStep {
		step := s.Step
		step.First /= f.Scale * f.Scale
		step.StuckBelow *= f.Scale * f.Scale
		rule = DoublingStep(step, func(a, b *point) bool { return slices.Equal(a.Points, b.Points) })
	} else if s.Variant == Vanilla {
		rule = FixedStep[*point](safeStep(ctx, f))
	}
	var best, last Iterate[*point]
	observe := func(current Iterate[*point]) solver.Status {
		if best.Point == nil || current.Value < best.Value {
			best = current
		}
		status := f.Record(best.Point.Weights, math.Sqrt(best.Value))
		if status == "" && (q.err != nil || !ownStep && last.Point != nil && settled(last, current)) {
			status = solver.Converged
		}
		last = current
		return status
	}
	start := q.project(make([]float64, f.X.Rows))
	loop := Loop[*point, []float64]{q, q.project, rule, cmp.Or(f.Settings.Iterations, defaultIterations), observe}
	out, err := loop.Run(ctx, start)
	if err = cmp.Or(q.err, err); err != nil {
		return sparse.Weights{}, "", err
	}
	return out.Best.Point.Weights, out.Status, nil
}

// settled asks that the loss has levelled off too, so that an exact fit is
// followed to its end.
func settled(last, current Iterate[*point]) bool {
	move := current.Point.AddScaled(-1, last.Point.Weights)
	return simd.Norm(move.Values) <= settledMove*simd.Norm(current.Point.Values) &&
		math.Abs(last.Value-current.Value) <= settledMove*last.Value
}
