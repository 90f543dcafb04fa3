package algorithms_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// fourRows sum to (4, 5).
func fourRows(c *constraint.Constraint) solver.Problem {
	return solver.Problem{Vectors: mat.NewDense(4, 2, []float64{1, 0, 2, 1, 0, 1, 1, 3}), Constraint: c}
}

func TestMethodsAcceptWhatTheyDeclare(t *testing.T) {
	quotas := must(constraint.Partition([]int{0, 0, 1, 1}, []int{1, 1}))
	total := must(must(constraint.Uniform(4, 2)).With(constraint.WeightRule{Totals: []float64{4}}))
	floor := must(must(constraint.Uniform(4, 2)).With(constraint.WeightRule{Floor: 1}))
	margin := func(groups ...int) constraint.Margin { return constraint.Margin{Groups: groups, Caps: []int{1, 1}} }
	crossing := must(constraint.Crossing(margin(0, 0, 1, 1), margin(0, 1, 0, 1), 2))
	for _, name := range algorithms.Names() {
		m := must(algorithms.Find(name))
		// With one group, per-group is the method that it wraps.
		totals := m.Traits.Totals || name == "per-group"
		for c, declared := range map[*constraint.Constraint]bool{quotas: m.Traits.Quotas, total: totals, floor: m.Traits.Floor, crossing: m.Traits.Matroids} {
			if _, err := m.Solve(t.Context(), fourRows(c), solver.Settings{}); (err == nil) != declared {
				t.Errorf("%s declares %+v, but under a %s constraint returns %v", name, m.Traits, c.Kind(), err)
			}
		}
	}
}

func TestASupervisedMethodDoesNotGradeItself(t *testing.T) {
	problem := fourRows(must(constraint.Uniform(4, 2)))
	answering := func(shown, answer []float64) solver.Func {
		return algorithms.Method{Name: "mine", Solve: func(_ context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
			if !slices.Equal(p.Target, []float64{4, 5}) {
				t.Errorf("the target is %v", p.Target)
			}
			if shown != nil {
				s.Observe(solver.Progress{}, sparse.FromDense(shown))
			}
			return solver.Result{Weights: sparse.FromDense(answer), RelativeError: 0}, nil
		}}.Supervised().Solve
	}
	observed := 0
	settings := solver.Settings{Observe: func(solver.Progress, sparse.Weights) { observed++ }}
	one, all := []float64{4, 0, 0, 0}, []float64{1, 1, 1, 1}

	result := must(answering(nil, one)(t.Context(), problem, settings))
	if want := 5 / math.Sqrt(41); math.Abs(result.RelativeError-want) > 1e-15 || observed != 0 {
		t.Errorf("the error is %v, want %v; observed %d times", result.RelativeError, want, observed)
	}
	for want, solve := range map[string]solver.Func{
		"the answer of mine is not feasible: 4 points hold weight, but at most 2 may": answering(nil, all),
		"mine showed weights that are not feasible":                                   answering(all, one),
	} {
		if _, err := solve(t.Context(), problem, settings); err == nil || !strings.Contains(err.Error(), want) || observed != 0 {
			t.Errorf("got %v, want %q; observed %d times", err, want, observed)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
