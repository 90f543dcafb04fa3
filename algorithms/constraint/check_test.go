package constraint_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/sparse"
)

func TestCheckNamesWhatIsInfeasible(t *testing.T) {
	groups := []int{0, 0, 1, 1}
	quotas, err := constraint.Partition(groups, []int{1, 1})
	if err != nil {
		t.Fatal(err)
	}
	ruled, err := quotas.With(constraint.WeightRule{Floor: 1, Totals: []float64{2, 3}, Groups: groups})
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		c      *constraint.Constraint
		points []int
		values []float64
		want   string
	}{
		{quotas, nil, nil, ""},
		{quotas, []int{0, 1, 3}, []float64{1, 0, 1}, ""},
		{ruled, []int{1, 2}, []float64{2, 3 + 1e-9}, ""},
		{quotas, []int{0}, nil, "0 weights for 1 points"},
		{quotas, []int{4}, []float64{1}, "the points are 0 to 3"},
		{quotas, []int{2, 2}, []float64{1, 1}, "must ascend"},
		{quotas, []int{2}, []float64{-1}, "has weight -1"},
		{quotas, []int{2}, []float64{math.NaN()}, "has weight NaN"},
		{quotas, []int{2}, []float64{math.Inf(1)}, "has weight +Inf"},
		{quotas, []int{0, 1, 2}, []float64{1, 1, 1}, "3 points hold weight, but at most 2"},
		{quotas, []int{0, 1}, []float64{1, 1}, "partition constraint does not allow"},
		{ruled, []int{1, 2}, []float64{0.5, 3}, "below the floor"},
		{ruled, []int{1}, []float64{2}, "exactly 2"},
		{ruled, []int{1, 2}, []float64{2, 3.015}, "group 1 sum to 3.015"},
	} {
		err := test.c.Check(sparse.Weights{Points: test.points, Values: test.values})
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v, %v: got %v, want %q", test.points, test.values, err, test.want)
		}
	}
}
