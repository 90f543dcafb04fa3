package lattice

import (
	"context"
	"errors"
	"fmt"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/portable"
)

// Problem asks for the Size-sparse distribution of least loss. A size past the
// number of coordinates means all of them. A size at which a support could have
// more than 10¹⁵⁰ cells is refused.
type Problem struct {
	Lattice Lattice
	Loss    Functional
	Size    int
}

// Result is the best distribution that a solver found.
type Result struct {
	Distribution Distribution
	Loss         float64
	// Trace holds the least loss so far; each solver says at which moments.
	Trace  []float64
	Status solver.Status
	// Supports counts the work: each time that a support was scored or, by an exact
	// search, ruled out with a bound.
	Supports int
}

// checked returns the problem with its size cut to the number of coordinates.
func (p Problem) checked() (Problem, error) {
	if p.Loss == nil {
		return p, errors.New("the problem has no loss")
	}
	var err error
	p.Size, err = p.Lattice.supportSize(p.Size)
	return p, err
}

// selection chooses k coordinates, leaves them in the search and returns its scores.
type selection func(ctx context.Context, s search, l Lattice, k int) ([]float64, error)

// selectSupport runs a selection. The status is done unless the work was cut short.
func (p Problem) selectSupport(ctx context.Context, done solver.Status, choose selection) (Result, error) {
	p, err := p.checked()
	if err != nil {
		return Result{}, err
	}
	s, offset, err := newSearch(ctx, p)
	if err != nil {
		return Result{}, err
	}
	r := Result{Status: done}
	if r.Trace, err = choose(ctx, s, p.Lattice, p.Size); err != nil {
		return Result{}, err
	}
	r.Supports = s.counter().supports
	if r.Distribution, err = s.minimiser(); err != nil {
		return Result{}, err
	}
	if r.Loss, err = p.Loss.Value(r.Distribution); err != nil {
		return Result{}, err
	}
	if !portable.Finite(r.Loss) {
		return Result{}, fmt.Errorf("the least loss found is %g", r.Loss)
	}
	for i := range r.Trace {
		r.Trace[i] += offset
	}
	if convex, ok := s.(*convexSearch); ok && convex.unfinished {
		r.Status = solver.IterationLimit
	}
	if ended(ctx) {
		r.Status = solver.Interrupted
	}
	return r, nil
}

// ended reports an interruption, which is a status and not an error.
func ended(ctx context.Context) bool { return ctx.Err() != nil }
