package sparsepaper

import (
	"math"
	"testing"

	"github.com/pith/pith/algorithms/lattice"
)

func TestZeroSumTakesExactlyKIntegers(t *testing.T) {
	for k, want := range []bool{true, false, false, true, false} {
		if got := hasZeroSum([]int{-2, 1, 1, 4}, k); got != want {
			t.Errorf("k = %d: got %t", k, got)
		}
	}
}

// Greedy is uniform on the wrong support, at (1 + δ)² + 2⁻ᵏ; the optimum is at δ².
func TestHiddenCellRatioHasItsClosedForm(t *testing.T) {
	l, err := binaryLattice(15)
	if err != nil {
		t.Fatal(err)
	}
	z, err := l.Function([]lattice.Entry{{Cell: binaryCell(15, []int{8, 9, 10, 11, 12, 13, 14}), Value: 1.01}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	pair, err := projectBothWays(t.Context(), z, 7)
	if ratio := pair.greedyDistance / pair.exactDistance; err != nil || math.Abs(ratio-10279.125) > 1e-6 {
		t.Errorf("ratio %g, error %v", ratio, err)
	}
}
