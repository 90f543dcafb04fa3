package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pith/pith/harness/internal/report"
	"github.com/pith/pith/internal/plural"
)

const claimsFlag = "claims"

// listsClaims reports whether a run prints the table of every claim. Where there
// is a scorecard, that takes its place.
func (b *batch) listsClaims(cmd *cobra.Command) bool {
	if cmd.Flags().Changed(claimsFlag) {
		asked, _ := cmd.Flags().GetBool(claimsFlag)
		return asked
	}
	if b.goal.Metric != "" {
		return false // The best settings are the answer.
	}
	hasTargets := false
	for _, e := range b.plan {
		hasTargets = hasTargets || len(e.Targets) > 0
	}
	return !b.concludes() || !hasTargets
}

// concludes reports whether the run ends with the report and the scorecard.
func (b *batch) concludes() bool { return b.report && b.swept == nil }

// conclude writes the report, and prints the scorecard and whether the numbers moved.
func (p *program) conclude(ctx context.Context, cmd *cobra.Command, b *batch) error {
	r, paths, err := p.writeReport(ctx, b.out, nil, report.HTML)
	if err != nil {
		return fmt.Errorf("the results are written, but the report is not: %w", err)
	}
	w := cmd.OutOrStdout()
	if b.listsClaims(cmd) {
		w = cmd.ErrOrStderr() // The table is then alone on standard output.
	}
	var text strings.Builder
	standing := b.describeMoves(&text)
	if len(r.Scorecard) > 0 {
		text.WriteString("\n" + r.Scorecard.Text())
	}
	text.WriteString(standing + "\n")
	if skipped := len(p.names) - len(b.plan); skipped > 0 {
		fmt.Fprintf(&text, "Not rerun here, for want of data: %s", plural.Count(skipped, "experiment"))
		if p.Fetch != nil {
			text.WriteString(" (--fetch downloads it)")
		}
		text.WriteString(".\n")
	}
	fmt.Fprintf(&text, "The report is %s", paths[0])
	if !b.listsClaims(cmd) {
		text.WriteString("; --claims lists every claim here.")
	}
	_, err = io.WriteString(w, text.String()+"\n")
	return err
}

// describeMoves writes what moved in each experiment, and returns a sentence on the whole.
func (b *batch) describeMoves(w io.Writer) string {
	var compared, moved int
	for _, e := range b.plan {
		d, ok := b.moves[e]
		if !ok {
			continue
		}
		compared++
		if lines := d.Digest(); len(lines) > 0 {
			moved++
			printList(w, e.Name+" differs from its committed results:", lines)
		}
	}
	switch uncompared := len(b.plan) - compared; {
	case compared == 0:
		return "There are no committed results here to compare with."
	case moved > 0:
		return fmt.Sprintf("The numbers are NOT the committed ones in %d of %s; see above.", moved, plural.Count(compared, "experiment"))
	case uncompared > 0:
		return fmt.Sprintf("The numbers are the committed ones in %s; %d had none.", plural.Count(compared, "experiment"), uncompared)
	}
	return fmt.Sprintf("The numbers are the committed ones, in %s.", plural.Count(compared, "experiment"))
}
