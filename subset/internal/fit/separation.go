package fit

import (
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/design"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/internal/plural"
)

// extent is the range of a predictor among some rows.
type extent struct{ low, high float64 }

func (e *extent) cover(value float64) { e.low, e.high = min(e.low, value), max(e.high, value) }

// warnOfSeparation names each predictor that alone sends a coefficient to
// infinity: the likelihood keeps rising that way, and only the prior stops it.
func (m *Model) warnOfSeparation() {
	kind := m.Family.Response
	if kind != model.Binary && kind != model.Count {
		return
	}
	suspects := make([]*suspect, len(m.Predictors))
	for i, p := range m.Predictors {
		none := extent{math.Inf(1), math.Inf(-1)}
		suspects[i] = &suspect{Column: p, counts: make([][2]int, len(p.Levels)), extents: [2]extent{none, none}}
	}
	var ys, xs []float64
	for rows := range design.Batches(m.y.Len) {
		if ys == nil {
			ys, xs = make([]float64, len(rows)), make([]float64, len(rows))
		}
		m.y.Read(ys[:len(rows)], rows)
		for _, s := range suspects {
			s.Read(xs[:len(rows)], rows)
			s.observe(xs[:len(rows)], ys)
		}
		// More rows cannot undo an overlap, so most predictors are cleared by the first few.
		if suspects = slices.DeleteFunc(suspects, func(s *suspect) bool { return s.cleared(kind) }); len(suspects) == 0 {
			return
		}
	}
	for _, s := range suspects {
		causes := oneSidedLevels(s.Column, s.counts, kind)
		without, with := s.extents[0], s.extents[1]
		both := without.low <= without.high && with.low <= with.high
		varies := min(without.low, with.low) < max(without.high, with.high)
		if both && varies {
			causes = []string{fmt.Sprintf("%q separates the rows with events from those without", s.Name)}
		}
		for _, cause := range causes {
			m.table.Warn(s.Name, cause+", so only the prior bounds the fit there")
		}
		m.Unbounded = append(m.Unbounded, causes...)
	}
}

// suspect is a predictor that may separate. It counts each level's rows without and with
// an event or, if it holds numbers, has the extent of each kind of row.
type suspect struct {
	design.Column
	counts  [][2]int
	extents [2]extent
}

func (s *suspect) observe(xs, ys []float64) {
	for row, x := range xs {
		event := int(min(ys[row], 1))
		if s.Levels != nil {
			s.counts[int(x)][event]++
		} else {
			s.extents[event].cover(x)
		}
	}
}

// cleared reports whether the rows so far rule out separation. Numbers separate if a threshold has all events
// on one side, and all other rows on the other. Counts must also have all their events at that threshold.
func (s *suspect) cleared(kind model.Response) bool {
	if s.Levels != nil {
		return oneSidedLevels(s.Column, s.counts, kind) == nil
	}
	without, with := s.extents[0], s.extents[1]
	overlap := without.high > with.low && with.high > without.low
	return overlap || kind == model.Count && with.low < with.high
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
			causes = append(causes, fmt.Sprintf("the rows of %s have %s", plural.List(names, 5), what))
		}
	}
	return causes
}
