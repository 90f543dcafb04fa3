package coreset

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/constraint"
)

// crossMargins makes strata of the cells of two margins, with places and totals that add up to both.
func (p *plan) crossMargins(margins [2]Margin) (err error) {
	var groups [2][]stratum
	var caps [2]constraint.Margin
	for side, m := range margins {
		if groups[side], err = p.divide(m); err != nil {
			return err
		}
		caps[side].Groups = m.Groups
		for _, s := range groups[side] {
			caps[side].Caps = append(caps[side].Caps, s.places)
		}
	}
	both, err := constraint.Crossing(caps[0], caps[1], p.size)
	if err != nil {
		return err
	}
	if both.Rank() < p.size {
		return fmt.Errorf("size %d cannot be met: only %d rows fit the quotas of both margins; try another size, or cross the groups", p.size, both.Rank())
	}
	cellOf := make([]int, both.Len())
	for row := range cellOf {
		cellOf[row] = both.Cell(row)
	}
	cells, err := p.tally(cellOf)
	if err != nil {
		return err
	}
	chosen, err := both.BestBase(p.priorities(cells, cellOf))
	if err != nil {
		return err
	}

	// A cell without a place is no stratum.
	number := slices.Repeat([]int{-1}, len(cells))
	var groupsOf [][2]int
	for _, row := range chosen {
		cell := cellOf[row]
		if number[cell] < 0 {
			number[cell] = len(p.strata)
			p.strata = append(p.strata, cells[cell])
			groupsOf = append(groupsOf, [2]int{margins[0].Groups[row], margins[1].Groups[row]})
		}
		p.strata[number[cell]].places++
	}
	for row, cell := range cellOf {
		cellOf[row] = number[cell]
	}
	p.stratumOf = cellOf
	if !rake(p.strata, groups, groupsOf) {
		return fmt.Errorf("size %d cannot be met: so few rows cannot carry the total weights of both margins; try a larger size", p.size)
	}
	return nil
}

// priorities wants a cell's first row most, and each further one less as it passes the cell's share.
func (p *plan) priorities(cells []stratum, cellOf []int) []float64 {
	wanted, seen, whole := make([]float64, len(cellOf)), make([]int, len(cells)), p.total
	for row, cell := range cellOf {
		wanted[row] = cells[cell].total/whole*float64(p.size) - float64(seen[cell])
		if seen[cell] == 0 {
			wanted[row] += float64(p.size)
		}
		seen[cell]++
	}
	return wanted
}

// rake scales the cells' totals to each margin in turn until they meet both,
// which hands the weight of cells without a row to their neighbours.
func rake(cells []stratum, groups [2][]stratum, groupsOf [][2]int) bool {
	const mostSweeps, rounding = 20_000, 1e-13
	for range mostSweeps {
		worst := 0.0
		for side := range groups {
			sums := make([]float64, len(groups[side]))
			for c, cell := range cells {
				sums[groupsOf[c][side]] += cell.total
			}
			for c := range cells {
				g := groupsOf[c][side]
				factor := groups[side][g].total / sums[g]
				cells[c].total *= factor
				worst = max(worst, math.Abs(factor-1))
			}
		}
		if worst < rounding {
			return true
		}
	}
	return false
}
