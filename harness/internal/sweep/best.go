package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/harness/internal/config"
	"github.com/pith/pith/harness/internal/figure"
	"github.com/pith/pith/internal/suggest"
)

// Goal is what a sweep is tuned for.
type Goal struct {
	Metric  string `toml:"metric"`
	Highest bool   `toml:"highest"`
	// ReportedSeeds holds the seed of each experiment's own results.
	ReportedSeeds map[string]int64 `toml:"reported_seeds"`
}

// Best has a line for each case and method that records the goal's metric. It
// names the setting with the best mean at the last x. Swept seeds are averaged over.
func (s Sweep) Best(goal Goal) ([]string, error) {
	var lines, metrics []string
	for _, q := range s.quantities() {
		metrics = append(metrics, q.Metric)
		if q.Metric != goal.Metric {
			continue
		}
		for _, method := range slices.Sorted(maps.Keys(q.last)) {
			line := fmt.Sprintf("case %s, method %s: %s", q.Case, method, s.choose(q.last[method], goal.Highest))
			if q.placed {
				line += ", " + s.where(q)
			}
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		metrics = slices.Compact(slices.Sorted(slices.Values(metrics)))
		return nil, fmt.Errorf("there is no metric %q among %s%s", goal.Metric, strings.Join(metrics, ", "), suggest.Hint(goal.Metric, metrics))
	}
	return lines, nil
}

// choose describes the best setting, given a row for each point. Ties go to the earliest.
func (s Sweep) choose(rows map[int]figure.Stat, highest bool) string {
	var settings []string
	sums, counts := map[string]float64{}, map[string]float64{}
	for _, point := range slices.Sorted(maps.Keys(rows)) {
		setting := s.setting(point)
		if counts[setting] == 0 {
			settings = append(settings, setting)
		}
		sums[setting] += rows[point].Mean
		counts[setting]++
	}
	means := make([]float64, len(settings))
	for i, setting := range settings {
		means[i] = sums[setting] / counts[setting]
	}
	best, worst := slices.Min(means), slices.Max(means)
	if highest {
		best, worst = worst, best
	}
	if best == worst && len(settings) > 1 {
		return fmt.Sprintf("every setting gives %.4g", best)
	}
	return fmt.Sprintf("%s gives %.4g (the worst gives %.4g)", settings[slices.Index(means, best)], best, worst)
}

// setting labels a point without its seed.
func (s Sweep) setting(point int) string {
	keys, values := slices.Clone(s.Keys), slices.Clone(s.Points[point].Values)
	if at := slices.Index(keys, config.SeedKey); at >= 0 {
		keys, values = slices.Delete(keys, at, at+1), slices.Delete(values, at, at+1)
	}
	return Label(keys, values)
}
