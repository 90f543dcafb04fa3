// Package iht implements iterative hard thresholding, w ← Π(w − μ∇F(w)).
//
// [Loop] is the one iteration behind every variant, whether its points are
// weight vectors, histograms or distributions on a lattice.
package iht

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pith/pith/algorithms/solver"
)

// Objective is a differentiable loss on points of type P. A gradient step leaves
// the feasible set and may be dense or lazy, so it has a type of its own, Z.
type Objective[P, Z any] interface {
	// Value returns F(p).
	Value(p P) float64
	// Descend returns p − step·∇F(p), which need only last until the next call.
	Descend(p P, step float64) Z
}

// Iterate is a feasible point and its loss.
type Iterate[P any] struct {
	Point P
	Value float64
}

// Rule chooses, from the last two iterates, the point from which to descend and
// the step. At first both are the start. A step of zero ends the loop as converged.
type Rule[P any] func(previous, current Iterate[P]) (from P, step float64)

// Loop is an IHT iteration.
type Loop[P, Z any] struct {
	Objective Objective[P, Z]
	// Project returns a new feasible point nearest to z.
	Project func(z Z) P
	Rule    Rule[P]
	// Iterations limits the number of steps.
	Iterations int
	// Observe, if set, sees every iterate, the start included. A status other
	// than "" ends the loop.
	Observe func(Iterate[P]) solver.Status
}

// Outcome is the end of a [Loop].
type Outcome[P any] struct {
	// Best is the iterate of least loss, since the loss need not fall at every step.
	Best Iterate[P]
	// Trace holds the least loss so far after 0, 1, 2 … steps.
	Trace  []float64
	Status solver.Status
}

// Run iterates from the feasible point start and accepts every iterate.
func (l Loop[P, Z]) Run(ctx context.Context, start P) (Outcome[P], error) {
	if l.Objective == nil || l.Project == nil || l.Rule == nil {
		return Outcome[P]{}, errors.New("an IHT loop needs an objective, a projection and a rule")
	}
	if l.Iterations < 0 {
		return Outcome[P]{}, fmt.Errorf("the number of iterations is %d, but cannot be negative", l.Iterations)
	}
	current := Iterate[P]{start, l.Objective.Value(start)}
	previous := current
	out := Outcome[P]{Best: current}
	for t := 0; ; t++ {
		if math.IsNaN(current.Value) {
			return Outcome[P]{}, fmt.Errorf("the loss is NaN after %d steps; the step may be too long", t)
		}
		if current.Value < out.Best.Value {
			out.Best = current
		}
		out.Trace = append(out.Trace, out.Best.Value)
		out.Status = l.stop(ctx, current, t)
		if out.Status != "" {
			return out, nil
		}
		from, step := l.Rule(previous, current)
		if step == 0 {
			out.Status = solver.Converged
			return out, nil
		}
		if !(step > 0) || math.IsInf(step, 0) {
			return Outcome[P]{}, fmt.Errorf("step %d has length %g, but must be positive and finite", t+1, step)
		}
		next := l.Project(l.Objective.Descend(from, step))
		previous, current = current, Iterate[P]{next, l.Objective.Value(next)}
	}
}

func (l Loop[P, Z]) stop(ctx context.Context, current Iterate[P], steps int) solver.Status {
	if l.Observe != nil {
		if status := l.Observe(current); status != "" {
			return status
		}
	}
	switch {
	case ctx.Err() != nil:
		return solver.Interrupted
	case steps == l.Iterations:
		return solver.IterationLimit
	}
	return ""
}
