package algorithms_test

import (
	"math"
	"math/bits"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/exchange"
	"github.com/pith/pith/algorithms/solver"
)

// bruteForce returns the least relative error. It tries every allowed set with
// every choice of points held at the floor, and solves each by its Lagrange system.
func bruteForce(gram *mat.Dense, products []float64, c *constraint.Constraint) float64 {
	best, rule := math.Inf(1), c.Rule()
	for mask := range 1 << c.Len() {
		if size := bits.OnesCount(uint(mask)); size == 0 || size > c.Rank() || rule.Floor > 0 && size < c.Rank() {
			continue
		}
		var set []int
		for i := range c.Len() {
			if mask>>i&1 == 1 {
				set = append(set, i)
			}
		}
		for held := 0; held < 1<<len(set) && (held == 0 || rule.Floor > 0) && c.Allows(set); held++ {
			best = min(best, lossOn(gram, products, set, held, rule))
		}
	}
	return math.Sqrt(best / floats.Sum(products))
}

func lossOn(gram *mat.Dense, products []float64, set []int, held int, rule constraint.WeightRule) float64 {
	size := len(set) + len(rule.Totals)
	system, right := mat.NewDense(size, size, nil), append(make([]float64, len(set)), rule.Totals...)
	for i, point := range set {
		total := len(set) + rule.Group(point)
		if total < size {
			system.Set(total, i, 1)
		}
		if held>>i&1 == 1 {
			system.Set(i, i, 1)
			right[i] = rule.Floor
			continue
		}
		for j, other := range set {
			system.Set(i, j, gram.At(point, other))
		}
		if right[i] = products[point]; total < size {
			system.Set(i, total, 1)
		}
	}
	var w mat.VecDense
	if w.SolveVec(system, mat.NewVecDense(size, right)) != nil || floats.Min(w.RawVector().Data[:len(set)]) < rule.Floor-1e-9 {
		return math.Inf(1)
	}
	loss := floats.Sum(products)
	for i, point := range set {
		loss -= 2 * w.AtVec(i) * products[point]
		for j, other := range set {
			loss += w.AtVec(i) * w.AtVec(j) * gram.At(point, other)
		}
	}
	return loss
}

func TestExchangeFindsTheOptimumOfSmallProblems(t *testing.T) {
	const n, seeds = 13, 6
	var tried, found [2]int
	for name, c := range everyConstraint(t, n) {
		for seed := range uint64(seeds) {
			x := dense(normalRows(100+seed, n, 8, 1))
			gram, products := &mat.Dense{}, make([]float64, n)
			gram.Mul(x, x.T())
			for i := range products {
				products[i] = floats.Sum(gram.RawRowView(i))
			}
			vectors, err := exchange.Solve(t.Context(), solver.Problem{Vectors: x, Constraint: c}, solver.Settings{Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			kernel, err := exchange.SolveKernel(t.Context(), exchange.KernelProblem{
				Entries: func(dst *mat.Dense, rows, cols []int) {
					dst.Apply(func(i, j int, _ float64) float64 { return gram.At(rows[i], cols[j]) }, dst)
				},
				Products: products, TargetSquare: floats.Sum(products), Constraint: c,
			}, solver.Settings{Seed: seed})
			if err != nil {
				t.Fatal(err)
			}
			best := bruteForce(gram, products, c)
			for form, result := range []solver.Result{vectors, kernel} {
				if tried[form]++; result.RelativeError < best-1e-8 {
					t.Errorf("%s, seed %d: %g is below the optimum %g", name, seed, result.RelativeError, best)
				} else if result.RelativeError < best+1e-8 {
					found[form]++
				} else {
					t.Logf("%s, seed %d, form %d: %g against %g", name, seed, form, result.RelativeError, best)
				}
			}
		}
	}
	t.Logf("optimal on vectors in %d of %d, and on the kernel in %d", found[0], tried[0], found[1])
	if 10*min(found[0], found[1]) < 9*tried[0] {
		t.Error("that is below 90%")
	}
}
