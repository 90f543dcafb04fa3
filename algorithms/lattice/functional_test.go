package lattice_test

import (
	"math"
	"testing"

	"github.com/pith/pith/algorithms/lattice"
)

func TestKLWithFloorRaisesOnlyTheEmptyCells(t *testing.T) {
	l, err := lattice.New(2, 2)
	if err != nil {
		t.Fatal(err)
	}
	q, err := l.Function(nil, 0.25)
	if err != nil {
		t.Fatal(err)
	}
	p, err := l.Uniform(0)
	if err != nil {
		t.Fatal(err)
	}
	derivative, err := lattice.KLWithFloor(q, 0.01).Derivative(p)
	if err != nil {
		t.Fatal(err)
	}
	// p is 1/2 where the second coordinate is 0, and 0 where it is 1.
	for level, want := range []float64{math.Log(2) + 1, math.Log(0.04) + 1} {
		if got, err := derivative.At(1, level); err != nil || math.Abs(got-want) > 1e-14 {
			t.Errorf("the derivative at (1, %d) is %g (error %v), want %g", level, got, err, want)
		}
	}
	for _, floor := range []float64{-1, 1, math.NaN()} {
		if _, err := lattice.KLWithFloor(q, floor).Derivative(p); err == nil {
			t.Errorf("a floor of %g was accepted", floor)
		}
	}
}
