package coreset

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/internal/top"
	"github.com/pith/pith/algorithms/sparse"
)

// sample returns the counts[g] rows of each stratum g that have the largest keys.
func (p *plan) sample(counts []int, key func(row int) float64) [][]int {
	selectors := make([]top.Selector, len(counts))
	for g, count := range counts {
		selectors[g] = top.NewSelector(count, math.Inf(-1))
	}
	for row := range p.rows {
		if g := p.stratum(row); g >= 0 {
			selectors[g].Offer(row, key(row))
		}
	}
	return chosenRows(selectors)
}

func chosenRows(selectors []top.Selector) [][]int {
	samples := make([][]int, len(selectors))
	for g := range samples {
		samples[g] = selectors[g].AppendTo(nil)
		slices.Sort(samples[g])
	}
	return samples
}

func (p *plan) stratifiedSample(rng *rand.Rand) sparse.Weights {
	var rows []int
	var weights []float64
	for g, own := range p.drawByWeight(rng) {
		rows = append(rows, own...)
		if s := p.strata[g]; s.slots < s.rows {
			weights = append(weights, slices.Repeat([]float64{s.even()}, s.slots)...)
		} else {
			weights = append(weights, p.weightsOf(own)...)
		}
	}
	return sparse.FromPairs(rows, weights)
}

// drawByWeight fills each stratum's slots with the rows of the largest keys weight/E, for
// exponential E. It draws only the keys that pass the bar of those so far: the weight
// between two of them is exponential too (Efraimidis and Spirakis, 2006).
func (p *plan) drawByWeight(rng *rand.Rand) [][]int {
	selectors, skipped := make([]top.Selector, len(p.strata)), make([]float64, len(p.strata))
	for g, s := range p.strata {
		selectors[g] = top.NewSelector(s.slots, 0)
	}
	for row := range p.rows {
		g, weight := p.stratum(row), p.weight(row)
		if g < 0 {
			continue
		}
		if skipped[g] -= weight; skipped[g] < 0 {
			passing := -math.Log1p((1 - rng.Float64()) * math.Expm1(-weight/selectors[g].Bar()))
			selectors[g].Offer(row, max(weight/passing, math.SmallestNonzeroFloat64))
			skipped[g] = selectors[g].Bar() * rng.ExpFloat64()
		}
	}
	return chosenRows(selectors)
}
