package subset

import (
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/large"
)

// grouping is one way of dividing the rows.
type grouping struct {
	// name is the file or column that holds the labels.
	name string
	// labels are the groups' names, sorted.
	labels []string
	// of gives each row's index into labels.
	of    []int
	sizes []int
	// totals holds each group's input weight, or is nil if rows count equally.
	totals []float64
}

// weigh makes the groups' shares follow the rows' weights, if there are any.
func (g *grouping) weigh(weights []float64) {
	if weights == nil {
		return
	}
	g.totals = make([]float64, len(g.labels))
	for row, group := range g.of {
		g.totals[group] += weights[row]
	}
}

// groupBy makes a group of the rows that share a key. The groups are in the order of their keys.
func groupBy[K comparable](name string, rows int, keyOf func(row int) K, compare func(a, b K) int, label func(K) string) grouping {
	number := map[K]int{}
	for row := range rows {
		number[keyOf(row)] = 0
	}
	g := grouping{name: name, of: make([]int, rows), sizes: make([]int, len(number))}
	for i, key := range slices.SortedFunc(maps.Keys(number), compare) {
		number[key], g.labels = i, append(g.labels, label(key))
	}
	for row := range rows {
		g.of[row] = number[keyOf(row)]
		g.sizes[g.of[row]]++
	}
	return g
}

func newGrouping(name string, labels []string) grouping {
	return groupBy(name, len(labels), func(row int) string { return labels[row] }, strings.Compare, strings.Clone)
}

// columnGrouping takes a category whose levels all occur. The rows that lack one are a last group.
func columnGrouping(c design.Column) grouping {
	g := grouping{name: c.Name, labels: c.Levels, of: large.Make[int](c.Len), sizes: make([]int, len(c.Levels)+1)}
	missing := len(c.Levels)
	for row, level := range c.All {
		if g.of[row] = missing; !math.IsNaN(level) {
			g.of[row] = int(level)
		}
		g.sizes[g.of[row]]++
	}
	if g.sizes[missing] == 0 {
		g.sizes = g.sizes[:missing]
		return g
	}
	label := "(missing)"
	for slices.Contains(c.Levels, label) {
		label = "(" + label + ")"
	}
	g.labels = append(slices.Clip(c.Levels), label)
	return g
}

// cross returns the grouping by all the groupings at once, with labels joined by slashes.
func cross(groupings []grouping) grouping {
	crossed := groupings[0]
	for _, g := range groupings[1:] {
		// Numbering the pairs keeps apart groups whose joined labels happen to agree.
		crossed = groupBy(crossed.name+"/"+g.name, len(g.of),
			func(row int) [2]int { return [2]int{crossed.of[row], g.of[row]} },
			func(a, b [2]int) int { return slices.Compare(a[:], b[:]) },
			func(pair [2]int) string { return crossed.labels[pair[0]] + "/" + g.labels[pair[1]] })
	}
	return crossed
}

// Group is a group's part of the data and of a selection.
type Group struct {
	Grouping    string  `json:"grouping"`
	Label       string  `json:"label"`
	Rows        int     `json:"rows"`
	Count       int     `json:"count"`
	Weight      float64 `json:"weight"`
	DataShare   float64 `json:"data_share"`
	RowShare    float64 `json:"row_share"`
	WeightShare float64 `json:"weight_share"`
}

func summariseGroups(groupings []grouping, w sparse.Weights) []Group {
	all := []Group{}
	for _, g := range groupings {
		groups, total := make([]Group, len(g.labels)), 0.0
		for i, point := range w.Points {
			groups[g.of[point]].Count++
			groups[g.of[point]].Weight += w.Values[i]
			total += w.Values[i]
		}
		dataWeight := floats.Sum(g.totals)
		for i := range groups {
			s := &groups[i]
			s.Grouping, s.Label, s.Rows, s.DataShare = g.name, g.labels[i], g.sizes[i], float64(g.sizes[i])/float64(len(g.of))
			if g.totals != nil {
				s.DataShare = g.totals[i] / dataWeight
			}
			if total > 0 {
				s.RowShare, s.WeightShare = float64(s.Count)/float64(len(w.Points)), s.Weight/total
			}
		}
		all = append(all, groups...)
	}
	return all
}
