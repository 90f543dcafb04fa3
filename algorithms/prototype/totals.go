package prototype

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/rake"
	"github.com/pith/pith/internal/portable"
)

// floorSlack lets a group that gives all its rows carry its floors after rounding.
const floorSlack = 1e-9

// crossed numbers the rows by their groups in all the groupings. It is nil if there are none.
func crossed(groupings [][]int) []int {
	if len(groupings) == 0 {
		return nil
	}
	groups := make([]int, len(groupings[0]))
	for _, grouping := range groupings {
		numbers := map[[2]int]int{}
		for row, group := range grouping {
			groups[row] = numberOf(numbers, [2]int{groups[row], group})
		}
	}
	return groups
}

// weigh sets the totals of the crossed groups that have a prototype, and puts the others'
// rows in the first of those. It also sets the floor: a prototype stands at least for itself.
func (c *cells) weigh(mass []float64, groupings [][]int) {
	c.rule.Floor, c.rule.Totals = slices.Min(mass), []float64{1}
	if len(groupings) == 0 {
		return
	}
	// A served group has a prototype, and is known by one of its rows.
	served := map[int]int{}
	var examples []int
	for row, group := range c.rule.Groups {
		if c.counts[c.of[row]] > 0 && numberOf(served, group) == len(examples) {
			examples = append(examples, row)
		}
	}
	totals := make([]float64, len(served))
	for row, group := range c.rule.Groups {
		number, ok := served[group]
		c.rule.Groups[row] = number
		if ok {
			totals[number] += mass[row]
		}
	}
	margins := make([]rake.Margin, len(groupings))
	for i, grouping := range groupings {
		margins[i] = newMargin(grouping, examples, mass)
	}
	// Where the totals cannot meet all the margins, they meet the first.
	margins[0].Fit(totals)
	c.rule.Totals = slices.Clone(totals)
	if slices.Reverse(margins); !rake.All(c.rule.Totals, margins) {
		c.rule.Totals = totals
	}
	for group, count := range c.groupCounts() {
		c.rule.Floor = min(c.rule.Floor, (1-floorSlack)*c.rule.Totals[group]/float64(count))
	}
}

// groupCounts returns the number of prototypes toward each total.
func (c cells) groupCounts() []int {
	counts := make([]int, len(c.rule.Totals))
	for cell, rows := range c.members() {
		if c.counts[cell] > 0 {
			counts[c.rule.Group(rows[0])] += c.counts[cell]
		}
	}
	return counts
}

// newMargin gives the group of each crossed group in one grouping, and the groups' shares of the mass.
func newMargin(grouping, examples []int, mass []float64) (m rake.Margin) {
	numbers := map[int]int{}
	for _, row := range examples {
		m.Groups = append(m.Groups, numberOf(numbers, grouping[row]))
	}
	m.Totals = make([]float64, len(numbers))
	for row, group := range grouping {
		if number, ok := numbers[group]; ok {
			m.Totals[number] += mass[row]
		}
	}
	floats.Scale(1/portable.Sum(m.Totals), m.Totals)
	return m
}
