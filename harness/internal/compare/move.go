package compare

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/result"
	"github.com/pith/pith/internal/portable"
)

// alpha is the chance that an interval misses, and bounds the chance that any
// row of an experiment is called clear when none has moved.
const alpha = 0.05

// Move is the change in a row's mean, from A to B.
type Move struct {
	record.Key
	A, B, Change float64
	// Low and High bound the row's own 95% interval. P is its two-sided p-value,
	// adjusted for the number of rows. All are NaN if a side has one trial.
	Low, High, P float64
	// Size is the change as a share of the largest mean of its metric.
	Size float64
}

// Clear reports whether chance is an unlikely cause, given how many rows there are.
func (m Move) Clear() bool { return m.P <= alpha }

// measure gives Student's interval on the paired differences, or else Welch's.
func measure(key record.Key, a, b []float64, paired bool) Move {
	sa, sb := result.Summarise(a), result.Summarise(b)
	m := Move{Key: key, A: sa.Mean, B: sb.Mean, Change: sb.Mean - sa.Mean}
	var standardError, freedom float64
	if paired {
		differences := make([]float64, len(a))
		for i := range a {
			differences[i] = record.Round(b[i] - a[i])
		}
		s := result.Summarise(differences)
		m.Change, standardError, freedom = s.Mean, s.Std/math.Sqrt(float64(s.N)), float64(s.N-1)
	} else {
		ea, eb := sa.Std/math.Sqrt(float64(sa.N)), sb.Std/math.Sqrt(float64(sb.N))
		standardError = math.Hypot(ea, eb)
		// Welch and Satterthwaite, in shares of the error so that no power overflows.
		freedom = 1 / (math.Pow(ea/standardError, 4)/float64(sa.N-1) + math.Pow(eb/standardError, 4)/float64(sb.N-1))
	}
	switch {
	case !portable.Finite(standardError) || !portable.Finite(m.Change):
		m.Low, m.High, m.P = math.NaN(), math.NaN(), math.NaN()
	case standardError == 0:
		m.Low, m.High = m.Change, m.Change
	default:
		t := distuv.StudentsT{Sigma: 1, Nu: freedom}
		half := -t.Quantile(alpha/2) * standardError
		m.Low, m.High, m.P = m.Change-half, m.Change+half, 2*t.Survival(math.Abs(m.Change)/standardError)
	}
	return m
}

// adjust applies Holm's correction for a family of that many rows, which holds
// however the rows are correlated. Rows that did not change count as p = 1.
func adjust(moves []Move, rows int) {
	slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(a.P, b.P) })
	highest := 0.0
	for i := range moves {
		if p := moves[i].P; !math.IsNaN(p) {
			highest = max(highest, min(1, p*float64(rows)))
			moves[i].P = highest
			rows--
		}
	}
}
