package prototype

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/progress"
)

const (
	// Near classmates adjust a prototype; random rows move it to where it is needed more.
	nearCandidates   = 20
	randomCandidates = 20
	// tiedGain is the difference below which two gains count as equal, and the
	// earlier candidate wins. It is well above their rounding error.
	tiedGain = 1e-5
	// backgroundVote is a rival's vote far below any real one. It gives a query
	// with no other vote a loss of 1.
	backgroundVote = 1e-290
	// recountBelow is the share of its peak below which a sum of votes has lost
	// too many digits to subtraction, and is summed afresh.
	recountBelow = 1e-5
)

// tally is the vote on one query: rival is B, total is A + B, and loss their ratio.
type tally struct {
	rival, total, loss float64
	// peak is the greatest total since the votes were last summed afresh.
	peak float64
}

func emptyTally() tally {
	return tally{rival: backgroundVote, total: backgroundVote, loss: 1, peak: backgroundVote}
}

func (t *tally) add(own, rival float64) {
	t.rival += rival
	t.total += own + rival
	t.loss = t.rival / t.total
	if t.total > t.peak {
		t.peak = t.total
	}
}

// swapSearch is the state of [Supervised].
type swapSearch struct {
	set         *TrainingSet
	votes       voteSource
	rivalFactor float64
	rng         *rand.Rand
	points      []int
	selected    []bool
	tallies     []tally
}

func newSwapSearch(ctx context.Context, t *TrainingSet, size int, settings SupervisedSettings) (*swapSearch, error) {
	s := &swapSearch{
		set:         t,
		votes:       t.votesFor(size),
		rivalFactor: settings.RivalFactor,
		rng:         rand.New(rand.NewPCG(settings.Seed, 0)),
		selected:    make([]bool, t.n),
		tallies:     slices.Repeat([]tally{emptyTally()}, len(t.sources)),
	}
	// Sorting makes the result independent of the order of the start.
	preferred := append(slices.Sorted(slices.Values(settings.Start)), s.rng.Perm(t.n)...)
	for _, row := range preferred {
		if len(s.points) < size && !s.selected[row] {
			s.points = append(s.points, row)
			s.selected[row] = true
		}
	}
	for batch := range slices.Chunk(s.points, nearCandidates+randomCandidates) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, f := range s.votes.influences(batch) {
			s.insert(batch[i], f)
		}
	}
	return s, nil
}

// run sweeps over the prototypes in random order, until a sweep swaps none.
func (s *swapSearch) run(ctx context.Context, settings SupervisedSettings) solver.Status {
	for sweep := range settings.Sweeps {
		swapped := false
		for i, place := range s.rng.Perm(len(s.points)) {
			if ctx.Err() != nil {
				return solver.Interrupted
			}
			progress.Report(ctx, choosing, (float64(sweep)+float64(i)/float64(len(s.points)))/float64(settings.Sweeps))
			before := s.points[place]
			if slices.Contains(settings.Keep, before) {
				continue
			}
			s.points[place] = s.replace(before, settings.Threshold)
			swapped = swapped || s.points[place] != before
		}
		if !swapped {
			return solver.Converged
		}
	}
	return solver.IterationLimit
}

// replace removes a prototype and inserts the best candidate, which it returns.
// That is the same row unless another gains more by the threshold.
func (s *swapSearch) replace(point int, threshold float64) int {
	rows := s.candidates(point)
	influences := s.votes.influences(rows)
	s.remove(point, influences[0])
	best := 0
	toBeat := s.gain(influences[0]) + threshold
	for i := 1; i < len(rows); i++ {
		gain := s.classmateGain(influences[i])
		if gain <= toBeat {
			// The rivals can only lower it.
			continue
		}
		gain -= s.rivalCost(influences[i])
		if gain > toBeat+tiedGain {
			best, toBeat = i, gain
		}
	}
	s.insert(rows[best], influences[best])
	return rows[best]
}

// candidates returns a prototype, and then the unselected rows to try in its place.
func (s *swapSearch) candidates(point int) []int {
	rows := append(make([]int, 0, 1+nearCandidates+randomCandidates), point)
	for _, near := range s.set.nearest[point] {
		if len(rows) > nearCandidates {
			break
		}
		if row := near.row(); !s.selected[row] && s.set.labels[row] == s.set.labels[point] {
			rows = append(rows, row)
		}
	}
	for range randomCandidates {
		if row := s.rng.IntN(s.set.n); !s.selected[row] {
			rows = append(rows, row)
		}
	}
	return rows
}

// gain returns the fall in the loss if a row of this influence were inserted.
func (s *swapSearch) gain(f influence) float64 {
	return s.classmateGain(f) - s.rivalCost(f)
}

// classmateGain is the fall in the loss of the queries of the row's class.
func (s *swapSearch) classmateGain(f influence) float64 {
	gain := 0.0
	for _, near := range f.classmates {
		t := &s.tallies[near.query]
		gain += t.loss - t.rival/(t.total+voteAt(near.closeness))
	}
	return gain
}

// rivalCost is the rise in the loss of the queries of the other classes.
func (s *swapSearch) rivalCost(f influence) float64 {
	cost := 0.0
	for _, near := range f.rivals {
		t := &s.tallies[near.query]
		vote := float64(s.rivalFactor * voteAt(near.closeness))
		cost += (t.rival+vote)/(t.total+vote) - t.loss
	}
	return cost
}

func (s *swapSearch) insert(row int, f influence) {
	s.selected[row] = true
	for _, near := range f.classmates {
		s.tallies[near.query].add(voteAt(near.closeness), 0)
	}
	for _, near := range f.rivals {
		s.tallies[near.query].add(0, float64(s.rivalFactor*voteAt(near.closeness)))
	}
}

func (s *swapSearch) remove(row int, f influence) {
	s.selected[row] = false
	for _, near := range f.classmates {
		s.subtract(int(near.query), voteAt(near.closeness), 0)
	}
	for _, near := range f.rivals {
		s.subtract(int(near.query), 0, float64(s.rivalFactor*voteAt(near.closeness)))
	}
}

// subtract takes from a query the vote of a row that is no longer selected.
func (s *swapSearch) subtract(query int, own, rival float64) {
	t := &s.tallies[query]
	t.add(-own, -rival)
	if t.total >= recountBelow*t.peak {
		return
	}
	s.recount(query)
}

// recount sums the votes on a query afresh.
func (s *swapSearch) recount(query int) {
	t := &s.tallies[query]
	*t = emptyTally()
	for row, closeness := range s.votes.voters(query, s.selected) {
		if s.set.labels[row] == s.set.labels[query] {
			t.add(voteAt(closeness), 0)
		} else {
			t.add(0, float64(s.rivalFactor*voteAt(closeness)))
		}
	}
}

func (s *swapSearch) loss() float64 {
	loss := 0.0
	for _, t := range s.tallies {
		loss += t.loss
	}
	return max(loss, 0)
}
