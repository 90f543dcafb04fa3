package lattice

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/internal/portable"
)

const (
	maxConvexSteps = 5000
	// sufficientShare is the share of the linear model's decrease that a step must win.
	sufficientShare = 1e-4
)

// convexSearch minimises a caller's own functional on each support, by projected
// gradient steps from the uniform distribution, with Barzilai–Borwein lengths
// and backtracking.
type convexSearch struct {
	tally
	ctx       context.Context
	problem   Problem
	support   []int
	projector l2Search
	// unfinished says that some solve stopped at its limit.
	unfinished bool
}

func (s *convexSearch) clear()    { s.support = s.support[:0] }
func (s *convexSearch) add(i int) { s.support = append(s.support, i) }

// peaks has none to give: a caller's functional shows no target.
func (*convexSearch) peaks(int) [][]int { return nil }

func (s *convexSearch) score(extra int) (float64, error) {
	s.supports++
	support := s.support
	if extra != none {
		support = append(slices.Clip(support), extra)
	}
	at, err := s.solve(support)
	return at.loss, err
}

func (s *convexSearch) minimiser() (Distribution, error) {
	at, err := s.solve(s.support)
	return at.p, err
}

// probe is a distribution with its loss and, once accepted, its gradient on X_S.
type probe struct {
	p        Distribution
	loss     float64
	gradient Function
}

func (s *convexSearch) solve(support []int) (at probe, err error) {
	if at.p, err = s.problem.Lattice.Uniform(support...); err != nil {
		return at, err
	}
	if at.loss, err = s.problem.Loss.Value(at.p); err != nil {
		return at, err
	}
	if !portable.Finite(at.loss) {
		return at, fmt.Errorf("the loss of the uniform distribution on support %v is %g, but must be finite", at.p.support, at.loss)
	}
	if err = s.differentiate(&at); err != nil {
		return at, err
	}
	step := 1 / math.Sqrt(dot(at.gradient, at.gradient))
	for range maxConvexSteps {
		if ended(s.ctx) {
			return at, nil
		}
		next, moved, err := s.backtrack(at, step)
		if err != nil || !moved {
			return at, err
		}
		if err := s.differentiate(&next); err != nil {
			return at, err
		}
		move := minus(next.p.Function, 1, at.p.Function)
		if curvature := dot(move, minus(next.gradient, 1, at.gradient)); curvature > 0 {
			step = dot(move, move) / curvature
		} else {
			step *= 2
		}
		at = next
	}
	s.unfinished = true
	return at, nil
}

func (s *convexSearch) differentiate(at *probe) error {
	g, err := s.problem.Loss.Derivative(at.p)
	if err != nil {
		return err
	}
	// Combining with p checks the lattice and brings the layers of the two in line.
	if g, err = Combine(at.p.Function, g, func(_, g float64) float64 { return g }); err != nil {
		return err
	}
	at.gradient = g.restrict(at.p.support, func(v float64) float64 { return v })
	if !at.gradient.everywhere(portable.Finite) {
		return fmt.Errorf("the derivative is not finite on support %v", at.p.support)
	}
	return nil
}

// backtrack halves the step until the loss falls. It has not moved if the fall
// on offer is lost in rounding.
func (s *convexSearch) backtrack(at probe, step float64) (next probe, moved bool, err error) {
	for ; step > 0 && portable.Finite(step); step /= 2 {
		if err = s.projector.load(minus(at.p.Function, step, at.gradient), len(at.p.support)); err != nil {
			return next, false, err
		}
		for _, i := range at.p.support {
			s.projector.add(i)
		}
		if next.p, err = s.projector.minimiser(); err != nil {
			return next, false, err
		}
		offered := dot(at.gradient, minus(at.p.Function, 1, next.p.Function))
		if offered <= 1e-15*math.Abs(at.loss) {
			break
		}
		if next.loss, err = s.problem.Loss.Value(next.p); err != nil {
			return next, false, err
		}
		if math.IsNaN(next.loss) {
			return next, false, fmt.Errorf("the loss is NaN on support %v", at.p.support)
		}
		if at.loss-next.loss >= sufficientShare*offered {
			return next, true, nil
		}
	}
	return next, false, nil
}

// minus returns f − scale·g. Like dot, it serves functions that descend from one
// iterate, whose layers are nested, so that Combine cannot fail.
func minus(f Function, scale float64, g Function) Function {
	difference, _ := Combine(f, g, func(a, b float64) float64 { return a - float64(scale*b) })
	return difference
}

func dot(f, g Function) float64 {
	sum, _ := sumOf(f, g, product)
	return sum
}
