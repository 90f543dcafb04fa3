package sparsepaper

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/lattice"
)

func TestWeightedL2AgreesWithTheConvexSolver(t *testing.T) {
	for seed := range uint64(10) {
		f, err := newWeightedL2(5, 2, float64(seed%2)*0.9, 1.5, rand.New(rand.NewPCG(seed, 1)))
		if err != nil {
			t.Fatal(err)
		}
		r, err := lattice.Exact(t.Context(), lattice.Problem{Lattice: f.lattice, Loss: f, Size: 2})
		if err != nil {
			t.Fatal(err)
		}
		if distance := f.distance(r.Distribution, f.optimum(2)); distance > 1e-6 {
			t.Errorf("seed %d: the optima are %g apart", seed, distance)
		}
		steepest := 0.0
		for x := range f.target {
			gradient := floats.ScaleTo(make([]float64, len(f.target)), -1, f.target)
			gradient[x]++
			floats.Mul(gradient, f.weights)
			steepest = max(steepest, floats.Norm(gradient, 2))
		}
		if c := f.constants(); !floats.EqualApprox([]float64{c.alpha, c.beta, c.lipschitz}, []float64{1, 1.5, steepest}, 1e-12) {
			t.Errorf("seed %d: constants %+v, but the steepest point mass has %g", seed, c, steepest)
		}
	}
}

func TestTheorem4ConditionsCanFail(t *testing.T) {
	met := theorem4Constants{alpha: 2, beta: 3, lipschitz: 2, phi: 0.5}
	// η = 1 − 1.5 · 0.5 and c = 4(1/12 + 3/16)/0.75.
	if met.unmet(0.5) != 0 || met.rate() != 0.25 || math.Abs(met.offset()-13.0/9) > 1e-12 {
		t.Errorf("%g unmet, η = %g, c = %g", met.unmet(0.5), met.rate(), met.offset())
	}
	for name, unmet := range map[string]float64{
		"a far start":       met.unmet(0.51),
		"plain l2":          theorem4Constants{alpha: 2, beta: 2, lipschitz: 2}.unmet(0),
		"a ratio of 2":      theorem4Constants{alpha: 1, beta: 2, lipschitz: 2}.unmet(0),
		"a poor projection": theorem4Constants{alpha: 2, beta: 3, lipschitz: 2, phi: 1.1}.unmet(0),
	} {
		if unmet != 1 {
			t.Errorf("%s breaks %g conditions, want 1", name, unmet)
		}
	}
}

// Assumption 1 of the sparse paper bounds a remainder by α and β times ½‖p₁ − p₂‖².
func TestAssumption1NeedsItsLossesSwapped(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	f, err := newWeightedL2(4, 2, 0.9, 1.5, rng)
	if err != nil {
		t.Fatal(err)
	}
	c, printedFails := f.constants(), false
	for range 20 {
		p1, p2 := make([]float64, len(f.target)), make([]float64, len(f.target))
		for _, p := range [][]float64{p1, p2} {
			for x := range p {
				p[x] = rng.Float64()
			}
			floats.Scale(1/floats.Sum(p), p)
		}
		slope, half := 0.0, math.Pow(floats.Distance(p1, p2, 2), 2)/2
		for x, q := range f.target {
			slope += f.weights[x] * (p1[x] - q) * (p2[x] - p1[x])
		}
		if remainder := f.at(p2) - f.at(p1) - slope; remainder < c.alpha*half || remainder > c.beta*half {
			t.Errorf("the remainder %g is outside [%g, %g]", remainder, c.alpha*half, c.beta*half)
		}
		printedFails = printedFails || f.at(p1)-f.at(p2)-slope < 0
	}
	if !printedFails {
		t.Error("the remainder as printed was never negative")
	}
}
