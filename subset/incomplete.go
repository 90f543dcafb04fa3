package subset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset/internal/formula"
)

const (
	// gapsNamed is the most columns that a note on missing values names.
	gapsNamed = 5
	// Dropping more than this share of the rows is no longer routine.
	heavyLoss = 0.25
)

// gap counts the rows that lack a column.
type gap struct {
	column string
	rows   int
}

func describeGaps(gaps []gap) string {
	var parts []string
	for _, g := range gaps[:min(len(gaps), gapsNamed)] {
		parts = append(parts, fmt.Sprintf("%d in %q", g.rows, g.column))
	}
	if len(gaps) > gapsNamed {
		parts = append(parts, "and more")
	}
	return strings.Join(parts, ", ")
}

// dropIncomplete leaves out the rows that lack a needed column or have no
// weight, and notes what was read.
func (d *data) dropIncomplete(needed []design.Column, weights string) error {
	dropped := make([]bool, d.Len())
	drop := func(c design.Column, unusable func(float64) bool) (all, anew int) {
		for row, value := range c.All {
			if unusable(value) {
				if all++; !dropped[row] {
					dropped[row] = true
					anew++
				}
			}
		}
		return all, anew
	}
	var gaps []gap
	incomplete, weightless := 0, 0
	for _, c := range needed {
		all, anew := drop(c, math.IsNaN)
		incomplete += anew
		if at := slices.IndexFunc(gaps, func(g gap) bool { return g.column == c.Name }); at >= 0 {
			gaps[at].rows = max(gaps[at].rows, all)
		} else if all > 0 {
			gaps = append(gaps, gap{c.Name, all})
		}
	}
	if at := slices.IndexFunc(d.parsed.Columns(), func(c table.Column) bool { return c.Name == weights && c.Levels == nil }); at >= 0 {
		_, weightless = drop(d.column(at), func(w float64) bool { return w == 0 })
	}

	line := d.Describe()
	if incomplete > 0 {
		line += fmt.Sprintf("; dropped %d with a missing value (%s)", incomplete, describeGaps(gaps))
	}
	if weightless > 0 {
		line += fmt.Sprintf("; dropped %d whose weight is 0", weightless)
	}
	slices.SortStableFunc(gaps, func(a, b gap) int { return cmp.Compare(b.rows, a.rows) })
	left := d.Len() - incomplete - weightless
	switch {
	case left == d.Len():
		d.log.note(line)
		return nil
	case incomplete == d.Len():
		return fmt.Errorf("every row misses a value that is needed (%s); leave out a column, or change the marks with [Missing]", describeGaps(gaps))
	case left == 0:
		return errors.New("[Weights]: every complete row has the weight 0")
	}
	d.log.note(fmt.Sprintf("%s, leaving %d", line, left))
	if float64(incomplete) > heavyLoss*float64(d.Len()) {
		d.lost = fmt.Sprintf("missing values dropped %d of %d rows (%s)", incomplete, d.Len(), describeGaps(gaps))
		d.log.warn(gaps[0].column, d.lost+"; leave a column out to keep them")
	}
	d.rows, d.kept = left, make([]int32, 0, left)
	for row, gone := range dropped {
		if !gone {
			d.kept = append(d.kept, int32(row))
		}
	}
	return nil
}

// levelCounts counts the rows of each level of a category.
func levelCounts(c design.Column) []int {
	counts := make([]int, len(c.Levels))
	for _, level := range c.All {
		if !math.IsNaN(level) {
			counts[int(level)]++
		}
	}
	return counts
}

func withoutUnusedLevels(c design.Column) design.Column {
	if c.Levels == nil {
		return c
	}
	var used []int
	for level, count := range levelCounts(c) {
		if count > 0 {
			used = append(used, level)
		}
	}
	return formula.Relevel(c, used)
}
