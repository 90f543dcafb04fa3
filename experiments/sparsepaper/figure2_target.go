package sparsepaper

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/pith/pith/algorithms/lattice"
)

// sparseLoss is what sets the two sparse-distribution experiments apart.
type sparseLoss struct {
	name string
	// figure is the number of the paper's figure.
	figure     string
	functional func(q lattice.Function) lattice.Functional
	// term, summed over the cells where p > 0, is the loss up to a constant. It
	// scores results without the solvers' own arithmetic.
	term func(p, q float64) float64
}

// sparseTarget is one trial's problem and the means to score an answer to it.
type sparseTarget struct {
	problem lattice.Problem
	term    func(p, q float64) float64
	levels  int64
	// q is floor + peaks[i] at the cell whose digits spell i.
	peaks   map[int64]float64
	floor   float64
	optimum float64
}

// newSparseTarget mixes a uniform distribution with one that has uniform random
// weights on distinct random cells.
func newSparseTarget(ctx context.Context, loss sparseLoss, p sparseParams, rng *rand.Rand) (*sparseTarget, error) {
	t := &sparseTarget{term: loss.term, levels: int64(p.Levels), peaks: map[int64]float64{}}
	count := int64(1)
	for range p.Coordinates {
		count *= t.levels
	}
	var drawn []int64
	total := 0.0
	for len(drawn) < p.Cells {
		if index := rng.Int64N(count); t.peaks[index] == 0 {
			drawn, t.peaks[index] = append(drawn, index), 1-rng.Float64()
			total += t.peaks[index]
		}
	}
	t.floor = p.UniformShare / float64(count)
	entries := make([]lattice.Entry, len(drawn))
	for e, index := range drawn {
		t.peaks[index] *= (1 - p.UniformShare) / total
		entries[e] = lattice.Entry{Cell: make([]int, p.Coordinates), Value: t.floor + t.peaks[index]}
		for i := p.Coordinates - 1; i >= 0; i-- {
			entries[e].Cell[i], index = int(index%t.levels), index/t.levels
		}
	}

	l, err := lattice.New(slices.Repeat([]int{p.Levels}, p.Coordinates)...)
	if err != nil {
		return nil, err
	}
	q, err := l.Function(entries, t.floor)
	if err != nil {
		return nil, err
	}
	t.problem = lattice.Problem{Lattice: l, Loss: loss.functional(q), Size: p.Size}
	best, err := lattice.Exact(ctx, t.problem)
	if err != nil {
		return nil, err
	}
	t.optimum = t.score(best.Distribution)
	return t, nil
}

func (t *sparseTarget) score(p lattice.Distribution) float64 {
	sum := 0.0
	for cell, probability := range p.Cells() {
		index := int64(0)
		for _, level := range cell {
			index = index*t.levels + int64(level)
		}
		if probability > 0 {
			sum += t.term(probability, t.floor+t.peaks[index])
		}
	}
	return sum
}

// gap returns F[p] − F*, or zero if that is rounding error, as it is on another
// optimal support.
func (t *sparseTarget) gap(p lattice.Distribution) float64 {
	gap := t.score(p) - t.optimum
	if math.Abs(gap) <= 1e-12*math.Abs(t.optimum) {
		return 0
	}
	return gap
}

// sparseHistory remembers which distribution a method would have returned had it
// stopped at any iteration.
type sparseHistory struct {
	next       int
	minLoss    float64
	iterations []int
	best       []lattice.Distribution
}

func sparseConstant(p lattice.Distribution) sparseHistory {
	var h sparseHistory
	h.observe(p, 0)
	return h
}

func (h *sparseHistory) observe(p lattice.Distribution, loss float64) {
	if len(h.best) == 0 || loss < h.minLoss {
		h.minLoss, h.iterations, h.best = loss, append(h.iterations, h.next), append(h.best, p)
	}
	h.next++
}

// bestAt returns the best up to an iteration, or the first if there was none yet.
func (h *sparseHistory) bestAt(iteration int) lattice.Distribution {
	return h.best[max(sort.SearchInts(h.iterations, iteration+1)-1, 0)]
}
