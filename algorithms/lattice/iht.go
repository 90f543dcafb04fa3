package lattice

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/portable"
)

// Settings controls [IHT].
type Settings struct {
	// Step is the rule for the step; without doublings the step is fixed.
	Step       iht.Doubling
	Iterations int
	// Ties gives each greedy projection a fresh permutation by which to break
	// ties. If it is nil, they go to the lowest coordinate.
	Ties *rand.Rand
	// ExactProjection projects as [ProjectExact] does, not as [ProjectGreedy].
	ExactProjection bool
	// Observe, if set, sees every iterate and its loss, the start included.
	Observe func(p Distribution, loss float64)
}

// IHT is Distribution IHT: from start it repeats p ← Π(p − μ·δF/δp), where Π is
// the l2 projection onto the sparse distributions, and returns the best iterate.
// The trace has the least loss after 0, 1, 2 … steps.
func IHT(ctx context.Context, p Problem, start Distribution, s Settings) (Result, error) {
	p, err := p.checked()
	if err != nil {
		return Result{}, err
	}
	if err := p.Lattice.match(start.lattice); err != nil {
		return Result{}, fmt.Errorf("the start: %w", err)
	}
	if len(start.support) > p.Size {
		return Result{}, fmt.Errorf("the start has a support of %d coordinates, but the size is %d", len(start.support), p.Size)
	}
	if !(s.Step.First > 0) || !portable.Finite(s.Step.First) {
		return Result{}, fmt.Errorf("the first step is %g, but must be positive and finite", s.Step.First)
	}
	d := &descent{ctx: ctx, problem: p, settings: s}
	out, err := iht.Loop[Distribution, Function]{
		Objective:  d,
		Project:    d.project,
		Rule:       iht.DoublingStep(s.Step, func(a, b Distribution) bool { return slices.Equal(a.support, b.support) }),
		Iterations: s.Iterations,
		Observe:    d.observe,
	}.Run(ctx, start)
	switch {
	case d.err != nil:
		return Result{}, d.err
	case err != nil:
		return Result{}, err
	case !portable.Finite(out.Best.Value):
		return Result{}, errors.New("no iterate had a finite loss")
	}
	return Result{out.Best.Point, out.Best.Value, out.Trace, out.Status, d.projector.supports}, nil
}

// descent fits a problem to the loop. It keeps the first error, and then ends the
// loop with a loss of NaN.
type descent struct {
	ctx       context.Context
	problem   Problem
	settings  Settings
	projector l2Search
	err       error
}

func (d *descent) Value(p Distribution) (loss float64) {
	if d.err == nil {
		loss, d.err = d.problem.Loss.Value(p)
	}
	if d.err != nil {
		return math.NaN()
	}
	return loss
}

func (d *descent) Descend(p Distribution, step float64) (z Function) {
	var gradient Function
	if gradient, d.err = d.problem.Loss.Derivative(p); d.err == nil {
		z, d.err = Combine(p.Function, gradient, func(p, g float64) float64 { return p - float64(step*g) })
	}
	return z
}

func (d *descent) project(z Function) (p Distribution) {
	if d.err != nil {
		return p
	}
	choose := greedily(d.settings.Ties)
	if d.settings.ExactProjection {
		choose = selectExactly
	}
	p, err := d.projector.project(d.ctx, z, d.problem.Size, choose)
	if err != nil {
		d.err = fmt.Errorf("projecting a gradient step: %w", err)
	}
	return p
}

func (d *descent) observe(current iht.Iterate[Distribution]) solver.Status {
	if d.settings.Observe != nil {
		d.settings.Observe(current.Point, current.Value)
	}
	return ""
}
