// Package rake scales the totals of cells to several margins, by iterative proportional fitting.
package rake

import "math"

// Raking ends once every margin is right to rounding, or is given up after this many sweeps.
const rounding, maxSweeps = 1e-13, 20_000

// Margin gives the group of each cell, and the total that each group must have.
type Margin struct {
	Groups []int
	Totals []float64
}

// Fit scales the cells to the margin, and returns the largest share by which one changed.
func (m Margin) Fit(cells []float64) (change float64) {
	sums := make([]float64, len(m.Totals))
	for c, g := range m.Groups {
		sums[g] += cells[c]
	}
	for c, g := range m.Groups {
		factor := m.Totals[g] / sums[g]
		cells[c] *= factor
		change = max(change, math.Abs(factor-1))
	}
	return change
}

// All fits the cells to each margin in turn, and reports whether they came to meet them all.
func All(cells []float64, margins []Margin) bool {
	for range maxSweeps {
		change := 0.0
		for _, m := range margins {
			change = max(change, m.Fit(cells))
		}
		if change < rounding {
			return true
		}
	}
	return false
}
