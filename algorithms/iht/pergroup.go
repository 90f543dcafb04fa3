package iht

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

func acceptGroups(p solver.Problem) error {
	quotas, ok := p.Constraint.Quotas()
	switch {
	case !ok:
		return fmt.Errorf("per-group cannot honour a %s constraint, only a partition", p.Constraint.Kind())
	case len(quotas) > 1 && p.Target != nil:
		return errors.New("per-group fits each group to its own sum, so it cannot honour a target")
	case len(quotas) > 1 && len(p.Constraint.Rule().Totals) > 0:
		return errors.New("per-group fits each group alone, so it cannot honour a total weight")
	}
	return nil
}

// solveGroups solves each group alone, then replays their iterations side by
// side, scoring the joined weights on the whole problem.
func (s Solver) solveGroups(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
	quotas, _ := f.Constraint.Quotas()
	if len(quotas) == 1 {
		return s.solve(ctx, f)
	}
	members := f.Members()
	histories := make([][]sparse.Weights, len(quotas))
	status, longest := solver.Converged, 0
	for g, rows := range members {
		if quotas[g] == 0 {
			continue
		}
		var (
			groupStatus solver.Status
			err         error
		)
		if histories[g], groupStatus, err = s.solveGroup(ctx, f, rows, quotas[g]); err != nil {
			return sparse.Weights{}, "", err
		}
		if groupStatus == solver.Interrupted || groupStatus == solver.IterationLimit && status != solver.Interrupted {
			status = groupStatus
		}
		longest = max(longest, len(histories[g]))
	}
	var joined sparse.Weights
	for t := range longest {
		joined = sparse.Weights{}
		for g, history := range histories {
			if len(history) > 0 {
				joined = joined.AddScaled(1, history[min(t, len(history)-1)])
			}
			if t > 0 && t < len(history) {
				f.Passes += float64(len(members[g])) / float64(f.X.Rows)
			}
		}
		if reached := f.Record(joined, simd.Norm(f.Residual(joined))); reached != "" {
			return joined, reached, nil
		}
	}
	return joined, status, nil
}

// solveGroup returns the weights on the given rows after each iteration.
func (s Solver) solveGroup(ctx context.Context, f *frame.Frame, rows []int, quota int) ([]sparse.Weights, solver.Status, error) {
	vectors := mat.NewDense(len(rows), f.X.Cols, nil)
	for i, row := range rows {
		vectors.SetRow(i, f.X.Row(row))
	}
	size, err := constraint.Uniform(len(rows), quota)
	if err != nil {
		return nil, "", err
	}
	if size, err = size.With(constraint.WeightRule{Floor: f.Constraint.Rule().Floor}); err != nil {
		return nil, "", err
	}
	var history []sparse.Weights
	settings := solver.Settings{Iterations: f.Settings.Iterations, Observe: func(_ solver.Progress, w sparse.Weights) {
		renumbered := sparse.Weights{Points: make([]int, len(w.Points)), Values: w.Values}
		for i, at := range w.Points {
			renumbered.Points[i] = rows[at]
		}
		history = append(history, renumbered)
	}}
	result, err := frame.Solve(ctx, solver.Problem{Vectors: vectors, Constraint: size}, settings, nil, s.solve)
	return history, result.Status, err
}
