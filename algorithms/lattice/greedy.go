package lattice

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/indices"
)

// Greedy is forward selection: it adds, Size times, the coordinate that allows
// the least loss. Ties go by one permutation drawn from ties or, if that is nil,
// to the lowest coordinate. The trace has the loss after 0, 1, 2 … selections.
//
// [L2] and [KL] are minimised on a support in closed form. Any other functional
// takes a convex solve, and must be finite at the uniform distribution on every
// support; the status is [solver.IterationLimit] if such a solve did not converge.
func Greedy(ctx context.Context, p Problem, ties *rand.Rand) (Result, error) {
	return p.selectSupport(ctx, solver.SizeReached, greedily(ties))
}

// ProjectGreedy returns a k-sparse distribution near z in l2, by the selection
// of [Greedy]. The values of z may have any sign.
func ProjectGreedy(z Function, k int, ties *rand.Rand) (Distribution, error) {
	return new(l2Search).project(context.Background(), z, k, greedily(ties))
}

func greedily(ties *rand.Rand) selection {
	return func(ctx context.Context, s search, l Lattice, k int) ([]float64, error) {
		candidates := indices.UpTo(len(l.levels))
		if ties != nil {
			candidates = ties.Perm(len(candidates))
		}
		_, scores, err := extendGreedily(ctx, s, nil, candidates, k)
		return scores, err
	}
}

// extendGreedily grows the support that the search holds to k coordinates, and
// returns it with the score before and after each selection. It uses up candidates.
func extendGreedily(ctx context.Context, s search, support, candidates []int, k int) ([]int, []float64, error) {
	first, err := s.score(none)
	if err != nil {
		return nil, nil, err
	}
	scores := append(make([]float64, 0, k+1), first)
	support = slices.Grow(support, k)
	for len(support) < k && !ended(ctx) {
		best, least, err := bestAddition(s, candidates)
		if err != nil {
			return nil, nil, err
		}
		s.add(candidates[best])
		support, scores = append(support, candidates[best]), append(scores, least)
		candidates = slices.Delete(candidates, best, best+1)
	}
	return support, scores, nil
}

// bestAddition returns the place of the first candidate with the least score.
func bestAddition(s search, candidates []int) (best int, least float64, err error) {
	for at, i := range candidates {
		score, err := s.score(i)
		if err != nil {
			return 0, 0, err
		}
		if at == 0 || improves(score, least) {
			best, least = at, score
		}
	}
	return best, least, nil
}
