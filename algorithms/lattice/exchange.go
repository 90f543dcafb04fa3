package lattice

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/indices"
)

// Search is a local search for problems too large for [Exact]. It starts from the
// support that [Greedy] gives with nil ties, so unless interrupted it is never
// worse, and swaps one coordinate for another until no swap lowers the loss. It
// does the same from each restart, and returns the first of the best supports.
//
// A restart fixes some coordinates and selects the rest greedily, with ties drawn
// from rng, which may be nil if there are no restarts. Under [L2] and [KL], every
// other restart fixes the non-zero coordinates of the target's next highest listed
// cell; the others fix a random set. The trace has the least loss after Greedy and
// after the swaps from each start. Functionals are treated as in [Greedy].
func Search(ctx context.Context, p Problem, restarts int, rng *rand.Rand) (Result, error) {
	if restarts < 0 {
		return Result{}, fmt.Errorf("the number of restarts is %d, but cannot be negative", restarts)
	}
	if restarts > 0 && rng == nil {
		return Result{}, errors.New("restarts need a random generator")
	}
	return p.selectSupport(ctx, solver.Converged, func(ctx context.Context, s search, l Lattice, k int) ([]float64, error) {
		return selectByExchange(ctx, s, l, k, restarts, rng)
	})
}

func selectByExchange(ctx context.Context, s search, l Lattice, k, restarts int, rng *rand.Rand) ([]float64, error) {
	order, peaks := indices.UpTo(len(l.levels)), s.peaks(restarts-restarts/2)
	var best, fixed []int
	var trace []float64
	for start := 0; start == 0 || start <= restarts && !ended(ctx); start++ {
		if start > 0 {
			order = rng.Perm(len(order))
			fixed = order[:rng.IntN(k+1)]
			if start%2 == 1 && len(peaks) > 0 {
				fixed, peaks = peaks[0], peaks[1:]
			}
		}
		moveTo(s, fixed)
		support, scores, err := extendGreedily(ctx, s, slices.Clone(fixed), without(order, fixed), k)
		if err != nil {
			return nil, err
		}
		score := scores[len(scores)-1]
		if start == 0 {
			best, trace = slices.Clone(support), []float64{score}
		}
		if score, err = exchange(ctx, s, support, score, without(order, support)); err != nil {
			return nil, err
		}
		least := trace[len(trace)-1]
		if improves(score, least) {
			best, least = support, score
		}
		trace = append(trace, least)
	}
	moveTo(s, best)
	return trace, nil
}

// exchange visits the places of the support in turn and gives each the best
// outside coordinate, if that lowers the score, until no place changes. It swaps
// in place and returns the final score.
func exchange(ctx context.Context, s search, support []int, score float64, outside []int) (float64, error) {
	if len(outside) == 0 {
		return score, nil
	}
	for at, settled := 0, 0; settled < len(support) && !ended(ctx); at = (at + 1) % len(support) {
		moveTo(s, slices.Concat(support[:at], support[at+1:]))
		entering, swapped, err := bestAddition(s, outside)
		if err != nil {
			return 0, err
		}
		settled++
		if improves(swapped, score) {
			support[at], outside[entering] = outside[entering], support[at]
			score, settled = swapped, 1
		}
	}
	return score, nil
}

func without(coordinates, taken []int) []int {
	return slices.DeleteFunc(slices.Clone(coordinates), func(i int) bool { return slices.Contains(taken, i) })
}

// peaks leaves out cells with fewer than two non-zeros, which one greedy step sees.
func (s *sweep) peaks(count int) [][]int {
	var peaks [][]int
	for _, cell := range s.cells {
		if len(peaks) == count {
			break
		}
		peak := make([]int, cell.key.nonZeros())
		for at := range peak {
			peak[at] = cell.key.coordinate(at)
		}
		if len(peak) > 1 && !slices.ContainsFunc(peaks, func(other []int) bool { return slices.Equal(other, peak) }) {
			peaks = append(peaks, peak)
		}
	}
	return peaks
}
