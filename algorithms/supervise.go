package algorithms

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// checked returns the method with an error in place of any answer that is not feasible.
func (m Method) checked() Method {
	solve := m.Solve
	m.Solve = func(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
		result, err := solve(ctx, p, s)
		if err != nil {
			return result, err
		}
		if err := p.Constraint.Check(result.Weights); err != nil {
			return solver.Result{}, fmt.Errorf("the answer of %s is not feasible: %w", m.Name, err)
		}
		return result, nil
	}
	return m
}

// Supervised returns the method with all done for it but choosing weights. It is
// given only problems that are valid, not trivial and within its traits, and always
// a target. Its weights are checked, those that it shows to Observe too, and the
// error and the groups' shares are computed from them.
func (m Method) Supervised() Method {
	solve := m.checked().Solve
	m.Solve = func(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
		// The frame must not report progress on behalf of a method that reports none.
		silent := s
		silent.Observe = nil
		var own solver.Result
		result, err := frame.Solve(ctx, p, silent, m.accept, func(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
			var err, observedErr error
			p.Target = floats.ScaleTo(make([]float64, len(f.Target)), 1/f.Scale, f.Target)
			own, err = solve(ctx, p, m.observeFeasible(p, s, &observedErr))
			if ctx.Err() != nil {
				own.Status = solver.Interrupted
			}
			return own.Weights, cmp.Or(own.Status, solver.Converged), cmp.Or(err, observedErr)
		})
		if len(own.Trace) > 0 {
			result.Trace = own.Trace
		}
		result.Notes = append(result.Notes, own.Notes...)
		return result, err
	}
	return m
}

// accept refuses a constraint that the method does not declare.
func (m Method) accept(p solver.Problem) error {
	quotas, isPartition := p.Constraint.Quotas()
	switch {
	case !isPartition && !m.Traits.Matroids, len(quotas) > 1 && !m.Traits.Quotas:
		return fmt.Errorf("%s cannot honour a %s constraint", m.Name, p.Constraint.Kind())
	case len(p.Constraint.Rule().Totals) > 0 && !m.Traits.Totals:
		return fmt.Errorf("%s cannot honour a total on the weights", m.Name)
	case p.Constraint.Rule().Floor > 0 && !m.Traits.Floor:
		return fmt.Errorf("%s cannot honour a floor on the weights", m.Name)
	}
	return nil
}

// observeFeasible returns settings that pass on copies of feasible weights, and set refusal at the first others.
func (m Method) observeFeasible(p solver.Problem, s solver.Settings, refusal *error) solver.Settings {
	observe := s.Observe
	if observe == nil {
		return s
	}
	s.Observe = func(progress solver.Progress, w sparse.Weights) {
		if err := p.Constraint.Check(w); err != nil {
			*refusal = cmp.Or(*refusal, fmt.Errorf("%s showed weights that are not feasible: %w", m.Name, err))
			return
		}
		observe(progress, w.Compact())
	}
	return s
}
