package coreset

import (
	"fmt"
	"slices"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/internal/rake"
)

// crossMargins makes strata of the cells of two margins, with slots and totals that add up to both.
func (p *plan) crossMargins(margins [2]Margin) error {
	var caps [2]constraint.Margin
	var totals [2]rake.Margin
	for side, m := range margins {
		groups, err := p.divide(m)
		if err != nil {
			return err
		}
		caps[side].Groups = m.Groups
		for _, s := range groups {
			caps[side].Caps = append(caps[side].Caps, s.slots)
			totals[side].Totals = append(totals[side].Totals, s.total)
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

	// A cell without a slot is no stratum.
	number := slices.Repeat([]int{-1}, len(cells))
	var raked []float64
	for _, row := range chosen {
		cell := cellOf[row]
		if number[cell] < 0 {
			number[cell] = len(p.strata)
			p.strata = append(p.strata, cells[cell])
			raked = append(raked, cells[cell].total)
			for side, m := range margins {
				totals[side].Groups = append(totals[side].Groups, m.Groups[row])
			}
		}
		p.strata[number[cell]].slots++
	}
	for row, cell := range cellOf {
		cellOf[row] = number[cell]
	}
	p.stratumOf = cellOf
	// Raking hands the weight of cells without a row to their neighbours.
	if !rake.All(raked, totals[:]) {
		return fmt.Errorf("size %d cannot be met: so few rows cannot carry the total weights of both margins; try a larger size", p.size)
	}
	for g, total := range raked {
		p.strata[g].total = total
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
