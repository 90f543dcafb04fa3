package sparsepaper

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pith/pith/algorithms/lattice"
)

// The experiment's own scoring and the library's loss must give the same gap.
func TestSparseGapAgreesWithTheLibrary(t *testing.T) {
	p := sparseParams{Coordinates: 6, Levels: 3, Size: 3, Cells: 40, UniformShare: 0.3}
	for _, loss := range []sparseLoss{sparseL2Loss(), sparseKLLoss(0)} {
		rng := rand.New(rand.NewPCG(7, 8))
		target, err := newSparseTarget(t.Context(), loss, p, rng)
		if err != nil {
			t.Fatal(err)
		}
		best, err := lattice.Exact(t.Context(), target.problem)
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			guess, err := target.problem.Lattice.Random(p.Size, rng)
			if err != nil {
				t.Fatal(err)
			}
			value, err := target.problem.Loss.Value(guess)
			if err != nil {
				t.Fatal(err)
			}
			if got, want := target.gap(guess), value-best.Loss; want <= 0 || math.Abs(got-want) > 1e-12 {
				t.Errorf("%s: gap %g, want %g and positive", loss.name, got, want)
			}
		}
	}
}

func TestSparseHistoryKeepsTheBestSoFar(t *testing.T) {
	l, err := lattice.New(2, 2, 2, 2)
	if err != nil {
		t.Fatal(err)
	}
	history := sparseHistory{next: 1}
	for i, loss := range []float64{3, 4, 1, 1} {
		p, err := l.Uniform(i)
		if err != nil {
			t.Fatal(err)
		}
		history.observe(p, loss)
	}
	for iteration, want := range []int{0, 0, 0, 2, 2, 2} {
		if got := history.bestAt(iteration).Support(); !slices.Equal(got, []int{want}) {
			t.Errorf("iteration %d: support %v, want [%d]", iteration, got, want)
		}
	}
}
