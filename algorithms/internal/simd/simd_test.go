package simd

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// eachInstructionSet runs a test under every set that this processor has.
func eachInstructionSet(t *testing.T, test func(*testing.T)) {
	defer func(best instructionSet) { instructions = best }(instructions)
	for set, name := range []string{"portable", "avx2", "avx512"}[:instructions+1] {
		instructions = instructionSet(set)
		t.Run(name, test)
	}
}

// random returns a matrix with a stride longer than its rows, and NaN between them.
func random(rng *rand.Rand, rows, cols int) Matrix {
	m := Matrix{rows, cols, cols + 3, slices.Repeat([]float64{math.NaN()}, rows*(cols+3))}
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = rng.NormFloat64()
		}
	}
	return m
}

func plainDot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func near(t *testing.T, what string, got float64, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func testVectors(t *testing.T, tolerance float64) {
	rng := rand.New(rand.NewPCG(1, 2))
	for cols := range 150 {
		rows := 1 + cols%11
		x, v, order := random(rng, rows, cols), random(rng, 1, cols).Row(0), rng.Perm(rows)
		all, some := make([]float64, rows), make([]float64, rows)
		x.Pass(all, v)
		x.DotsOf(some, order, v)
		for i := range rows {
			near(t, "Dot", Dot(x.Row(i), v), plainDot(x.Row(i), v), tolerance)
			near(t, "Pass", all[i], plainDot(x.Row(i), v), tolerance)
			near(t, "DotsOf", some[i], plainDot(x.Row(order[i]), v), tolerance)
		}
		weights := random(rng, 1, rows).Row(0)
		inOrder, permuted := slices.Clone(v), slices.Clone(v)
		x.AddAll(inOrder, weights)
		x.AddRows(permuted, order, weights)
		for j := range cols {
			wantInOrder, wantPermuted := v[j], v[j]
			for i, weight := range weights {
				wantInOrder += float64(weight * x.Row(i)[j])
				wantPermuted += float64(weight * x.Row(order[i])[j])
			}
			near(t, "AddAll", inOrder[j], wantInOrder, tolerance)
			near(t, "AddRows", permuted[j], wantPermuted, tolerance)
		}
	}
}

func testProducts(t *testing.T, tolerance float64) {
	rng := rand.New(rand.NewPCG(3, 4))
	var packed Packed
	for _, shape := range [][3]int{{1, 1, 1}, {3, 0, 5}, {5, 7, 49}, {8, 4, 48}, {97, 33, 25}, {203, 530, 9}} {
		rows, depth, cols := shape[0], shape[1], shape[2]
		a, b, c := random(rng, rows, depth), random(rng, cols, depth), random(rng, rows, cols)
		packed.PackTransposed(b)
		packed.Product(c, a)
		flipped := NewMatrix(depth, cols)
		for i := range flipped.Data {
			flipped.Data[i] = b.Row(i % cols)[i/cols]
		}
		packed.Pack(flipped)
		packed.Multiply(c, a, true)
		for i := range rows {
			for j := range cols {
				near(t, "twice the product", c.Row(i)[j], 2*plainDot(a.Row(i), b.Row(j)), tolerance)
			}
			if beyond := c.Data[i*c.Stride+cols]; !math.IsNaN(beyond) {
				t.Fatalf("shape %v: wrote %v past the end of row %d", shape, beyond, i)
			}
		}
	}
}

func TestAgainstPlainLoops(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T) {
		testVectors(t, 1e-12)

		testProducts(t, 1e-11)

	})
}

func TestExp(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T) {
		arguments := floats.Span(make([]float64, 10_003), -708, 709)
		got := slices.Clone(arguments)
		Exp(got)
		for i, x := range arguments {
			near(t, "Exp's ratio", got[i]/math.Exp(x), 1, 1e-15)
		}
		edges := []float64{0, -800, math.Inf(-1), 1e9}
		Exp(edges)
		if edges[0] != 1 || edges[1] != 0 || edges[2] != 0 || edges[3] < 8e307 || math.IsInf(edges[3], 0) {
			t.Errorf("Exp at the edges gives %v", edges)
		}
	})
}

func TestRBF(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T) {
		a, b := mat.NewDense(2, 2, []float64{0, 0, 1, 1}), mat.NewDense(3, 2, []float64{0, 0, 3, 4, 1, 0})
		got := mat.NewDense(2, 3, nil)
		RBF(got, a, b, 0.1)
		for i, squared := range []float64{0, 25, 1, 2, 13, 1} {
			near(t, "RBF", got.At(i/3, i%3), math.Exp(-0.1*squared), 1e-15)
		}
	})
}

func TestSameBitsForAnyThreadsAndProcessor(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	x, b := random(rng, 1001, 301), random(rng, 30, 301)
	compute := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		pass, product := make([]float64, x.Rows), NewMatrix(x.Rows, b.Rows)
		x.Pass(pass, b.Row(0))
		var packed Packed
		packed.PackTransposed(b)
		packed.Product(product, x)
		sums, exponentials := make([]float64, x.Cols), floats.ScaleTo(make([]float64, x.Rows), 20, pass)
		x.AddAll(sums, pass)
		Exp(exponentials)
		for n := range x.Cols {
			sums = append(sums, Dot(x.Row(0), x.Row(1)[:n]))
		}
		return slices.Concat(pass, product.Data, sums, exponentials)
	}
	want := compute(1)
	eachInstructionSet(t, func(t *testing.T) {
		if !slices.Equal(compute(7), want) {
			t.Error("the bits differ from those of one thread with the best instructions")
		}
	})
}

func TestParallelHandsAPanicToItsCaller(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "block 7\n") {
			t.Errorf("recovered %v", cause)
		}
	}()
	Parallel(10, 1, func(low, _ int) {
		if low == 7 {
			panic("block 7")
		}
	})
}
