package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/pith/pith/subset"
)

const (
	// Work that ends sooner than this shows no bar.
	barDelay = 400 * time.Millisecond
	barSteps = 1000
)

// progressBar shows the stage of long work, if standard error is a terminal.
type progressBar struct {
	stderr io.Writer
	start  time.Time
	latest atomic.Pointer[subset.Progress]

	mutex sync.Mutex
	// timer is set from the first report until the bar is hidden.
	timer   *time.Timer
	display *mpb.Progress
	bar     *mpb.Bar
}

func newProgressBar(cmd *cobra.Command) *progressBar {
	return &progressBar{stderr: cmd.ErrOrStderr(), start: time.Now()}
}

// listener returns nil where there is no one to watch.
func (p *progressBar) listener() func(subset.Progress) {
	if file, ok := p.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return func(at subset.Progress) {
		p.latest.Store(&at)
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.timer == nil {
			p.timer = time.AfterFunc(barDelay, p.show)
		}
		if p.bar != nil {
			p.bar.SetCurrent(int64(at.Done * barSteps))
		}
	}
}

func (p *progressBar) show() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil || p.bar != nil {
		return
	}
	p.display = mpb.New(mpb.WithOutput(p.stderr), mpb.WithWidth(30))
	// A bar that starts without a total does not complete when a stage does.
	p.bar = p.display.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
		return fmt.Sprint(time.Since(p.start).Round(time.Second), " ", p.latest.Load().Stage)
	})))
	p.bar.SetTotal(barSteps, false)
}

// hide clears the bar, until the next report.
func (p *progressBar) hide() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if p.bar != nil {
		p.bar.Abort(true)
		p.display.Wait()
	}
	p.timer, p.bar = nil, nil
}

func (p *progressBar) warn(w subset.Warning) {
	p.hide()
	fmt.Fprintln(p.stderr, "warning:", spell(w.Text))
}
