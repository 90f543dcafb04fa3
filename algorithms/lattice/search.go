package lattice

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/pith/pith/internal/portable"
)

// search minimises a loss on a support that grows one coordinate at a time.
type search interface {
	clear()
	add(coordinate int)
	// score returns the least loss, up to a constant, on the support and the extra
	// coordinate, which may be none.
	score(extra int) (float64, error)
	// minimiser returns the distribution that attains score(none).
	minimiser() (Distribution, error)
	// peaks returns up to count distinct sets of non-zero coordinates, those of the
	// target's highest listed cells that fit in a support.
	peaks(count int) [][]int
	counter() *tally
}

// tally counts the supports that a search has examined.
type tally struct{ supports int }

func (t *tally) counter() *tally { return t }

func moveTo(s search, support []int) {
	s.clear()
	for _, i := range support {
		s.add(i)
	}
}

// improves reports whether a score is lower than the best by more than rounding.
// Closer scores are ties, which the last bit of the arithmetic must not decide.
func improves(score, best float64) bool {
	return score < best && (math.IsInf(best, 1) || best-score > 1e-13*math.Abs(best))
}

// newSearch returns the problem's search, and what to add to a score to get a loss.
func newSearch(ctx context.Context, p Problem) (s search, offset float64, err error) {
	switch loss := p.Loss.(type) {
	case l2:
		s := new(l2Search)
		offset, err := sumOf(loss.q, loss.q, product)
		return s, offset, errors.Join(err, s.loadTarget(p, loss.q))
	case kl:
		if !loss.nonNegative {
			return nil, 0, errNegativeTarget
		}
		s := new(klSearch)
		return s, 0, s.loadTarget(p, loss.q)
	}
	return &convexSearch{ctx: ctx, problem: p}, 0, nil
}

func (s *sweep) loadTarget(p Problem, q Function) error {
	if err := p.Lattice.match(q.lattice); err != nil {
		return err
	}
	return s.load(q, p.Size)
}

func product(a, b float64) float64 { return a * b }

// l2Search scores ‖p − z‖² − ‖z‖², where p is the simplex projection of z on X_T.
type l2Search struct{ sweep }

func (s *l2Search) score(extra int) (float64, error) {
	s.supports++
	// With p = max(z − τ, 0) and Σp = 1, Σp(p − 2z) = −2τ − Σp².
	least, lift, squares := threshold(s.groups(extra))
	return float64(-2*(least-lift)) - squares, nil
}

func (s *l2Search) minimiser() (Distribution, error) {
	least, lift, _ := threshold(s.groups(none))
	return s.distribution(func(z float64) float64 {
		if z >= least {
			return z - least + lift
		}
		return 0
	}), nil
}

// project returns the distribution nearest to z on the k coordinates that a selection chooses.
func (s *l2Search) project(ctx context.Context, z Function, k int, choose selection) (Distribution, error) {
	k, err := z.lattice.supportSize(k)
	if err != nil {
		return Distribution{}, err
	}
	if err := s.load(z, k); err != nil {
		return Distribution{}, err
	}
	if _, err := choose(ctx, s, z.lattice, k); err != nil {
		return Distribution{}, err
	}
	return s.minimiser()
}

// threshold lowers τ through descending groups until the mass above it is one,
// and also returns Σp². It gives τ as the least value kept, less a lift: on a
// huge support the lift is far below the rounding error of τ.
func threshold(groups []group) (least, lift, squares float64) {
	least = groups[0].value
	count, mass := 0.0, 0.0
	for _, g := range groups {
		drop := least - g.value
		raised := mass + float64(count*drop)
		if raised >= 1 {
			break
		}
		squares += float64(drop * (mass + raised))
		least, count, mass = g.value, count+g.count, raised
	}
	lift = (1 - mass) / count
	return least, lift, squares + float64(lift*(mass+1))
}

// klSearch uses that the best p on X_T is q/M, at a loss of −log M, where M is
// the mass of q there.
type klSearch struct{ sweep }

func (s *klSearch) mass(extra int) float64 {
	mass := 0.0
	for _, g := range s.groups(extra) {
		mass += float64(g.count * g.value)
	}
	return mass
}

func (s *klSearch) score(extra int) (float64, error) {
	s.supports++
	return -portable.Log(s.mass(extra)), nil
}

func (s *klSearch) minimiser() (Distribution, error) {
	mass := s.mass(none)
	if mass == 0 || !portable.Finite(mass) {
		return Distribution{}, fmt.Errorf("the target's mass on the best support found is %g, so the KL divergence is infinite", mass)
	}
	return s.distribution(func(q float64) float64 { return q / mass }), nil
}
