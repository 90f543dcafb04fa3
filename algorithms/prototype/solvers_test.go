package prototype

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/indices"
)

func (in instance) gradient(w sparse.Weights) []float64 {
	var g mat.VecDense
	g.MulVec(in.matrix, in.difference(w))
	g.ScaleVec(2, &g)
	return g.RawVector().Data
}

// checkRefit uses the duality gap, which bounds the excess over the optimum.
func checkRefit(t *testing.T, in instance, points []int, tolerance float64) {
	t.Helper()
	r := must(Refit(t.Context(), in.kernel, points))
	near(t, "MMD²", must(in.kernel.MMD2(r.Weights)), in.mmd2(r.Weights), 1e-12)
	near(t, "the reported MMD²", r.MMD2, in.mmd2(r.Weights), 1e-12)
	g, mean, least := in.gradient(r.Weights), 0.0, math.Inf(1)
	for i, point := range r.Weights.Points {
		if !slices.Contains(points, point) {
			t.Fatalf("point %d was not offered", point)
		}
		mean += r.Weights.Values[i] * g[point]
	}
	for _, point := range points {
		least = min(least, g[point])
	}
	near(t, "the duality gap", mean-least, 0, tolerance)
}

func TestRefitIsOptimal(t *testing.T) {
	// In few dimensions the kernel is singular to rounding, and most weights are zero.
	for _, d := range []int{1, 2, 8} {
		eachInstance(t, 5, 150, d, func(in instance, rng *rand.Rand) {
			for _, size := range []int{1, 6, 30, 100} {
				checkRefit(t, in, rng.Perm(150)[:size], 1e-8)
			}
		})
	}
}

func TestRefitWithRepeatedRows(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	x, _ := randomRows(rng, 60, 3, 1)
	for i := range 40 {
		x.SetRow(20+i, x.RawRowView(i%10))
	}
	for range 20 {
		checkRefit(t, newInstance(t, x, KernelSettings{Gamma: 0.3}), rng.Perm(60)[:25], 1e-8)
	}
}

func TestGreedyTakesTheBestAddition(t *testing.T) {
	eachInstance(t, 5, 25, 3, func(in instance, _ *rand.Rand) {
		order, status, err := Greedy(t.Context(), in.kernel, 25)
		if err != nil || status != solver.SizeReached || !slices.Equal(Even(order).Points, indices.UpTo(25)) {
			t.Fatalf("Greedy gave %v, %s, %v", order, status, err)
		}
		for i := range order {
			least := math.Inf(1)
			for _, j := range order[i:] {
				least = min(least, in.mmd2(Even(append(order[:i:i], j))))
			}
			near(t, "MMD² of a prefix", in.mmd2(Even(order[:i+1])), least, 1e-12)
		}
	})
}

func TestFirstStepOfIHT(t *testing.T) {
	eachInstance(t, 5, 40, 2, func(in instance, rng *rand.Rand) {
		start := Even(rng.Perm(40)[:12])
		among := mat.NewSymDense(12, nil)
		among.SubsetSym(mat.NewSymDense(40, in.matrix.RawMatrix().Data), start.Points)
		var eigen mat.EigenSym
		eigen.Factorize(among, false)
		largest := slices.Max(eigen.Values(nil))
		estimate := in.kernel.largestEigenvalue(start)
		near(t, "the largest eigenvalue", estimate, largest, 0.02*largest)
		z := start.Dense(40)
		for j, g := range in.gradient(start) {
			z[j] -= g / (2 * estimate)
		}
		r := must(IHT(t.Context(), in.kernel, 12, IHTSettings{Start: start, Iterations: 1}))
		near(t, "MMD² after a step", r.MMD2, min(in.mmd2(start), in.mmd2(sparseSimplex(t, z, 12))), 1e-7)
	})
}

func TestIHTAgainstBruteForce(t *testing.T) {
	const n = 12
	var start, found, best float64
	eachInstance(t, 3, n, 2, func(in instance, rng *rand.Rand) {
		optimum := math.Inf(1)
		for a := range n {
			for b := range a {
				for c := range b {
					optimum = min(optimum, must(Refit(t.Context(), in.kernel, []int{a, b, c})).MMD2)
				}
			}
		}
		w := must(Sample(in.kernel, 3, rng))
		r := must(IHT(t.Context(), in.kernel, 3, IHTSettings{Start: w}))
		near(t, "MMD²", r.MMD2, must(in.kernel.MMD2(r.Weights)), 1e-12)
		if len(r.Weights.Points) > 3 || r.MMD2 < optimum-1e-10 {
			t.Fatalf("IHT gave %v, but the optimum is %g", r, optimum)
		}
		start, found, best = start+must(Refit(t.Context(), in.kernel, w.Points)).MMD2, found+r.MMD2, best+optimum
	})
	// IHT is a local method, but it must do more than reweight its start.
	if found >= start {
		t.Errorf("IHT reached %g, its starts refitted %g, and the optimum is %g", found, start, best)
	}
}

func TestProjectorEqualsTheSparseProjection(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, size := range []int{1, 4, 15, 30} {
		p, z := projector{size: size}, make([]float64, 30)
		for range 500 {
			for range rng.IntN(12) {
				z[rng.IntN(30)] = float64(rng.IntN(9)-4) / 16
			}
			if got, want := *p.project(z), sparseSimplex(t, z, size); !slices.Equal(got.Points, want.Points) || !floats.EqualApprox(got.Values, want.Values, 1e-5) {
				t.Fatalf("the projection of %v is %v, want %v", z, got, want)
			}
		}
	}
}

func TestSampleKeepsProportions(t *testing.T) {
	labels := []int{0, 0, 0, 0, 0, 0, 1, 1, 1, 2}
	k := must(NewKernel(t.Context(), mat.NewDense(10, 1, nil), KernelSettings{Gamma: 1, Labels: labels}))
	for size, want := range map[int][3]int{1: {1, 0, 0}, 3: {2, 1, 0}, 5: {3, 2, 0}, 7: {4, 2, 1}, 10: {6, 3, 1}} {
		var got [3]int
		for _, point := range slices.Compact(must(Sample(k, size, rand.New(rand.NewPCG(1, 1)))).Points) {
			got[labels[point]]++
		}
		if got != want {
			t.Errorf("a sample of %d has classes %v, want %v", size, got, want)
		}
	}
}

func BenchmarkRefit(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	x, labels := randomRows(rng, 7000, 20, 10)
	k, points := must(NewKernel(b.Context(), x, KernelSettings{Gamma: 0.05, Labels: labels})), rng.Perm(7000)[:4000]
	for b.Loop() {
		must(Refit(b.Context(), k, points))
	}
}

// sparseSimplex projects by package constraint, which is tested against brute force.
func sparseSimplex(t *testing.T, z []float64, size int) (w sparse.Weights) {
	c, err := constraint.Uniform(len(z), size)
	if err == nil {
		c, err = c.With(constraint.WeightRule{Totals: []float64{1}})
	}
	if err == nil {
		w, err = c.Project(z)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}
