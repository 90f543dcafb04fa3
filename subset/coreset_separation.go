package subset

import (
	"fmt"
	"math"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
)

// extent is the range of a predictor among some rows.
type extent struct{ low, high float64 }

func (e *extent) cover(value float64) { e.low, e.high = min(e.low, value), max(e.high, value) }

// warnOfSeparation names each predictor that alone sends a coefficient to
// infinity: the likelihood keeps rising that way, and only the prior stops it.
func (m *codedModel) warnOfSeparation(log *recorder) {
	kind := m.family.Response
	if kind != model.Binary && kind != model.Count {
		return
	}
	// By predictor: each level's rows without and with an event, and the extent of each kind of row.
	counts, extents := make([][][2]int, len(m.predictors)), make([][2]extent, len(m.predictors))
	for i, p := range m.predictors {
		none := extent{math.Inf(1), math.Inf(-1)}
		counts[i], extents[i] = make([][2]int, len(p.Levels)), [2]extent{none, none}
	}
	var ys, xs []float64
	for rows := range design.Batches(m.y.Len) {
		if ys == nil {
			ys, xs = make([]float64, len(rows)), make([]float64, len(rows))
		}
		m.y.Read(ys[:len(rows)], rows)
		for i, p := range m.predictors {
			p.Read(xs[:len(rows)], rows)
			for r, x := range xs[:len(rows)] {
				event := int(min(ys[r], 1))
				if p.Levels != nil {
					counts[i][int(x)][event]++
				} else {
					extents[i][event].cover(x)
				}
			}
		}
	}
	for i, p := range m.predictors {
		causes := oneSidedLevels(p, counts[i], kind)
		if p.Levels == nil && separates(extents[i][0], extents[i][1], kind) {
			causes = []string{fmt.Sprintf("%q separates the rows with events from those without", p.Name)}
		}
		for _, cause := range causes {
			log.warn(p.Name, cause+", so only the prior bounds the fit there")
		}
		m.unbounded = append(m.unbounded, causes...)
	}
}

// oneSidedLevels describes the levels that have no events or, for a binary response, nothing else.
func oneSidedLevels(p design.Column, counts [][2]int, kind model.Response) (causes []string) {
	if len(p.Levels) < 2 {
		return nil
	}
	for missing, what := range []string{"only events", "no events"} {
		var names []string
		for level, count := range counts {
			if count[missing] == 0 && (missing == 1 || kind == model.Binary) {
				names = append(names, p.Name+"="+p.Levels[level])
			}
		}
		if names != nil {
			causes = append(causes, fmt.Sprintf("the rows of %s have %s", listNames(names, 5), what))
		}
	}
	return causes
}

// separates reports whether a threshold has all events on one side, and all other
// rows on the other. Counts must also have all their events at that threshold.
func separates(without, with extent, kind model.Response) bool {
	varies := min(without.low, with.low) < max(without.high, with.high)
	both := without.low <= without.high && with.low <= with.high
	apart := without.high <= with.low || with.high <= without.low
	return varies && both && apart && (kind == model.Binary || with.low == with.high)
}
