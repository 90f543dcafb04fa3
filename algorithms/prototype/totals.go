package prototype

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/internal/portable"
)

const (
	// Raking ends once every margin is right to rounding, or is given up after this many sweeps.
	rakedError, mostRakes = 1e-13, 2000
	// floorSlack lets a group that gives all its rows carry its floors after rounding.
	floorSlack = 1e-9
)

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
	margins := make([]margin, len(groupings))
	for i, grouping := range groupings {
		margins[i] = newMargin(grouping, examples, mass)
	}
	c.rule.Totals = rake(totals, margins)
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

// margin gives the group of each crossed group in one grouping, and the groups' shares of the mass.
type margin struct {
	of     []int
	shares []float64
}

func newMargin(grouping, examples []int, mass []float64) margin {
	var m margin
	numbers := map[int]int{}
	for _, row := range examples {
		m.of = append(m.of, numberOf(numbers, grouping[row]))
	}
	m.shares = make([]float64, len(numbers))
	for row, group := range grouping {
		if number, ok := numbers[group]; ok {
			m.shares[number] += mass[row]
		}
	}
	floats.Scale(1/portable.Sum(m.shares), m.shares)
	return m
}

// fit scales the totals to the margin, and returns how far they were from it.
func (m margin) fit(totals []float64) float64 {
	sums := totalsBy(m.of, len(m.shares), totals)
	for i, group := range m.of {
		totals[i] *= m.shares[group] / sums[group]
	}
	return portable.Distance(sums, m.shares)
}

// rake scales totals to all the margins by iterative proportional fitting, or failing that to the first.
func rake(totals []float64, margins []margin) []float64 {
	margins[0].fit(totals)
	raked := slices.Clone(totals)
	for range mostRakes {
		worst := 0.0
		for _, m := range slices.Backward(margins) {
			worst = max(worst, m.fit(raked))
		}
		if worst < rakedError {
			return raked
		}
	}
	return totals
}
