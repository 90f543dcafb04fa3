package exchange

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

const (
	// By default a search makes as many descents as this many multiplications
	// pay for, within these limits, and a hasty one first if it must screen.
	descentWork              = 1 << 24
	minDescents, maxDescents = 2, 100
	// A descent ends with a round that gains less than this share of the loss,
	// or after this many rounds.
	stalled        = 0.01
	longestDescent = 50
	// goalMargin aims a little below the goal, so that rounding does not leave the loss above it.
	goalMargin = 1e-6
	// Each update makes later columns dearer and less exact, so a round allows
	// only this many for each slot, and some more for small supports.
	updatesPerSlot, extraUpdates = 4, 200
	// The pool was chosen for the residual at its start, and a place filled from a stale
	// pool is hard to win back by swaps. So a careful round fills only one place for
	// every slotsPerFill slots, or minFills.
	slotsPerFill, minFills = 16, 8
	// The work of a round grows as the square of the support, so past this size it fills more.
	largeSupport, largeSlotsPerFill = 512, 6
	// Progress is measured over a window of moves. It has slowed once the round's
	// mean rate is slowdown times as high.
	window, slowdown = 12, 1.5
)

// search makes descents, each a run of rounds to a local optimum, and keeps the
// best weights. The first is hasty, to be good early. The second starts afresh
// with more care, and each later one from the best with some points dropped.
// For a large support the first is careful, and by default the only one.
type search struct {
	space      space
	shape      shape
	round      round
	constraint *constraint.Constraint
	// limit is the number of rounds, or zero to count descents.
	limit int
	rng   *rand.Rand
	// goal is the loss that is good enough.
	goal   float64
	record func(w sparse.Weights, loss float64) solver.Status

	best     sparse.Weights
	bestLoss float64
	// scores has an entry for every point.
	scores []float64
	// err is the first failure of a projection.
	err error
}

func newSearch(in space, c *constraint.Constraint, s solver.Settings, goal float64, record func(sparse.Weights, float64) solver.Status) *search {
	return &search{
		space:      in,
		shape:      in.shape(),
		round:      round{tableau: tableau{space: in}, rule: c.Rule(), support: support{constraint: c}},
		constraint: c,
		limit:      s.Iterations,
		rng:        rand.New(rand.NewPCG(s.Seed, 0)),
		goal:       goal,
		record:     record,
		scores:     make([]float64, c.Len()),
	}
}

// run improves on a start, which may be empty.
func (s *search) run(ctx context.Context, start sparse.Weights) (sparse.Weights, solver.Status, error) {
	s.best = s.begin(ctx, start)
	s.bestLoss = s.space.revise(s.best, s.space.loss(s.best))
	work := min(len(s.scores), s.poolSize()) * s.shape.columnCost * s.slots()
	wanted := min(max(descentWork/work, minDescents), maxDescents)
	if !s.poolsAll(s.slots()) {
		wanted++
	}
	next := plan{from: s.best, unscreened: len(start.Points) == 0 && s.round.rule.Floor == 0}
	if s.isLarge() {
		wanted, next.careful = 1, true
	}
	for rounds, descents, length := 0, 0, 0; s.err == nil; rounds++ {
		status := s.record(s.best, s.bestLoss)
		switch {
		case status != "":
		case ctx.Err() != nil:
			status = solver.Interrupted
		case s.limit == 0 && descents == wanted, descents > 1 && len(s.best.Points) == 0:
			status = solver.Converged
		case s.limit > 0 && rounds == s.limit:
			status = solver.IterationLimit
		}
		if status != "" {
			return s.best, status, nil
		}
		if length == 0 && descents > 0 {
			next = s.perturb(ctx, descents)
		}
		reached, more := s.runRound(ctx, next)
		next = plan{from: reached, careful: next.careful}
		length++
		if !more || length == longestDescent {
			descents, length = descents+1, 0
		}
	}
	return sparse.Weights{}, "", s.err
}

