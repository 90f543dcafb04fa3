package constraint

import (
	"errors"
	"fmt"
	"slices"
)

// Matroid is an independence oracle on the points 0 … Len()−1. Subsets of an
// allowed set must be allowed, and a smaller allowed set must be extendable from
// any larger one; the greedy projection is then exact.
type Matroid interface {
	Len() int
	// Allows must neither change the set nor keep it.
	Allows(set []int) bool
}

// FromMatroid allows the independent sets of m that have at most k points.
func FromMatroid(m Matroid, k int) (*Constraint, error) {
	if m == nil {
		return nil, errors.New("the matroid is nil")
	}
	if m.Len() < 0 {
		return nil, fmt.Errorf("the matroid has %d points", m.Len())
	}
	if !m.Allows(nil) {
		return nil, errors.New("a matroid must allow the empty set")
	}
	return newMatroid(&Constraint{kind: "matroid", n: m.Len()}, k, func() adder {
		var set []int
		return func(point int) bool {
			place, _ := slices.BinarySearch(set, point)
			set = slices.Insert(set, place, point)
			if m.Allows(set) {
				return true
			}
			set = slices.Delete(set, place, place+1)
			return false
		}
	})
}

// adder grows one independent set: it takes the point if it can, and says so.
type adder func(point int) bool

// greedy is a matroid truncated to limit points.
type greedy struct {
	empty func() adder
	limit int
}

// newMatroid completes c, whose points and cells are set.
func newMatroid(c *Constraint, k int, empty func() adder) (*Constraint, error) {
	if err := checkSize(k); err != nil {
		return nil, err
	}
	c.family = greedy{empty, k}
	c.rank = len(c.choose(make([]float64, c.n), true))
	c.family = greedy{empty, c.rank}
	return c, nil
}

func (g greedy) choose(candidates []int, _ []float64, _ bool) []int {
	add := g.empty()
	var chosen []int
	for _, point := range candidates {
		if len(chosen) == g.limit {
			break
		}
		if add(point) {
			chosen = append(chosen, point)
		}
	}
	return chosen
}

func (g greedy) allows(set []int) bool { return len(g.choose(set, nil, true)) == len(set) }
