package cli

import (
	"fmt"
	"io"
	"iter"

	"github.com/pith/pith/harness/internal/run"
	"github.com/pith/pith/internal/terminal"
)

// progress counts a plan's trials, and shows them in a bar if its writer is a terminal.
type progress struct {
	*terminal.Bar
	visible bool
	trials  int
	// reused counts the outcomes that came from the cache.
	reused int
}

func newProgress(w io.Writer, trials int) *progress {
	p := &progress{Bar: terminal.NewBar(w), visible: terminal.Is(w) && trials > 0, trials: trials}
	p.show(0)
	return p
}

// show sets the bar to a number of finished trials.
func (p *progress) show(done int) {
	if p.visible {
		p.Report(fmt.Sprintf("%d/%d trials", done, p.trials), float64(done)/float64(p.trials))
	}
}

// count passes outcomes on, and advances the bar after each.
func (p *progress) count(outcomes iter.Seq[run.Outcome]) iter.Seq[run.Outcome] {
	return func(yield func(run.Outcome) bool) {
		done := 0
		for outcome := range outcomes {
			if !yield(outcome) {
				return
			}
			if outcome.Reused {
				p.reused++
			}
			done++
			p.show(done)
		}
	}
}