// isLarge reports whether rounds are so dear that one careful descent must do.
func (s *search) isLarge() bool { return s.slots() > largeSupport+1 }

// slots bounds the number of free points, with one to spare for a swap.
func (s *search) slots() int {
	return min(s.constraint.Rank(), s.shape.dimension+len(s.round.rule.Totals)) + 1
}

// offer keeps weights that are truly better than the best.
func (s *search) offer(w sparse.Weights) {
	if loss := s.space.loss(w); loss < s.bestLoss && !math.IsInf(loss, 0) {
		s.best, s.bestLoss = w, s.space.revise(w, loss)
	}
}

// plan says how to run a round.
type plan struct {
	from sparse.Weights
	// tabu points may not return until no other move is left.
	tabu []int
	// An unscreened round makes no pass over the data, and draws its pool at random.
	// A careful one fills only a few empty places from its pool.
	unscreened, careful bool
}

// runRound makes one round, and reports whether another may help.
func (s *search) runRound(ctx context.Context, p plan) (reached sparse.Weights, more bool) {
	r := &s.round
	r.factor(ctx, p.from)
	s.offer(r.weights(p.from))
	if s.bestLoss <= s.goal {
		return s.best, false
	}
	if ctx.Err() != nil || !r.load(ctx, s.candidates(ctx, p.unscreened), s.slots()) {
		return s.best, false
	}
	for j, point := range r.points {
		if r.roles[j] == idle && slices.Contains(p.tabu, point) {
			r.roles[j] = tabu
		}
	}
	first := r.tableau.loss
	cutShort := s.makeMoves(ctx, p.careful)
	reached = r.weights(p.from)
	s.offer(reached)
	if cutShort && r.tableau.loss < first {
		return reached, true
	}
	gainedEnough := r.tableau.loss < (1-stalled)*first
	return reached, s.poolIsPartial() && (p.unscreened || gainedEnough)
}

// poolIsPartial reports whether the round's pool leaves out some points.
func (s *search) poolIsPartial() bool { return len(s.round.points) < len(s.scores) }

// makeMoves makes moves until none is left, or reports that it was cut short
// because a fresh pool or fresh factors would serve better.
func (s *search) makeMoves(ctx context.Context, careful bool) (cutShort bool) {
	r, t := &s.round, &s.round.tableau
	slots, partial := len(t.occupant), s.poolIsPartial()
	// overhead is the work of starting a round, counted in moves: a pass and a factorisation.
	overhead := float64(len(s.scores)*s.shape.screenCost)/float64(t.size()*s.shape.columnCost) + float64(float64(slots)/2)
	first, windowStart := t.loss, t.loss
	minLoss := max(s.goal*(1-goalMargin), first*cancellation)
	staleAt := len(r.support.points) + max(minFills, slots/slotsPerFill)
	if s.isLarge() {
		staleAt = len(r.support.points) + slots/largeSlotsPerFill + 1
	}
	for moves := 0; ctx.Err() == nil; moves++ {
		filled := len(r.support.points)
		switch {
		case !(t.loss > minLoss), len(t.signs) > updatesPerSlot*slots+extraUpdates:
			return true
		case partial && careful && filled >= staleAt && filled < s.constraint.Rank():
			return true
		case partial && moves > 0 && moves%window == 0:
			// Rates are falls in log loss per move.
			rate := portable.Log(windowStart/t.loss) / window
			meanRate := portable.Log(first/t.loss) / (float64(moves) + overhead)
			gainedEnough := t.loss < (1-stalled)*first
			goalIsFar := rate*overhead < portable.Log(t.loss/s.goal)
			if gainedEnough && slowdown*rate < meanRate && goalIsFar {
				return true
			}
			windowStart = t.loss
		}
		if r.improve() {
			continue
		}
		if !slices.Contains(r.roles, tabu) {
			break
		}
		r.clearTabu()
	}
	return false
}

func (r *round) clearTabu() {
	for j, role := range r.roles {
		if role == tabu {
			r.roles[j] = idle
		}
	}
}
