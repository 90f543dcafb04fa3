package constraint

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/top"
)

// planTotals checks that the rule's totals can be met, and picks the way to project.
func (c *Constraint) planTotals() error {
	totals := c.rule.Totals
	if c.rank < len(totals) {
		return &SizeError{c.rank, len(totals), fmt.Sprintf("each of %d totals needs a point to hold it", len(totals))}
	}
	if len(totals) == 1 {
		if most := c.rule.capacity(totals[0], c.rank); most == 0 {
			return fmt.Errorf("the floor %g exceeds the total %g", c.rule.Floor, totals[0])
		} else if most < c.rank {
			return &SizeError{c.rank, most, fmt.Sprintf("that many weights of at least %g exceed the total %g", c.rule.Floor, totals[0])}
		}
		c.approximate = !c.isMatroid()
		return nil
	}
	sameGroups := len(c.room) == len(totals) && slices.EqualFunc(c.cells, c.rule.Groups, func(cell int32, g int) bool { return int(cell) == g })
	switch {
	case c.cells == nil && c.family == nil:
		sizes, _ := Sizes(c.rule.Groups, len(totals))
		return c.planCounts(make([]int, len(totals)), sizes)
	case sameGroups && c.lower != nil:
		return c.planCounts(c.lower, c.room)
	}
	// Otherwise the best base is used, so every base must be able to carry the totals.
	c.approximate = !c.isMatroid()
	for g, total := range totals {
		var least, most int
		if sameGroups && c.family == nil {
			least, most = c.room[g], c.room[g]
		} else {
			least, most = c.extremeCount(g, -1), c.extremeCount(g, 1)
		}
		if least == 0 {
			return &GroupError{g, fmt.Sprintf("has a total weight, but the %s constraint does not promise it a point; reserve one with a minimum or a lower bound", c.kind)}
		}
		if room := c.rule.capacity(total, most); room < most {
			return &GroupError{g, fmt.Sprintf("may get %d points, but its total %g holds only %d at the floor %g", most, total, room, c.rule.Floor)}
		}
		// Where counts are fixed, a matroid splits into one for each group, and the best base is best in each.
		c.approximate = c.approximate || least < most
	}
	return nil
}

// extremeCount returns the most (sign 1) or fewest (sign −1) points of a group in any base.
func (c *Constraint) extremeCount(group int, sign float64) (count int) {
	score := make([]float64, c.n)
	for i, g := range c.rule.Groups {
		if g == group {
			score[i] = sign
		}
	}
	for _, point := range c.choose(score, true) {
		if score[point] != 0 {
			count++
		}
	}
	return count
}

// planCounts prepares an exact projection where each group's count may vary between bounds.
func (c *Constraint) planCounts(lower, upper []int) error {
	lower, upper = slices.Clone(lower), slices.Clone(upper)
	for g, total := range c.rule.Totals {
		lower[g], upper[g] = max(lower[g], 1), c.rule.capacity(total, upper[g])
		if lower[g] > upper[g] {
			return &GroupError{g, fmt.Sprintf("needs %d points for its bounds and its total %g, but can hold only %d", lower[g], total, upper[g])}
		}
	}
	if err := checkBetween(c.rank, lower, upper); err != nil {
		return err
	}
	c.search = func(v []float64) []int { return c.bestCounts(v, lower, upper) }
	return nil
}

// bestCounts is a dynamic programme over the groups: given its count, a group
// does best with its largest entries.
func (c *Constraint) bestCounts(v []float64, lower, upper []int) []int {
	selectors := make([]top.Selector, len(lower))
	for g := range selectors {
		selectors[g] = top.NewSelector(min(upper[g], c.rank), math.Inf(-1))
	}
	for i, g := range c.rule.Groups {
		selectors[g].Offer(i, v[i])
	}
	// cost[m] is the least cost of m points from the groups so far, and taken[g][m] is g's part of them.
	cost, taken, ranked := []float64{0}, make([][]int, len(lower)), make([][]int, len(lower))
	for g := range lower {
		ranked[g] = selectors[g].AppendTo(nil)
		top.SortDescending(ranked[g], v)
		next := make([]float64, min(c.rank+1, len(cost)+len(ranked[g])))
		taken[g] = make([]int, len(next))
		for count := lower[g]; count <= len(ranked[g]); count++ {
			own := c.rule.cost(gather(v, ranked[g][:count]).Values, c.rule.Totals[g])
			for before, earlier := range cost[:min(len(cost), len(next)-count)] {
				reachable := g == 0 || taken[g-1][before] > 0
				if m := before + count; reachable && (taken[g][m] == 0 || earlier+own < next[m]) {
					next[m], taken[g][m] = earlier+own, count
				}
			}
		}
		cost = next
	}
	var points []int
	for g, left := len(lower)-1, c.rank; g >= 0; g-- {
		points = append(points, ranked[g][:taken[g][left]]...)
		left -= taken[g][left]
	}
	slices.Sort(points)
	return points
}

// cost returns the squared distance of sharing a total among the values, which
// fall, up to a term that does not depend on how many of a group's they are.
func (r WeightRule) cost(values []float64, total float64) (cost float64) {
	weights := slices.Clone(values)
	r.share(weights, total)
	for i, w := range weights {
		cost += float64(w * (w - 2*(values[i]-values[0])))
	}
	return cost
}
