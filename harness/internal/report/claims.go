package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/harness"
	testclaim "github.com/pith/pith/harness/internal/claim"
	"github.com/pith/pith/harness/internal/result"
)

// noSource stands for an empty source. It and ownSources are not papers.
const noSource = "no source"

var ownSources = []string{"control", "ours", noSource}

type claim struct {
	result.Finding
	Experiment string
	// Anchor is the claim's place in the page.
	Anchor string
	// Test says what is subtracted from what, and what is claimed of the difference.
	Test string
	// EffectName and IntervalName say what the numbers are.
	EffectName, IntervalName string
}

func describeClaims(experiment string, specs []harness.Claim, stored *result.Stored) Claims {
	var described Claims
	for i, f := range stored.Findings {
		f.Statement, f.Source = cmp.Or(f.Statement, f.Claim), cmp.Or(f.Source, noSource)
		c := claim{Finding: f, Experiment: experiment, Anchor: fmt.Sprintf("%s.%d", experiment, i+1), EffectName: "effect", IntervalName: "interval or range"}
		if at := slices.IndexFunc(specs, func(s harness.Claim) bool { return s.Name == f.Claim }); at >= 0 {
			c.explain(specs[at], stored.Table)
		}
		described = append(described, c)
	}
	slices.SortStableFunc(described, func(a, b claim) int { return cmp.Compare(sourceRank(a.Source), sourceRank(b.Source)) })
	return described
}

// sourceRank is negative for a paper.
func sourceRank(source string) int { return slices.Index(ownSources, source) }

func (c *claim) explain(spec harness.Claim, table *result.Table) {
	equal := "always 0"
	if spec.Tolerance != 0 {
		equal = "always within ±" + exact(spec.Tolerance)
	}
	c.Test = difference(spec) + ", claimed " + map[harness.Relation]string{
		harness.Below:        "below 0 on average",
		harness.Above:        "above 0 on average",
		harness.AlwaysEqual:  equal,
		harness.AlwaysAtMost: "never above " + exact(spec.Tolerance),
	}[spec.Relation]
	if spec.Relation == harness.AlwaysEqual || spec.Relation == harness.AlwaysAtMost {
		c.EffectName, c.IntervalName = "worst", "range of trials"
		return
	}
	c.EffectName, c.IntervalName = "mean", "95% interval"
	if samples, err := testclaim.Samples(spec, table); err == nil && len(samples) > 1 && c.Verdict != result.Holds {
		c.IntervalName = fmt.Sprintf("95%% interval, widened for %d x", len(samples))
	}
}

// difference writes Left − Right, with the metric once if they share it.
func difference(spec harness.Claim) string {
	name := func(s harness.Series) string {
		if s.Case == "" || s.Case == harness.PaperCase {
			return s.Method
		}
		return s.Method + " (" + s.Case + ")"
	}
	left := spec.Left.Metric + " of " + name(spec.Left)
	switch {
	case spec.Right == harness.Series{} && spec.Constant == 0:
		return left
	case spec.Right == harness.Series{}:
		return left + " minus " + exact(spec.Constant)
	case spec.Right.Metric == spec.Left.Metric:
		return left + " minus " + name(spec.Right)
	}
	return left + " minus " + spec.Right.Metric + " of " + name(spec.Right)
}

// HasInterval is false for a mean of one trial.
func (c claim) HasInterval() bool { return !math.IsNaN(c.Low) }

// Claims are tested claims, in the order shown.
type Claims []claim

func (cs Claims) where(keep func(claim) bool) Claims {
	return slices.DeleteFunc(slices.Clone(cs), func(c claim) bool { return !keep(c) })
}

// OfPapers returns the claims that a paper makes.
func (cs Claims) OfPapers() Claims {
	return cs.where(func(c claim) bool { return sourceRank(c.Source) < 0 })
}

// NotOfPapers returns the controls and our own claims.
func (cs Claims) NotOfPapers() Claims {
	return cs.where(func(c claim) bool { return sourceRank(c.Source) >= 0 })
}

// With returns the claims that have a verdict.
func (cs Claims) With(v result.Verdict) Claims {
	return cs.where(func(c claim) bool { return c.Verdict == v })
}

// Tally counts the verdicts in words.
func (cs Claims) Tally() string {
	return fmt.Sprintf("%d held, %d failed and %d stayed open", len(cs.With(result.Holds)), len(cs.With(result.Fails)), len(cs.With(result.Inconclusive)))
}

// Group is claims that share a source or a verdict.
type Group struct {
	Name   string
	Claims Claims
}

// BySource groups the claims, the papers first.
func (cs Claims) BySource() []Group {
	var groups []Group
	for _, c := range cs {
		if !slices.ContainsFunc(groups, func(g Group) bool { return g.Name == c.Source }) {
			groups = append(groups, Group{c.Source, cs.where(func(other claim) bool { return other.Source == c.Source })})
		}
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(sourceRank(a.Name), sourceRank(b.Name)) })
	return groups
}

// ByVerdict groups the claims, the failures first.
func (cs Claims) ByVerdict() []Group {
	groups := []Group{{"Failed", cs.With(result.Fails)}, {"Stayed open", cs.With(result.Inconclusive)}, {"Held", cs.With(result.Holds)}}
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Claims) == 0 })
}
