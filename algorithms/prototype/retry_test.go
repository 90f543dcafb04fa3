package prototype

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/sparse"
)

// denseRetry is the retry rule written out on the full kernel matrix. It returns
// the least MMD² that it meets, and how often it doubled its way to a new prototype.
func denseRetry(t *testing.T, in instance, w sparse.Weights, iterations int) (least float64, escapes int) {
	t.Helper()
	size, first := len(w.Points), 1/(2*in.kernel.largestEigenvalue(w))
	descend := func(step float64) sparse.Weights {
		z := w.Dense(in.kernel.Len())
		floats.AddScaled(z, -step, in.gradient(w))
		return sparseSimplex(t, z, size)
	}
	isNew := func(point int) bool { return !slices.Contains(w.Points, point) }
	least = in.mmd2(w)
	stuck := false
	for range iterations {
		next := descend(first)
		for doublings := 1; stuck && doublings <= 20; doublings++ {
			tried := descend(first * float64(int(1)<<doublings))
			if slices.ContainsFunc(tried.Points, isNew) {
				next = tried
				escapes++
				break
			}
		}
		stuck = slices.Equal(next.Points, w.Points) && in.mmd2(next) > 0.99*in.mmd2(w)
		w = next
		least = min(least, in.mmd2(w))
	}
	return least, escapes
}

func TestRetryEqualsTheDenseIteration(t *testing.T) {
	const rows, size, iterations = 40, 8, 40
	total := 0
	eachInstance(t, 5, rows, 2, func(in instance, rng *rand.Rand) {
		start := Even(rng.Perm(rows)[:size])
		want, escapes := denseRetry(t, in, start, iterations)
		total += escapes
		got := must(IHT(t.Context(), in.kernel, size, IHTSettings{Start: start, Iterations: iterations, Retry: true}))
		near(t, "MMD²", got.MMD2, want, 1e-3*want)
	})
	if total == 0 {
		t.Error("no instance was ever stuck, so the rule went untested")
	}
}

func TestRetryWithNoRowLeftToAdmit(t *testing.T) {
	const rows = 10
	eachInstance(t, 2, rows, 2, func(in instance, _ *rand.Rand) {
		got := must(IHT(t.Context(), in.kernel, rows, IHTSettings{Iterations: 5, Retry: true}))
		near(t, "MMD² of all the rows", got.MMD2, 0, 1e-12)
	})
}
