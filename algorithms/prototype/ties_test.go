package prototype

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestProjectorBreaksTiesByLowerIndex(t *testing.T) {
	p := &projector{size: 3}
	// Each call but the first starts from what the last one kept.
	for _, step := range []struct {
		z    []float64
		want []int
	}{
		{[]float64{0, 0, 1, 1, 1, 1}, []int{2, 3, 4}},
		{[]float64{0, 1, 1, 1, 1, 1}, []int{1, 2, 3}},
		{[]float64{1, 1, 1, 1, 1, 1.1}, []int{0, 1, 5}},
	} {
		if got := p.project(step.z).Points; !slices.Equal(got, step.want) {
			t.Errorf("%v keeps %v, want %v", step.z, got, step.want)
		}
	}
}

func TestGreedyBreaksTiesByLowerIndex(t *testing.T) {
	k, err := NewKernel(t.Context(), mat.NewDense(3, 1, []float64{1, 1, 1}), KernelSettings{Gamma: 1})
	if err != nil {
		t.Fatal(err)
	}
	if order, _, err := Greedy(t.Context(), k, 3); err != nil || !slices.Equal(order, []int{0, 1, 2}) {
		t.Errorf("equal rows are taken as %v: %v", order, err)
	}
}
