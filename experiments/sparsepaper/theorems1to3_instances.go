package sparsepaper

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pith/pith/algorithms/lattice"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/harness"
)

// subsetSum is theorem 1's reduction: z is 1 on the cells that pick k integers of
// sum zero, so the projection is uniform, with p(0) = 2⁻ᵏ, only if there is none.
func (p hardnessParams) subsetSum(ctx context.Context, t *harness.Trial) error {
	n, k, rng := p.Integers, p.SubsetSize, t.Rand("integers")
	l, err := binaryLattice(n)
	if err != nil {
		return err
	}
	subsets := combin.Combinations(n, k)
	for _, magnitude := range p.Magnitudes {
		integers := make([]int, n)
		for i := range integers {
			integers[i] = rng.IntN(2*magnitude+1) - magnitude
		}
		var solutions []lattice.Entry
		for _, subset := range subsets {
			sum := 0
			for _, i := range subset {
				sum += integers[i]
			}
			if sum == 0 {
				solutions = append(solutions, lattice.Entry{Cell: binaryCell(n, subset), Value: 1})
			}
		}
		z, err := l.Function(solutions, 0)
		if err != nil {
			return err
		}
		pair, err := projectBothWays(ctx, z, k)
		if err != nil {
			return err
		}
		for method, projection := range map[string]lattice.Distribution{"exact": pair.exact, "greedy": pair.greedy} {
			origin, err := projection.At(make([]int, n)...)
			if err != nil {
				return err
			}
			t.Record(method, "subset-found", float64(magnitude), numeric.Indicator(math.Abs(math.Ldexp(origin, k)-1) > 1e-9))
		}
		t.Record("dynamic-programme", "subset-found", float64(magnitude), numeric.Indicator(hasZeroSum(integers, k)))
	}
	return nil
}

// hasZeroSum reports whether exactly k of the integers sum to zero.
func hasZeroSum(integers []int, k int) bool {
	// sums[j] holds the sums of j of the integers so far.
	sums := make([]map[int]bool, k+1)
	for j := range sums {
		sums[j] = map[int]bool{}
	}
	sums[0][0] = true
	for _, integer := range integers {
		for j := k; j > 0; j-- {
			for sum := range sums[j-1] {
				sums[j][sum+integer] = true
			}
		}
	}
	return sums[k][0]
}

// needle is theorem 2's instance: one cell of height 1 + δ on coordinates that
// greedy leaves alone when it sees only zeros.
func (p hardnessParams) needle(ctx context.Context, t *harness.Trial) error {
	n, k := p.NeedleCoordinates, p.NeedleSize
	l, err := binaryLattice(n)
	if err != nil {
		return err
	}
	// Ties take greedy through coordinates 0 to k − 1.
	hidden := t.Rand("needle").Perm(n - k)[:k]
	for i := range hidden {
		hidden[i] += k
	}
	for _, delta := range p.Deltas {
		z, err := l.Function([]lattice.Entry{{Cell: binaryCell(n, hidden), Value: 1 + delta}}, 0)
		if err != nil {
			return err
		}
		pair, err := projectBothWays(ctx, z, k)
		if err != nil {
			return err
		}
		t.Record("greedy", "ratio", delta, pair.greedyDistance/pair.exactDistance)
		t.Record("inverse-square", "ratio", delta, 1/(delta*delta))
	}
	return nil
}

// scatteredTarget is the empirical distribution of cells with 1 to k ones, in
// random places.
func scatteredTarget(l lattice.Lattice, cells, k int, rng *rand.Rand) (lattice.Function, error) {
	n := len(l.Levels())
	return l.Empirical(func(yield func([]int) bool) {
		for range cells {
			cell := binaryCell(n, rng.Perm(n)[:1+rng.IntN(k)])
			// Repeats make the heights differ.
			for range 1 + rng.IntN(20) {
				if !yield(cell) {
					return
				}
			}
		}
	})
}

// stepSweep is theorem 3: it projects one gradient step on ‖p − q‖², from a p that
// fills its support and, as a control, from a point mass on the same support.
func (p hardnessParams) stepSweep(ctx context.Context, t *harness.Trial) error {
	n, k, rng := p.StepCoordinates, p.StepSize, t.Rand("step")
	l, err := binaryLattice(n)
	if err != nil {
		return err
	}
	q, targetErr := scatteredTarget(l, p.TargetCells, k, rng)
	support := slices.Sorted(slices.Values(rng.Perm(n)[:k]))
	spread, spreadErr := l.Uniform(support...)
	point, pointErr := l.Function([]lattice.Entry{{Cell: binaryCell(n, support), Value: 1}}, 0)
	if err := cmp.Or(targetErr, spreadErr, pointErr); err != nil {
		return err
	}
	for method, start := range map[string]lattice.Function{"from-uniform": spread.Function, "from-point-mass": point} {
		for _, step := range p.Steps {
			z, err := lattice.Combine(start, q, func(p, q float64) float64 { return p - float64(2*step*(p-q)) })
			if err != nil {
				return err
			}
			pair, err := projectBothWays(ctx, z, k)
			if err != nil {
				return err
			}
			t.Record(method, "greedy-optimal", step, numeric.Indicator(reachesOptimum(pair.greedyDistance, pair.exactDistance)))
			t.Record(method, "support-kept", step, numeric.Indicator(slices.Equal(pair.greedy.Support(), support)))
		}
	}
	return nil
}

// cost counts the supports that each solver examines to project one target.
func (p hardnessParams) cost(ctx context.Context, t *harness.Trial) error {
	data, restarts := t.Rand("cost"), t.Rand("search")
	for _, n := range p.CostCoordinates {
		l, err := binaryLattice(n)
		if err != nil {
			return err
		}
		q, err := scatteredTarget(l, p.TargetCells, p.CostSize, data)
		if err != nil {
			return err
		}
		problem := lattice.Problem{Lattice: l, Loss: lattice.L2(q), Size: p.CostSize}
		exact, exactErr := lattice.Exact(ctx, problem)
		greedy, greedyErr := lattice.Greedy(ctx, problem, nil)
		search, searchErr := lattice.Search(ctx, problem, p.Restarts, restarts)
		if err := cmp.Or(exactErr, greedyErr, searchErr); err != nil {
			return err
		}
		for method, r := range map[string]lattice.Result{"exact": exact, "greedy": greedy, "search": search} {
			t.Record(method, "supports", float64(n), float64(r.Supports))
			if method != "exact" {
				t.Record(method, "optimal", float64(n), numeric.Indicator(reachesOptimum(r.Loss, exact.Loss)))
			}
		}
		t.Record("n-times-k", "supports", float64(n), float64(n*p.CostSize))
	}
	return nil
}
