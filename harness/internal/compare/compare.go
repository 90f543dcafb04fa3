// Package compare says what differs between two stored runs of an experiment.
// It needs their files alone.
package compare

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/harness/internal/check"
	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/result"
)

// Difference is what changed from run A to run B.
type Difference struct {
	// Settings and Verdicts have a line for each change.
	Settings, Verdicts []string
	OnlyA, OnlyB       []record.Key
	// Shared counts the rows that both have.
	Shared int
	Paired bool
	// Moves has the shared rows that differ: the clear ones first, each kind by
	// falling size, and then by key.
	Moves []Move
}

// Runs compares two results, whose tables must have no gaps.
func Runs(a, b result.Result) Difference {
	d := Difference{
		Settings: append(check.Settings(a.Manifest, b.Manifest), check.Data(a.Manifest.Data, b.Manifest.Data)...),
		Verdicts: verdicts(a.Findings, b.Findings),
		Paired:   a.Manifest.Seed == b.Manifest.Seed && a.Table.Trials == b.Table.Trials,
	}
	if a.Manifest.Arithmetic != b.Manifest.Arithmetic {
		d.Settings = append(d.Settings, fmt.Sprintf("the arithmetic is %s, but was %s", b.Manifest.Arithmetic, a.Manifest.Arithmetic))
	}
	for _, key := range b.Table.Keys() {
		if a.Table.Rows[key] == nil {
			d.OnlyB = append(d.OnlyB, key)
		}
	}
	scales := map[string]float64{}
	for _, key := range a.Table.Keys() {
		was, is := a.Table.Rows[key], b.Table.Rows[key]
		if is == nil {
			d.OnlyA = append(d.OnlyA, key)
			continue
		}
		d.Shared++
		scales[key.Metric] = max(scales[key.Metric], math.Abs(result.Summarise(was).Mean), math.Abs(result.Summarise(is).Mean))
		if !same(was, is) {
			d.Moves = append(d.Moves, measure(key, was, is, d.Paired && len(was) == len(is)))
		}
	}
	for i, m := range d.Moves {
		if scale := scales[m.Metric]; scale > 0 {
			d.Moves[i].Size = math.Abs(m.Change) / scale
		}
	}
	adjust(d.Moves, d.Shared)
	slices.SortFunc(d.Moves, func(a, b Move) int {
		switch {
		case a.Clear() == b.Clear():
			return cmp.Or(cmp.Compare(b.Size, a.Size), a.Compare(b.Key))
		case a.Clear():
			return -1
		}
		return 1
	})
	return d
}

// same reports whether two rows agree trial by trial, or hold one constant.
func same(a, b []float64) bool {
	return slices.Equal(a, b) || min(slices.Min(a), slices.Min(b)) == max(slices.Max(a), slices.Max(b))
}

func verdicts(a, b []result.Finding) []string {
	find := func(findings []result.Finding, name string) int {
		return slices.IndexFunc(findings, func(f result.Finding) bool { return f.Claim == name })
	}
	var lines []string
	for _, was := range a {
		if i := find(b, was.Claim); i < 0 {
			lines = append(lines, fmt.Sprintf("%s: only in A, %s", was.Claim, showFinding(was)))
		} else if b[i].Verdict != was.Verdict {
			lines = append(lines, fmt.Sprintf("%s: %s → %s", was.Claim, showFinding(was), showFinding(b[i])))
		}
	}
	for _, is := range b {
		if find(a, is.Claim) < 0 {
			lines = append(lines, fmt.Sprintf("%s: only in B, %s", is.Claim, showFinding(is)))
		}
	}
	return lines
}
