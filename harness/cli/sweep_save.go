package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/result"
	"github.com/pith/pith/harness/internal/run"
	"github.com/pith/pith/harness/internal/sweep"
	"github.com/pith/pith/internal/plural"
)

// saveSweeps tabulates and draws each sweep from the points that were saved.
func (b *batch) saveSweeps(cmd *cobra.Command, saved map[*run.Experiment][]result.Finding) error {
	for _, name := range slices.Sorted(maps.Keys(b.swept)) {
		s := sweep.Sweep{Keys: b.swept[name]}
		var missing []string
		for _, e := range b.plan {
			if e.Name != name {
				continue
			}
			if _, ok := saved[e]; !ok {
				missing = append(missing, b.label(e)+" failed, and is left out")
				continue
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			stored, err := result.Load(b.folder(e).Results(name))
			if err != nil {
				return err
			}
			s.Points = append(s.Points, sweep.Point{
				Values: sweptValues(e, s.Keys), Summaries: stored.Summaries, Findings: stored.Findings, Figure: e.Figure(),
			})
		}
		if len(s.Points) == 0 {
			continue
		}
		files, notes, err := s.Save(b.sweepFolder(name))
		if err != nil {
			return fmt.Errorf("the sweep of %s: %w", name, err)
		}
		printList(cmd.ErrOrStderr(), fmt.Sprintf("%s: wrote the sweep of %s to %s: %s",
			name, plural.Count(len(s.Points), "point"), b.sweepFolder(name), strings.Join(files, ", ")), append(missing, notes...))
		if b.goal.Metric != "" {
			if err := b.printBest(cmd, name, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// printBest names the best settings of a sweep, and warns if they were chosen on the reported trials.
func (b *batch) printBest(cmd *cobra.Command, name string, s sweep.Sweep) error {
	lines, err := s.Best(b.goal)
	if err != nil {
		return Usage(fmt.Errorf("the sweep of %s is written, but %w", name, err))
	}
	extreme := "lowest"
	if b.goal.Highest {
		extreme = "highest"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s: the %s mean %s\n  %s\n", name, extreme, b.goal.Metric, strings.Join(lines, "\n  "))
	seed, reports := b.goal.ReportedSeeds[name]
	if reports && slices.ContainsFunc(b.plan, func(e *run.Experiment) bool { return e.Name == name && e.Settings.Seed == seed }) {
		fmt.Fprintf(cmd.ErrOrStderr(), "Warning: %s was tuned on seed %d, the one that its results report, which flatters the best setting. Tune with another --seed.\n", name, seed)
	}
	return nil
}
