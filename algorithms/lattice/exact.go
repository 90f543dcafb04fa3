package lattice

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pith/pith/algorithms/solver"
)

// maxSupports admits every size on up to 24 coordinates.
const maxSupports = 3e6

// Exact returns the optimum over all supports, and refuses a problem with more
// than three million of them. Of equal supports it takes the first in dictionary
// order. The trace has the loss after each improvement. Functionals are treated
// as in [Greedy].
func Exact(ctx context.Context, p Problem) (Result, error) {
	return p.selectSupport(ctx, solver.Converged, selectExactly)
}

// ProjectExact returns the k-sparse distribution nearest to z in l2, with the
// limit and the ties of [Exact]. The values of z may have any sign.
func ProjectExact(ctx context.Context, z Function, k int) (Distribution, error) {
	p, err := new(l2Search).project(ctx, z, k, selectExactly)
	if ctx.Err() != nil {
		return Distribution{}, ctx.Err()
	}
	return p, err
}

// selectExactly scores every support that its lower bound does not rule out.
func selectExactly(ctx context.Context, s search, l Lattice, k int) ([]float64, error) {
	n := len(l.levels)
	count := combin.GeneralizedBinomial(float64(n), float64(k))
	if count > maxSupports {
		return nil, fmt.Errorf("there are %.3g supports of %d in %d coordinates, but an exact search takes at most %.0f", count, k, n, maxSupports)
	}
	bound := lowerBound(s, n, count)
	var best []int
	var scores []float64
	support := make([]int, k)
	for all := combin.NewCombinationGenerator(n, k); all.Next(); {
		all.Combination(support)
		if scores != nil && ended(ctx) {
			break
		}
		if scores != nil && bound != nil && bound(support) >= scores[len(scores)-1] {
			s.counter().supports++
			continue
		}
		moveTo(s, support)
		score, err := s.score(none)
		if err != nil {
			return nil, err
		}
		if scores == nil || improves(score, scores[len(scores)-1]) {
			best, scores = slices.Clone(support), append(scores, score)
		}
	}
	moveTo(s, best)
	return scores, nil
}
