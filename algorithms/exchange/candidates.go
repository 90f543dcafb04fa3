package exchange

import (
	"context"
	"math"

	"github.com/pith/pith/algorithms/internal/top"
)

const (
	// A pool of this many rows of a few hundred numbers stays in the cache.
	minPool = 500
	// The rest of a pool is random, since the top scorers resemble each other.
	topShare = 0.7
	// Each group's best are taken this many deep.
	allowedDepth = 2
	// A pool has a few candidates for each slot, and some even where memory is short.
	candidatesPerSlot, tightestPool = 3, minPool / 8
	// The top scorers and the random points each get at least one part in this many.
	poolParts = 4
)

func (s *search) poolSize() int {
	wanted := max(minPool, candidatesPerSlot*s.slots())
	return max(tightestPool, min(wanted, s.shape.room))
}

// poolsAll reports whether the points outside a support are too few to be worth screening.
func (s *search) poolsAll(support int) bool {
	return len(s.scores)-support <= max(s.poolSize(), min(2*s.poolSize(), s.shape.room))
}

// candidates returns points outside the support: all of them if they are few, or
// else the most promising, overall and among allowed sets, and some at random.
func (s *search) candidates(ctx context.Context, unscreened bool) []int {
	const taken = -math.MaxFloat64
	n, wanted := len(s.scores), s.poolSize()
	all := s.poolsAll(len(s.round.points))
	scored := !unscreened || s.shape.lengths != nil
	switch {
	case all || !scored:
		clear(s.scores)
	case unscreened:
		// The top of these scores is a sample by squared length, which spans the rows' main directions.
		for i, length := range s.shape.lengths {
			s.scores[i] = length * length / (1 - float64(s.rng.Float64()))
		}
	default:
		s.space.screen(ctx, s.scores, s.round.rule.Floor, s.round.anchorOf, s.rng)
	}
	for _, point := range s.round.points {
		s.scores[point] = taken
	}
	if all {
		return top.Above(s.scores, n, taken)
	}
	var chosen []int
	take := func(points ...int) {
		for _, point := range points {
			if s.scores[point] != taken {
				chosen, s.scores[point] = append(chosen, point), taken
			}
		}
	}
	quotas, isPartition := s.constraint.Quotas()
	sizeOnly := isPartition && len(quotas) <= 1
	if !unscreened && !sizeOnly && s.constraint.Rank() <= wanted {
		for range allowedDepth {
			// A score that is not finite only leaves these candidates out.
			allowed, _ := s.constraint.Best(s.scores)
			take(allowed...)
		}
	}
	if scored {
		count := max(wanted/poolParts, int(topShare*float64(wanted))-len(chosen))
		take(top.Above(s.scores, count, taken)...)
	}
	target := min(n-len(s.round.points), max(wanted, len(chosen)+wanted/poolParts))
	for len(chosen) < target {
		take(s.rng.IntN(n))
	}
	return chosen
}
