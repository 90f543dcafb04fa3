package sparsepaper

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestOnePixelShifts(t *testing.T) {
	const n = 20
	images := mat.NewDense(n, 4, slices.Repeat([]float64{1, 2, 3, 4}, n))
	copies, sources := onePixelShifts(images, 2, -1, rand.New(rand.NewPCG(1, 2)))
	// Up and down, then left and right.
	moves := [][]float64{{3, 4, -1, -1}, {-1, -1, 1, 2}, {2, -1, 4, -1}, {-1, 1, -1, 3}}
	seen := map[int]bool{}
	for i := range 2 * n {
		got := copies.RawRowView(i)
		move := slices.IndexFunc(moves, func(want []float64) bool { return slices.Equal(got, want) })
		if move < 0 || move/2 != i%2 || sources[i] != i/2 {
			t.Errorf("copy %d is %v, from image %d", i, got, sources[i])
		}
		seen[move] = true
	}
	if len(seen) != len(moves) {
		t.Errorf("only the moves %v were made", seen)
	}
}
