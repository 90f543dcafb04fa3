package exchange

import (
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
)

// heldShortlist is longer than shortlist, since it is the only list that is tried.
const heldShortlist = 4 * shortlist

// In a large pool each try is a slow pass. So the search gives up after this many
// failures in a row, and a round makes about one try for each slot.
const heldPatience = 48

// replaceHeld tries the points held at the floor in turn, until one is worth
// replacing. The new point may take the given empty slot.
func (r *round) replaceHeld(slot int) bool {
	failures := 0
	for range r.roles {
		r.scratch.turn = (r.scratch.turn + 1) % len(r.roles)
		out := r.scratch.turn
		if r.roles[out] != held {
			continue
		}
		if r.tableau.forecasts && (failures == heldPatience || r.scratch.trials > len(r.tableau.occupant)) {
			return false
		}
		failures++
		r.scratch.trials++
		if m := r.bestReplacement(out); m.in != none {
			r.replace(out, m, slot)
			return true
		}
	}
	return false
}

// bestReplacement returns the best move into the place of the held candidate out,
// whose column of E and row of T it leaves in the scratch.
func (r *round) bestReplacement(out int) move {
	t, pool, s, floor := &r.tableau, &r.tableau.pool, &r.scratch, r.rule.Floor
	t.column(s.column, out)
	cost := -gain(-floor, pool.correlation[out], pool.pivot[out])
	// ideal returns the best weight of j once out has left, and its correlation then.
	ideal := func(j int) (step, c float64) {
		c = pool.correlation[j] + float64(floor*s.column[j])
		if pool.independent(j) {
			return max(floor, c/pool.pivot[j]), c
		}
		return floor, c
	}
	best := move{in: none, gain: minGain * t.loss}
	for j, role := range r.roles {
		step, c := ideal(j)
		s.promise[j] = gain(step, c, pool.pivot[j]) - cost
		promising := role == idle && s.promise[j] > best.gain
		if !promising || !r.support.allows(r.points[out], r.points[j]) {
			s.promise[j] = 0
		}
	}
	t.row(s.leaving, out)
	copy(s.shifted, t.weight)
	simd.Axpy(s.shifted, floor, s.leaving)
	s.order = top.AppendDescending(s.order[:0], s.promise, heldShortlist, best.gain)
	for _, j := range s.order {
		if s.promise[j] <= best.gain {
			break
		}
		t.row(s.entering, j)
		step, c := ideal(j)
		step, ok := r.feasibleStep(step, s.shifted, s.entering, none)
		// A dependent point cannot be free, but can be held.
		if ok && (step == floor || pool.independent(j)) {
			best.consider(move{j, none, step, gain(step, c, pool.pivot[j]) - cost})
		}
	}
	return best
}

// replace makes the move that bestReplacement has just found.
func (r *round) replace(out int, m move, slot int) {
	t, s, floor := &r.tableau, &r.scratch, r.rule.Floor
	t.shift(out, -floor, s.column, s.leaving)
	r.roles[out] = idle
	r.support.remove(r.points[out])
	t.row(s.entering, m.in)
	copy(r.feasible, t.weight)
	simd.Axpy(r.feasible, -m.step, s.entering)
	if m.step > floor {
		r.enter(m.in, slot, m.step)
	} else {
		t.column(s.column, m.in)
		t.shift(m.in, floor, s.column, s.entering)
		r.roles[m.in] = held
		r.support.add(r.points[m.in])
	}
	r.restoreFeasibility()
}
