package exchange

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
)

const (
	// shortlist is how many candidates, in order of promise, are evaluated for one move.
	// While none of them helps, the list grows by a factor.
	shortlist, shortlistGrowth = 16, 3
	// A move must gain this share of the loss.
	minGain = 1e-9
	// floorSlack forgives rounding where weights are pinned to the floor by a total.
	floorSlack = 1e-12
)

// move gives candidate in the weight step, on top of any that it has, and takes
// all weight from the point in slot out, if there is one. With the other free
// weights following, that is feasible and lowers the loss by gain.
type move struct {
	in, out    int
	step, gain float64
}

// consider replaces m by another move, if that gains more.
func (m *move) consider(other move) {
	if other.gain > m.gain {
		*m = other
	}
}

// scratch keeps allocation out of the moves.
type scratch struct {
	// Over the pool: a bound on each candidate's gain, and a column of E.
	promise, column []float64
	// Over the slots: the rows of the entering and the leaving point, and the weights once that has left.
	entering, leaving, shifted []float64
	order                      []int
	// turn is the pool index from which to seek the next held point to replace.
	turn int
	// trials counts the held points that the round has tried to replace.
	trials int
}

func (s *scratch) resize(size, slots int) {
	s.promise, s.column = resized(s.promise, size), resized(s.column, size)
	s.entering, s.leaving, s.shifted = resized(s.entering, slots), resized(s.leaving, slots), resized(s.shifted, slots)
	s.turn, s.trials = 0, 0
}

// improve makes one move, and reports whether there was one to make.
func (r *round) improve() bool {
	slot := slices.Index(r.tableau.occupant, none)
	if slot < 0 {
		return false
	}
	if m := r.nextMove(); m.in != none {
		r.apply(m, slot)
		return true
	}
	return r.rule.Floor > 0 && r.replaceHeld(slot)
}

// nextMove returns the best move, or a nearly as good one whose column is at hand.
func (r *round) nextMove() move {
	t := &r.tableau
	if t.forecasts {
		best := move{in: none, gain: max(minGain*t.loss, forecastShare*t.forecast.gain)}
		for _, j := range t.forecast.candidates {
			if j != none && r.promise(j) > best.gain {
				r.evaluate(j, &best)
			}
		}
		if best.in != none {
			return best
		}
	}
	best := r.bestMove()
	t.forecast.gain = best.gain
	return best
}

// promise returns c²/d for a candidate that may enter, and otherwise at most zero.
func (r *round) promise(j int) float64 {
	pool := &r.tableau.pool
	if r.roles[j] == free || r.roles[j] == tabu || !pool.independent(j) {
		return 0
	}
	return pool.correlation[j] * math.Abs(pool.correlation[j]) / pool.pivot[j]
}

// bestMove evaluates candidates by falling c²/d, the gain of adding one with no
// limits, which bounds the gain of any move that it joins.
func (r *round) bestMove() move {
	best := move{in: none, gain: minGain * r.tableau.loss}
	pool, size := &r.tableau.pool, r.tableau.size()
	// Equal lengths spare the loop its bounds checks.
	roles, pivot, noise, promise := r.roles[:size], pool.pivot[:size], pool.noise[:size], r.scratch.promise[:size]
	for j, c := range pool.correlation {
		promise[j] = c * math.Abs(c) / pivot[j]
		if roles[j] == free || roles[j] == tabu || !(pivot[j] > noise[j]) {
			promise[j] = 0
		}
	}
	for count := shortlist; best.in == none; count *= shortlistGrowth {
		r.scratch.order = top.AppendDescending(r.scratch.order[:0], promise, count, best.gain)
		for _, j := range r.scratch.order {
			if promise[j] > best.gain {
				r.evaluate(j, &best)
			}
			promise[j] = 0
		}
		if len(r.scratch.order) < count {
			break
		}
	}
	return best
}

// evaluate replaces best by a move that brings in candidate j, if that gains more.
func (r *round) evaluate(j int, best *move) {
	t, row := &r.tableau, r.scratch.entering
	c, d := t.pool.correlation[j], t.pool.pivot[j]
	t.row(row, j)
	// The ratio test: the step stops where the first free weight reaches the floor.
	step, blocker := c/d, none
	for slot, rate := range row {
		if room := t.weight[slot] - r.rule.Floor; rate*step > room && rate > 0 {
			step, blocker = max(0, room/rate), slot
		}
	}
	if r.roles[j] == held || r.support.allows(none, r.points[j]) {
		best.consider(move{j, none, step, gain(step, c, d)})
		return
	}
	addGain := float64(c * (c / d))
	outs, costs := r.cheapestToDrop(j, addGain-best.gain)
	for i, out := range outs {
		if out != none && addGain-costs[i] > best.gain {
			r.evaluateSwap(j, out, best)
		}
	}
	// If the cheapest swaps were infeasible, the point that blocks the step is next.
	infeasible := outs[0] != none && best.in != j
	untried := blocker != none && !slices.Contains(outs[:], blocker)
	if infeasible && untried && r.maySwap(blocker, j) {
		r.evaluateSwap(j, blocker, best)
	}
}

