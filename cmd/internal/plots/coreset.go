// Package plots draws the reports of package subset.
package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
	"github.com/pith/pith/subset"
)

const (
	// maxTicks is how many names fit under a panel.
	maxTicks = 20
	// halfInterval is the standard deviations to each side of a 95% normal interval.
	halfInterval = 1.959964
)

// coresetPlot gathers panels and their numbers.
type coresetPlot struct {
	harness.Figure
	values map[string][]cli.Value
}

// Coreset draws the groups' shares and the two fits, and returns the files by extension.
func Coreset(s *subset.CoresetReport) (map[string][]byte, error) {
	p := coresetPlot{values: map[string][]cli.Value{}}
	for groups := s.Groups; len(groups) > 0; {
		end := slices.IndexFunc(groups, func(g subset.Group) bool { return g.Grouping != groups[0].Grouping })
		if end < 0 {
			end = len(groups)
		}
		p.addShares(groups[:end])
		groups = groups[end:]
	}
	models := s.Models
	if len(models) == 0 && len(s.Coefficients) > 0 {
		models = []subset.ModelReport{s.ModelReport}
	}
	for i, m := range models {
		title := "Parameters"
		if len(models) > 1 {
			title = fmt.Sprint("Model ", i+1)
		}
		p.addCoefficients(title, m)
	}
	return cli.Draw(p.Figure, p.values)
}

// add puts the next value on a curve of the last panel.
func (p *coresetPlot) add(label string, y, spread subset.Measure) {
	panel, key := &p.Panels[len(p.Panels)-1], fmt.Sprint(len(p.Panels), label)
	if p.values[key] == nil {
		panel.Curves = append(panel.Curves, harness.Curve{Series: harness.Series{Metric: key}, Label: label})
	}
	p.values[key] = append(p.values[key], cli.Value{X: float64(len(p.values[key])), Y: float64(y), Spread: float64(spread)})
}

func (p *coresetPlot) addShares(groups []subset.Group) {
	panel := harness.Panel{Kind: harness.Bars, Title: "Shares of " + groups[0].Grouping, YLabel: "Share (%)"}
	if len(groups) > maxTicks {
		panel.Title += fmt.Sprintf(": the %d largest of %d", maxTicks, len(groups))
		groups = greatest(groups, func(g subset.Group) float64 { return g.DataShare })
	}
	for _, g := range groups {
		panel.Ticks = append(panel.Ticks, g.Label)
	}
	p.Panels = append(p.Panels, panel)
	for _, g := range groups {
		p.add("Data", subset.Measure(100*g.DataShare), 0)
		p.add("Coreset", subset.Measure(100*g.WeightShare), 0)
		p.add("Coreset, unweighted", subset.Measure(100*g.RowShare), 0)
	}
}

// addCoefficients draws the intervals twice: on their own scale they are often too narrow to compare.
func (p *coresetPlot) addCoefficients(title string, m subset.ModelReport) {
	coefficients := m.Coefficients
	panel := harness.Panel{Kind: harness.Intervals, Title: title + ", with 95% intervals", YLabel: "Standardised value"}
	if len(coefficients) > maxTicks {
		panel.Title += fmt.Sprintf(": the %d of %d that moved most", maxTicks, len(coefficients))
		coefficients = MovedMost(coefficients)
	}
	coefficients = slices.Concat(coefficients, m.ExtraParameters[:min(maxTicks, len(m.ExtraParameters))])
	for _, c := range coefficients {
		panel.Ticks = append(panel.Ticks, c.Name)
	}
	p.Panels = append(p.Panels, panel)
	for _, c := range coefficients {
		p.add("Data", c.DataMode, halfInterval*c.DataSD)
		p.add("Coreset", c.CoresetMode, halfInterval*c.CoresetSD)
	}
	panel.Title, panel.YLabel = "The same, against the data's fit", "Shift (posterior standard deviations)"
	p.Panels = append(p.Panels, panel)
	for _, c := range coefficients {
		p.add("Data", 0, halfInterval)
		p.add("Coreset", c.Shift, halfInterval*c.CoresetSD/c.DataSD)
	}
}

// greatest returns the maxTicks items of greatest size; ties go to the earlier.
func greatest[T any](items []T, size func(T) float64) []T {
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(size(b), size(a)) })[:maxTicks]
}

// MovedMost returns as many coefficients as a panel can name, by the size of their shifts.
func MovedMost(coefficients []subset.Coefficient) []subset.Coefficient {
	return greatest(coefficients, func(c subset.Coefficient) float64 { return math.Abs(float64(c.Shift)) })
}
