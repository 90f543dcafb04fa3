package linalg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

// The rows are nearly parallel, two are repeats, and there are more than the columns can hold.
func TestBlocksFactorAsRowsDo(t *testing.T) {
	const rows, cols, block = 60, 50, 15
	rng, x := rand.New(rand.NewPCG(1, 0)), mat.NewDense(rows, cols, nil)
	x.Apply(func(int, int, float64) float64 { return 1 + 1e-8*rng.NormFloat64() }, x)
	x.SetRow(20, x.RawRowView(3))
	x.SetRow(22, x.RawRowView(21))
	byRows, byBlocks, overwritten := NewQR(cols, 1e-12), NewQR(cols, 1e-12), simd.View(mat.DenseCopyOf(x))
	var want, got []bool
	var kept []float64
	for i := range rows {
		if want = append(want, byRows.Add(x.RawRowView(i))); want[i] {
			kept = append(kept, x.RawRowView(i)...)
		}
		if i%block == 0 {
			got = append(got, byBlocks.AddBlock(overwritten.Slice(i, i+block))...)
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("blocks keep %v, and rows %v", got, want)
	}
	q, lower := mat.NewDense(cols, cols, byBlocks.Q.Data), mat.NewDense(cols, cols, nil)
	for i, row := range byBlocks.L {
		copy(lower.RawRowView(i), row)
	}
	var gram, product mat.Dense
	gram.Mul(q, q.T())
	product.Mul(lower, q)
	if identity := mat.NewDiagDense(cols, slices.Repeat([]float64{1}, cols)); !mat.EqualApprox(&gram, identity, 1e-13) {
		t.Error("Q is not orthonormal")
	}
	if !mat.EqualApprox(&product, mat.NewDense(cols, cols, kept), 1e-13) {
		t.Error("L·Q is not the rows")
	}
}