// maySwap reports whether the constraint lets candidate j replace a slot's point.
func (r *round) maySwap(slot, j int) bool {
	return r.tableau.occupant[slot] != none && r.support.allows(r.pointIn(slot), r.points[j])
}

// cheapestToDrop returns the two slots whose points cost least to drop once the
// entering candidate j is in, or none where they cost the limit. The cost is w²/H,
// as in backward elimination, and ignores the floor.
func (r *round) cheapestToDrop(j int, limit float64) (outs [2]int, costs [2]float64) {
	t, row := &r.tableau, r.scratch.entering
	step, inverse := t.pool.correlation[j]/t.pool.pivot[j], 1/t.pool.pivot[j]
	outs, costs = [2]int{none, none}, [2]float64{limit, limit}
	weight, diagonal := t.weight[:len(row)], t.inverseDiagonal[:len(row)]
	for slot, rate := range row {
		w, h := weight[slot]-float64(step*rate), diagonal[slot]+float64(rate*rate*inverse)
		if w*w >= costs[1]*h || !r.maySwap(slot, j) {
			continue
		}
		outs[1], costs[1] = slot, w*w/h
		if costs[1] < costs[0] {
			outs[0], outs[1] = outs[1], outs[0]
			costs[0], costs[1] = costs[1], costs[0]
		}
	}
	return outs, costs
}

// evaluateSwap finds the best feasible step for the entering candidate j in place
// of a slot's point, of weight w. The swap gains step·(2c − step·d) − (w − step·T)²/H.
func (r *round) evaluateSwap(j, out int, best *move) {
	t := &r.tableau
	c, d, w := t.pool.correlation[j], t.pool.pivot[j], t.weight[out]
	start, slope := r.weightPath(out)
	if r.isLastFree(out) {
		// Only a point of the same total can take over, and it must take the whole weight.
		sameTotal := r.rule.Group(r.points[j]) == r.rule.Group(r.pointIn(out))
		step, ok := r.feasibleStep(w, start, slope, out)
		if sameTotal && ok && step == w {
			best.consider(move{j, out, w, gain(w, c, d)})
		}
		return
	}
	h, rate := t.inverseDiagonal[out], r.scratch.entering[out]
	ideal := (float64(c*h) + float64(rate*w)) / (float64(d*h) + float64(rate*rate))
	if step, ok := r.feasibleStep(ideal, start, slope, out); ok {
		dropped := w - float64(step*rate)
		best.consider(move{j, out, step, gain(step, c, d) - dropped*dropped/h})
	}
}

// weightPath returns the free weights as start − step·slope, when the entering
// candidate takes step, and the point in slot out leaves.
func (r *round) weightPath(out int) (start, slope []float64) {
	weight, row := r.tableau.weight, r.scratch.entering
	if out == none || r.isLastFree(out) {
		return weight, row
	}
	h := r.scratch.leaving
	r.tableau.inverseRow(h, out)
	start, slope = r.scratch.shifted, h
	weightRatio, rowRatio := weight[out]/h[out], row[out]/h[out]
	for slot, value := range h {
		start[slot] = weight[slot] - float64(weightRatio*value)
		slope[slot] = row[slot] - float64(rowRatio*value)
	}
	return start, slope
}

// feasibleStep returns the step nearest to the ideal at which all the weights
// start − step·slope, but that of slot skip, are at least the floor.
func (r *round) feasibleStep(ideal float64, start, slope []float64, skip int) (step float64, ok bool) {
	low, high := r.rule.Floor, math.MaxFloat64
	step = max(ideal, low)
	least := float64(r.rule.Floor * (1 - floorSlack))
	for moved := true; moved; {
		moved = false
		for slot, s := range slope {
			room := start[slot] - least
			if room >= step*s || slot == skip || r.tableau.occupant[slot] == none {
				continue
			}
			switch limit := room / s; {
			case s == 0:
				return 0, false
			case s > 0 && limit < step:
				high, step, moved = limit, limit, true
			case s < 0 && limit > step:
				low, step, moved = limit, limit, true
			}
			if low > high {
				return 0, false
			}
		}
	}
	return step, step > 0
}

// apply makes a move, whose candidate takes the given empty slot.
func (r *round) apply(m move, slot int) {
	r.tableau.row(r.scratch.entering, m.in)
	start, slope := r.weightPath(m.out)
	copy(r.feasible, start)
	simd.Axpy(r.feasible, -m.step, slope)
	r.enter(m.in, slot, m.step)
	if m.out != none {
		r.leave(m.out, 0)
	}
	r.restoreFeasibility()
}

// enter frees candidate j, whose feasible weight is step more than it had.
func (r *round) enter(j, slot int, step float64) {
	before := r.rule.Floor
	if r.roles[j] != held {
		before = 0
		r.support.add(r.points[j])
	}
	r.tableau.free(j, slot, before)
	r.countFree(r.points[j], 1)
	r.roles[j], r.feasible[slot] = free, before+step
}
