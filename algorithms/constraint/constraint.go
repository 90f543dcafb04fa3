// Package constraint says which points may hold weight together, and projects
// onto the non-negative vectors that obey.
//
// A [Constraint] is a family of allowed sets of the points 0 … n−1, and perhaps
// a [WeightRule]. Where scores tie, the point with the lower index wins.
package constraint

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/top"
)

// Constraint is a family of allowed sets, closed under taking subsets. It never
// changes, and is safe for concurrent use.
type Constraint struct {
	kind    string
	n, rank int
	// Points of one cell are interchangeable, and a set holds at most room[c] of
	// cell c. Without cells, every point is a cell of its own.
	cells []int32
	room  []int
	// lower holds the lower bounds of a bounds constraint.
	lower []int
	// family is nil if the cells' room is the only limit.
	family family
	rule   WeightRule
	// search finds the support of a projection that has group totals, where the
	// best base is not enough.
	search      func(v []float64) []int
	approximate bool
}

type family interface {
	// choose returns the allowed subset of the candidates with the greatest
	// score: of any size, or with fill of the greatest size. Candidates come
	// best first.
	choose(candidates []int, score []float64, fill bool) []int
	allows(set []int) bool
}

// Kind names the family, such as "uniform" or "partition".
func (c *Constraint) Kind() string { return c.kind }

// Len returns the number of points.
func (c *Constraint) Len() int { return c.n }

// Rank returns the size of the largest allowed sets.
func (c *Constraint) Rank() int { return c.rank }

// Cell returns a small number that is shared only by points which can
// stand in for each other in any allowed set.
func (c *Constraint) Cell(point int) int {
	switch {
	case c.cells != nil:
		return int(c.cells[point])
	case c.family == nil:
		return 0
	}
	return point
}

// Allows reports whether the set, in any order, is allowed. One with a repeated
// or unknown point is not.
func (c *Constraint) Allows(set []int) bool {
	if len(set) > c.rank {
		return false
	}
	sorted := slices.Sorted(slices.Values(set))
	for i, point := range sorted {
		if point < 0 || point >= c.n || i > 0 && point == sorted[i-1] {
			return false
		}
	}
	if c.cells != nil {
		counts := make([]int, len(c.room))
		for _, point := range set {
			cell := c.cells[point]
			counts[cell]++
			if counts[cell] > c.room[cell] {
				return false
			}
		}
	}
	return c.family == nil || c.family.allows(sorted)
}

// Best returns, in ascending order, the allowed set with the greatest total
// score. It holds only points of positive score.
func (c *Constraint) Best(score []float64) ([]int, error) {
	if err := c.checkVector(score); err != nil {
		return nil, err
	}
	return c.choose(score, false), nil
}

// BestBase returns, in ascending order, the allowed set of Rank points with the
// greatest total score.
func (c *Constraint) BestBase(score []float64) ([]int, error) {
	if err := c.checkVector(score); err != nil {
		return nil, err
	}
	return c.choose(score, true), nil
}

func (c *Constraint) checkVector(v []float64) error {
	if len(v) != c.n {
		return fmt.Errorf("the vector has %d entries, but the constraint is on %d points", len(v), c.n)
	}
	for i, value := range v {
		if !(math.Abs(value) <= math.MaxFloat64) {
			return fmt.Errorf("entry %d of the vector is %g", i, value)
		}
	}
	return nil
}

func (c *Constraint) choose(score []float64, fill bool) []int {
	bar := 0.0
	if fill {
		bar = math.Inf(-1)
	}
	var chosen []int
	switch {
	case c.cells == nil && c.family == nil:
		return top.Above(score, c.rank, bar)
	case c.cells == nil:
		chosen = c.family.choose(top.Descending(score, bar), score, fill)
	case c.family == nil:
		chosen = c.bestOfCells(score, bar)
	default:
		candidates := c.bestOfCells(score, bar)
		top.SortDescending(candidates, score)
		chosen = c.family.choose(candidates, score, fill)
	}
	slices.Sort(chosen)
	return chosen
}

// bestOfCells fills each cell's room in one sweep.
func (c *Constraint) bestOfCells(score []float64, bar float64) []int {
	selectors := make([]top.Selector, len(c.room))
	for cell, room := range c.room {
		selectors[cell] = top.NewSelector(room, bar)
	}
	for i, cell := range c.cells {
		selectors[cell].Offer(i, score[i])
	}
	var chosen []int
	for cell := range selectors {
		chosen = selectors[cell].AppendTo(chosen)
	}
	return chosen
}
