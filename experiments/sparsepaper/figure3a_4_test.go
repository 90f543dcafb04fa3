package sparsepaper

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/experiments/internal/solvers"
)

// Random search ranks its draws by a running sum. Scored afresh, its best so far must never get worse.
func TestRandomSearchKeepsItsBestDistribution(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	p := sensingParams{histogram: histogram{Bins: 40}, Measurements: 10, Sizes: []int{2, 7, 30}, Iterations: 60}
	s := sensing{sensingParams: p, a: numeric.NormalMatrix(rng, p.Bins, p.Measurements)}
	s.moments = numeric.WeightedSum(s.a, sparse.FromDense([]float64{0.5, 0.3, 0.2}))
	for i, history := range s.randomSearch(rng) {
		for _, q := range history {
			if len(q.Points) != p.Sizes[i] || math.Abs(floats.Sum(q.Values)-1) > 1e-12 {
				t.Fatalf("size %d: %v is not a distribution of that size", p.Sizes[i], q)
			}
		}
		errors := solvers.ScoreEach(history, s.trainError)
		slices.Reverse(errors)
		if len(errors) != p.Iterations+1 || !slices.IsSorted(errors) || errors[0] == errors[p.Iterations] {
			t.Errorf("size %d: the errors, last first, are %v", p.Sizes[i], errors)
		}
	}
}
