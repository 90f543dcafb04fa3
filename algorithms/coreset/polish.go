package coreset

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/exchange"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

const (
	// A stratum with this many places or fewer is scarce.
	fewPlaces = 8
	// The scarce strata share this many restarts, and this many candidates.
	polishRounds, polishCandidates = 300, 1600
	// A small coreset gets at most this many restarts for each of its rows, so that it stays quick.
	restartsEach = 1
	// A polish is judged around the last weights, so a large gain may leave more for another.
	mostPolishes = 3
)

// polish chooses the rows of each scarce stratum again, and returns the better state.
// Where a few rows alone inform a parameter, their choice limits the fit, and
// single swaps get stuck. Restarts are cheap on the tableau's held block, which is
// the kernel once the other strata's weights have made up for what they can.
func (s *search) polish(at *state) (*state, error) {
	counts, scarce := make([]int, len(s.strata)), 0
	for g, stratum := range s.strata {
		if stratum.places <= fewPlaces && stratum.places < stratum.rows {
			counts[g] = 1
			scarce++
		}
	}
	// With so many, each has too few candidates for restarts to help.
	if scarce == 0 || scarce > polishCandidates/candidatesEach {
		return at, nil
	}
	for g := range counts {
		counts[g] *= polishCandidates / scarce
	}
	var places []int
	for i, e := range at.entries {
		if counts[e.stratum] > 0 || s.rng.IntN(s.size) < s.moving() {
			places = append(places, i)
		}
	}
	r := s.newRound(at, places, s.poolSample(at, counts))
	for g, count := range counts {
		if count == 0 {
			continue
		}
		settings := solver.Settings{Iterations: max(3, min(polishRounds, restartsEach*s.size)/scarce), Seed: s.rng.Uint64()}
		if err := r.refill(s.ctx, g, s.strata[g], at.loss(), settings); err != nil {
			return nil, err
		}
	}
	r.settle()
	polished := s.evaluate(r.outcome(at))
	if polished.loss() < at.loss() && s.keepsLevels(s.countLevels(polished.weights().Points)) {
		return polished, nil
	}
	return at, nil
}

// poolSample draws counts[g] candidates of each stratum g at random. A scarce
// stratum's rows are all replaced, so the present residual says little of them.
func (s *search) poolSample(at *state, counts []int) (candidates []entry) {
	for g, count := range counts {
		first, last := s.pool.starts[g], s.pool.starts[g+1]
		if count == 0 {
			continue
		}
		for _, i := range s.rng.Perm(last - first)[:min(count, last-first)] {
			row := s.pool.rows[first+i]
			if !slices.ContainsFunc(at.entries, func(e entry) bool { return e.row == row }) {
				candidates = append(candidates, s.candidate(first+i))
			}
		}
	}
	return candidates
}

// refill finds the best of stratum g's entries for its places. Loss is that at the round's start.
func (r *round) refill(ctx context.Context, g int, s stratum, loss float64, settings solver.Settings) error {
	t := r.table
	var own, places []int
	var start sparse.Weights
	floor := s.even()
	for i, e := range r.entries {
		if e.stratum != g {
			continue
		}
		if e.place >= 0 {
			start.Points, start.Values = append(start.Points, len(own)), append(start.Values, max(t.weights[i], e.floor))
			places = append(places, e.place)
			t.hold(i, 0)
		}
		own, floor = append(own, i), min(floor, e.floor)
	}
	t.flush()
	limit, err := constraint.Uniform(len(own), s.places)
	if err == nil {
		limit, err = limit.With(constraint.WeightRule{Floor: floor, Totals: []float64{s.total}})
	}
	if err != nil {
		return err
	}
	products := make([]float64, len(own))
	for i, j := range own {
		products[i] = t.correlations[j]
	}
	found, err := exchange.SolveKernel(ctx, exchange.KernelProblem{
		Entries: func(dst *mat.Dense, rows, cols []int) {
			for i, row := range rows {
				from, to := t.base.Row(own[row]), dst.RawRowView(i)
				for j, col := range cols {
					to[j] = from[own[col]]
				}
			}
		},
		Products: products, TargetSquare: max(loss-t.gain, loss), Constraint: limit, Start: start,
	}, settings)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	floors := 0.0
	for _, i := range found.Weights.Points {
		floors += r.entries[own[i]].floor
	}
	if len(found.Weights.Points) != s.places || floors > s.total {
		found.Weights = start
	}
	for _, i := range own {
		r.entries[i].place = -1
	}
	for n, i := range found.Weights.Points {
		j := own[i]
		r.entries[j].place, r.members[g][n] = places[n], j
		t.release(j, t.column(j))
	}
	return nil
}
