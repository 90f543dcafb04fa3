package algorithms_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
)

func TestMethodsAcceptQuotasIfTheyDeclareThem(t *testing.T) {
	quotas, err := constraint.Partition([]int{0, 0, 1, 1}, []int{1, 1})
	if err != nil {
		t.Fatal(err)
	}
	problem := solver.Problem{Vectors: mat.NewDense(4, 2, []float64{1, 0, 2, 1, 0, 1, 1, 3}), Constraint: quotas}
	for _, name := range algorithms.Names() {
		method, err := algorithms.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := method.Solve(t.Context(), problem, solver.Settings{}); (err == nil) != method.Traits.Quotas {
			t.Errorf("%s declares %+v, but returns %v", name, method.Traits, err)
		}
	}
}
