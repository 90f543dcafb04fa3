package prototype

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// instance is a kernel beside the same matrix worked out from its definition.
type instance struct {
	x      *mat.Dense
	labels []int
	kernel *Kernel
	matrix *mat.Dense
}

func randomRows(rng *rand.Rand, n, d, classes int) (*mat.Dense, []int) {
	x, labels := mat.NewDense(n, d, nil), make([]int, n)
	for i := range n {
		labels[i] = 7*rng.IntN(classes) - 3
		for j := range d {
			// The offset would ruin distances taken from the origin.
			x.Set(i, j, 1e6+rng.NormFloat64()+float64(labels[i])/7)
		}
	}
	return x, labels
}

func newInstance(t *testing.T, x *mat.Dense, s KernelSettings) instance {
	t.Helper()
	n, _ := x.Dims()
	matrix := mat.NewDense(n, n, nil)
	for i := range n {
		for j := range n {
			if s.Labels == nil || s.Labels[i] == s.Labels[j] {
				d := floats.Distance(x.RawRowView(i), x.RawRowView(j), 2)
				matrix.Set(i, j, math.Exp(-s.Gamma*d*d))
			}
		}
	}
	return instance{x, s.Labels, must(NewKernel(t.Context(), x, s)), matrix}
}

// eachInstance covers global and local kernels, stored and computed on demand.
func eachInstance(t *testing.T, seeds uint64, n, d int, check func(instance, *rand.Rand)) {
	t.Helper()
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 1))
		x, labels := randomRows(rng, n, d, 3)
		for _, s := range []KernelSettings{{}, {Labels: labels}, {Memory: -1}, {Labels: labels, Memory: -1}} {
			s.Gamma = 0.05 + rng.Float64()/2
			check(newInstance(t, x, s), rng)
		}
	}
}

// difference returns w − 1/n; MMD² is its squared length under K.
func (in instance) difference(w sparse.Weights) *mat.VecDense {
	v := w.Dense(in.kernel.Len())
	floats.AddConst(-1/float64(len(v)), v)
	return mat.NewVecDense(len(v), v)
}

func (in instance) mmd2(w sparse.Weights) float64 {
	return mat.Inner(in.difference(w), in.matrix, in.difference(w))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %g, want %g", what, got, want)
	}
}

func TestKernelFollowsItsDefinition(t *testing.T) {
	for _, n := range []int{1, 9, tileRows + 70} {
		eachInstance(t, 1, n, 3, func(in instance, rng *rand.Rand) {
			row := make([]float64, n)
			for i, mean := range in.kernel.means {
				in.kernel.multiply(row, Even([]int{i}))
				near(t, "the error of a row", floats.Distance(row, in.matrix.RawRowView(i), math.Inf(1)), 0, 1e-12)
				near(t, "a mean", mean, floats.Sum(in.matrix.RawRowView(i))/float64(n), 1e-12)
			}
			w := Even(rng.Perm(n)[:(n+1)/2])
			for i := range w.Values {
				w.Values[i] = rng.Float64()
			}
			floats.Scale(1/floats.Sum(w.Values), w.Values)
			near(t, "MMD²", must(in.kernel.MMD2(w)), in.mmd2(w), 1e-12)
		})
	}
}

func TestMedianSquaredDistance(t *testing.T) {
	// The pairs that differ give 1, 1, 4, 9, 9.
	near(t, "the median", must(MedianSquaredDistance(mat.NewDense(4, 1, []float64{0, 0, 1, 3}))), 4, 0)
	// Between standard normals it is twice the median of χ² with two degrees of freedom.
	x, _ := randomRows(rand.New(rand.NewPCG(1, 2)), 3*medianRows, 2, 1)
	near(t, "the sampled median", must(MedianSquaredDistance(x)), 4*math.Ln2, 0.2)
}

func errorOf[T any](_ T, err error) error { return err }

func TestBadInputIsNamed(t *testing.T) {
	ctx, x := t.Context(), mat.NewDense(3, 1, []float64{0, 1, 2})
	k, labels := must(NewKernel(ctx, x, KernelSettings{Gamma: 1})), []int{0, 0, 1}
	scorer := must(NewScorer(ctx, x, x, labels))
	_, _, greedyErr := Greedy(ctx, k, 0)
	for want, err := range map[string]error{
		"no rows":           errorOf(NewKernel(ctx, nil, KernelSettings{Gamma: 1})),
		"is NaN":            errorOf(NewKernel(ctx, mat.NewDense(1, 1, []float64{math.NaN()}), KernelSettings{Gamma: 1})),
		"gamma is 0":        errorOf(NewKernel(ctx, x, KernelSettings{})),
		"1 labels for 3":    errorOf(NewKernel(ctx, x, KernelSettings{Gamma: 1, Labels: []int{1}})),
		"no bandwidth":      errorOf(MedianSquaredDistance(mat.NewDense(2, 1, nil))),
		"sum to 2":          errorOf(k.MMD2(sparse.Weights{Points: []int{0}, Values: []float64{2}})),
		"weight -1":         errorOf(k.MMD2(sparse.Weights{Points: []int{0, 1}, Values: []float64{2, -1}})),
		"0 weights for 1":   errorOf(k.MMD2(sparse.Weights{Points: []int{0}})),
		"without repeats":   errorOf(Refit(ctx, k, []int{1, 1})),
		"no prototypes":     errorOf(Refit(ctx, k, nil)),
		"size is 0":         greedyErr,
		"size is 4":         errorOf(IHT(ctx, k, 4, IHTSettings{})),
		"start has 2":       errorOf(IHT(ctx, k, 1, IHTSettings{Start: Even([]int{0, 1})})),
		"iterations is -1":  errorOf(IHT(ctx, k, 1, IHTSettings{Iterations: -1})),
		"stuck is -1":       errorOf(IHT(ctx, k, 1, IHTSettings{StuckBelow: -1})),
		"doublings is 5000": errorOf(IHT(ctx, k, 1, IHTSettings{MaxDoublings: 5000})),
		"radius is 0":       errorOf(SetCover(ctx, x, labels, []float64{0})),
		"limit is 1 GiB":    errorOf(SetCover(ctx, mat.NewDense(1e5, 1, nil), make([]int, 1e5), []float64{1})),
		"has 2 columns":     errorOf(NewScorer(ctx, x, mat.NewDense(3, 2, nil), labels)),
		"3 is not one":      errorOf(scorer.ErrorRate(ctx, []int{3}, []int{0})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}

func TestEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x, labels := randomRows(rand.New(rand.NewPCG(1, 2)), 30, 2, 2)
	for _, err := range []error{
		errorOf(NewKernel(ctx, x, KernelSettings{Gamma: 1})),
		errorOf(SetCover(ctx, x, labels, []float64{1})),
		errorOf(NewScorer(ctx, x, x, labels)),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v, want the context's", err)
		}
	}
	in := newInstance(t, x, KernelSettings{Gamma: 1})
	if order, status, err := Greedy(ctx, in.kernel, 5); len(order) != 1 || status != solver.Interrupted || err != nil {
		t.Errorf("Greedy gave %v, %s, %v", order, status, err)
	}
	for _, r := range []Result{must(IHT(ctx, in.kernel, 5, IHTSettings{})), must(Refit(ctx, in.kernel, []int{4, 2}))} {
		if r.Status != solver.Interrupted {
			t.Errorf("the status is %s", r.Status)
		}
		near(t, "MMD²", must(in.kernel.MMD2(r.Weights)), r.MMD2, 1e-12)
	}
}
