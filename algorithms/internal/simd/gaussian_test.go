package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func normalRows(seed uint64, rows, cols int) *mat.Dense {
	rng, x := rand.New(rand.NewPCG(seed, 0)), mat.NewDense(rows, cols, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	return x
}

func TestGaussianRowsHaveTheBitsOfExp(t *testing.T) {
	x := normalRows(1, 2, 333)
	// The last two rates put some exponents, and then all, out of range.
	for _, gamma := range []float64{0.3, 200, 1e300} {
		got, squares, want := slices.Clone(x.RawRowView(0)), x.RawRowView(1), make([]float64, 333)
		for j, dot := range got {
			want[j] = -gamma * max(0, 2+squares[j]-2*dot)
		}
		Exp(want)
		if GaussianRow(got, squares, 2, gamma); !slices.Equal(got, want) {
			t.Errorf("gamma %g: the entries differ by %g", gamma, floats.Distance(got, want, math.Inf(1)))
		}
	}
}

func TestRBFSumsMatchTheDefinition(t *testing.T) { eachInstructionSet(t, testRBFSums) }

func testRBFSums(t *testing.T) {
	a, b, weights := normalRows(2, 211, 3), normalRows(3, 801, 3), normalRows(4, 1, 801).RawRowView(0)
	got := slices.Repeat([]float64{1}, 211)
	AddRBFSums(got, View(a), View(b), weights, 0.4)
	far := make([]float64, 211)
	if AddRBFSums(far, View(a), View(b), weights, 1e300); floats.Norm(far, 1) > 1e-200 || floats.HasNaN(far) {
		t.Errorf("rows that are all far apart have sums such as %g", far[0])
	}
	for i := range got {
		want := 1.0
		for j, weight := range weights {
			distance := floats.Distance(a.RawRowView(i), b.RawRowView(j), 2)
			want += weight * math.Exp(-0.4*distance*distance)
		}
		if math.Abs(got[i]-want) > 1e-13 {
			t.Fatalf("row %d has %g, not %g", i, got[i], want)
		}
	}
}

func BenchmarkRBFSums(b *testing.B) {
	const rows = 4096
	for _, cols := range []int{2, 10, 50, 768} {
		x, sums, weights := View(normalRows(1, rows, cols)), make([]float64, rows), make([]float64, rows)
		b.Run(fmt.Sprint(cols), func(b *testing.B) {
			for b.Loop() {
				AddRBFSums(sums, x, x, weights, 1/float64(cols))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(rows*rows), "ns/pair")
		})
	}
}
