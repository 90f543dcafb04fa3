package exchange

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

const (
	// A floor is raised to its height in this many stages, each by this factor
	// and of at most this many rounds.
	floorStages, floorRise, stageRounds = 6, 2.5, 4
	// A weight below this share of its total is rounding error.
	negligibleShare = 1e-12
	// tieBreak scales random scores so that they only order the points without weight.
	tieBreak = 1e-9
	// A support of at most this many points, or one under a floor, loses up to as many at random.
	fewPoints = 8
	// A larger one loses a tenth to a third: enough to leave a local optimum, and keep most of it.
	minDropped, droppedRange = 0.1, 0.23
	// costBlur is the deviation of the noise on log costs, so that no two descents start alike.
	costBlur = 0.5
)

// begin returns feasible weights. Under a floor it first finds good points
// without one, and then raises the floor by stages.
func (s *search) begin(ctx context.Context, start sparse.Weights) sparse.Weights {
	if len(start.Points) > 0 || s.round.rule.IsZero() {
		w := s.project(start, nil)
		// A total that is short by its last bit must not draw in other points, or that bit would steer the search.
		for i, point := range w.Points {
			if s.round.rule.Floor == 0 && len(s.round.rule.Totals) > 0 && w.Values[i] < negligibleShare*s.round.rule.Totals[s.round.rule.Group(point)] {
				w.Values[i] = 0
			}
		}
		return w.Compact()
	}
	if len(s.round.rule.Totals) > 0 {
		// The projection of widely spaced scores puts each total on one point.
		spacing := 2 * slices.Max(s.round.rule.Totals)
		for i, place := range s.rng.Perm(len(s.scores)) {
			s.scores[i] = float64(place) * spacing
		}
		start, s.err = s.constraint.Project(s.scores)
		if s.round.rule.Floor == 0 || s.err != nil {
			return start
		}
	}
	s.round.rule.Floor = 0
	s.settle(ctx, start)
	// The projection chooses the points, and leaves their weights before it in the scores.
	s.best = s.project(s.best, nil)
	for i, point := range s.best.Points {
		s.best.Values[i] = s.scores[point]
	}
	// Swaps that keep all weights above a floor are rare while many are far below it.
	for floor, stage := s.constraint.Rule().Floor, floorStages; stage > 0 && s.err == nil; stage-- {
		s.round.rule.Floor = floor * portable.Pow(floorRise, -float64(stage))
		s.round.rule.Enforce(s.best)
		s.settle(ctx, s.best)
	}
	s.round.rule = s.constraint.Rule()
	return s.project(s.best, nil)
}

// settle runs a few rounds from weights that obey the rule in force, and leaves the best in s.best.
func (s *search) settle(ctx context.Context, from sparse.Weights) {
	s.best, s.bestLoss = from, s.space.loss(from)
	for rounds, more := 0, true; rounds < stageRounds && more && ctx.Err() == nil; rounds++ {
		_, more = s.runRound(ctx, plan{from: s.best, unscreened: rounds == 0 && s.round.rule.Floor == 0})
	}
}

// project returns feasible weights near w that avoid the dropped points. Where
// the rule needs other points, they are drawn at random.
func (s *search) project(w sparse.Weights, dropped []int) sparse.Weights {
	clear(s.scores)
	scale := slices.Max(slices.Concat([]float64{s.round.rule.Floor}, s.round.rule.Totals, w.Values))
	needsOthers := s.round.rule.Floor > 0 || len(dropped) > 0 && !s.round.rule.IsZero()
	if needsOthers {
		longest := slices.Max(append([]float64{0}, s.shape.lengths...))
		preferShort := longest > 0 && !s.poolsAll(0)
		for i := range s.scores {
			s.scores[i] = -tieBreak * scale * s.rng.Float64()
			if preferShort {
				s.scores[i] *= s.shape.lengths[i] / longest
			}
		}
	}
	for i, point := range w.Points {
		s.scores[point] = w.Values[i]
	}
	for _, point := range dropped {
		s.scores[point] = -scale
	}
	projected, err := s.constraint.Project(s.scores)
	s.err = cmp.Or(s.err, err)
	return projected
}

// perturb plans the start of a later descent.
func (s *search) perturb(ctx context.Context, descents int) plan {
	count := len(s.best.Points)
	if count == 0 {
		return plan{}
	}
	if s.round.rule.Floor > 0 && descents == 1 {
		return plan{from: s.project(sparse.Weights{}, nil), careful: true}
	}
	if s.round.rule.Floor > 0 || count <= fewPoints {
		var dropped []int
		for _, i := range s.rng.Perm(count)[:1+s.rng.IntN(min(count, fewPoints))] {
			dropped = append(dropped, s.best.Points[i])
		}
		return plan{from: s.project(s.best, dropped), tabu: dropped}
	}
	if descents == 1 && !s.poolsAll(count) {
		return plan{from: s.eliminate(ctx, count).from, careful: true}
	}
	share := minDropped + float64(droppedRange*s.rng.Float64())
	return s.eliminate(ctx, int(math.Ceil(share*float64(count))))
}

// eliminate is backward elimination from the best weights: count times, it drops
// the point whose blurred cost w²/H is least.
func (s *search) eliminate(ctx context.Context, count int) plan {
	r, t := &s.round, &s.round.tableau
	p := plan{from: s.best, careful: true}
	r.factor(ctx, s.best)
	if !r.load(ctx, nil, len(t.occupant)) {
		return p
	}
	for range count {
		cheapest, least := none, math.Inf(1)
		for slot, j := range t.occupant {
			if j == none || r.isLastFree(slot) {
				continue
			}
			cost := t.weight[slot] * t.weight[slot] / t.inverseDiagonal[slot]
			cost *= portable.Exp(costBlur * portable.Normal(s.rng))
			if cost < least {
				cheapest, least = slot, cost
			}
		}
		if cheapest == none || ctx.Err() != nil {
			break
		}
		p.tabu = append(p.tabu, r.pointIn(cheapest))
		r.leave(cheapest, 0)
		r.restoreFeasibility()
	}
	p.from = r.weights(s.best)
	return p
}
