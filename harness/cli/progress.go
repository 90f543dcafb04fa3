package cli

import (
	"io"
	"iter"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/pith/pith/harness/internal/run"
	"github.com/pith/pith/internal/terminal"
)

// progress counts trials in a bar, if its writer is a terminal. What is written
// to it appears above the bar.
type progress struct {
	io.Writer
	display *mpb.Progress
	bar     *mpb.Bar
	// reused counts the outcomes that came from the cache.
	reused int
}

func newProgress(w io.Writer, trials int) *progress {
	if !terminal.Is(w) || trials == 0 {
		return &progress{Writer: w}
	}
	display := mpb.New(mpb.WithOutput(terminal.Raw(w)), mpb.WithWidth(60))
	bar := display.AddBar(int64(trials), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.CountersNoUnit("%d/%d trials")),
		mpb.AppendDecorators(decor.Elapsed(decor.ET_STYLE_GO)))
	return &progress{Writer: terminal.Plain(display), display: display, bar: bar}
}

// count passes outcomes on, and advances the bar after each.
func (p *progress) count(outcomes iter.Seq[run.Outcome]) iter.Seq[run.Outcome] {
	return func(yield func(run.Outcome) bool) {
		for outcome := range outcomes {
			if !yield(outcome) {
				return
			}
			if outcome.Reused {
				p.reused++
			}
			if p.bar != nil {
				p.bar.Increment()
			}
		}
	}
}

// close removes the bar. Nothing may be written to p afterwards.
func (p *progress) close() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
	}
}
