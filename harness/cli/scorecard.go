package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/report"
	"github.com/pith/pith/harness/internal/run"
)

func (p *program) scorecardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "scorecard",
		Short:   "Say from stored results which figures reproduce, without running anything",
		Example: p.examples("scorecard", "scorecard --format markdown --out "+p.scratch()),
		Args:    cobra.NoArgs,
	}
	out := cmd.Flags().String("out", ".", "read results/ in `DIR`")
	format := cmd.Flags().String("format", "text", "write `FORMAT`: text or markdown")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *format != "text" && *format != string(report.Markdown) {
			return Usage(fmt.Errorf("unknown format %q; choose text or markdown", *format))
		}
		project, err := p.project()
		if err != nil {
			return Usage(err)
		}
		card, err := report.Scorecard(cmd.Context(), project, run.Folder(*out), p.names)
		switch {
		case err != nil:
			return err
		case len(card) == 0:
			return Usage(errors.New("no experiment has Targets, so there is no scorecard"))
		case *format == string(report.Markdown):
			return report.WriteMarkdown(cmd.OutOrStdout(), card)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), card.Text())
		return err
	}
	return cmd
}
