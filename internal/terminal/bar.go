// Package terminal shows long work, and text from files, to a person who is watching.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

const (
	// Work that ends sooner than this shows no bar.
	barDelay = 400 * time.Millisecond
	barSteps = 1000
)

// Is reports whether w is a terminal that can redraw a line.
func Is(w io.Writer) bool {
	file, ok := Raw(w).(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Bar shows the stage of some work, and how far that is.
type Bar struct {
	stderr io.Writer
	start  time.Time
	stage  atomic.Pointer[string]

	mutex sync.Mutex
	// timer is set from the first report until the bar is hidden.
	timer   *time.Timer
	display *mpb.Progress
	bar     *mpb.Bar
}

// NewBar returns a bar that will be drawn on a terminal, once there is something to report.
func NewBar(stderr io.Writer) *Bar { return &Bar{stderr: stderr, start: time.Now()} }

// Report says that a share of a stage is done. Several goroutines may call it at once.
func (b *Bar) Report(stage string, done float64) {
	b.stage.Store(&stage)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.timer == nil {
		b.timer = time.AfterFunc(barDelay, b.show)
	}
	if b.bar != nil {
		b.bar.SetCurrent(int64(done * barSteps))
	}
}

func (b *Bar) show() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.timer == nil || b.bar != nil {
		return
	}
	b.display = mpb.New(mpb.WithOutput(Raw(b.stderr)), mpb.WithWidth(30))
	// A bar that starts without a total does not complete when a stage does.
	b.bar = b.display.AddBar(0, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
		return fmt.Sprint(time.Since(b.start).Round(time.Second), " ", *b.stage.Load())
	})))
	b.bar.SetTotal(barSteps, false)
}

// Write writes text above the bar if that is shown, and otherwise to its writer.
func (b *Bar) Write(text []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.bar == nil {
		return b.stderr.Write(text)
	}
	return Plain(b.display).Write(text)
}

// Hide clears the bar, until the next report.
func (b *Bar) Hide() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.timer != nil {
		b.timer.Stop()
	}
	if b.bar != nil {
		b.bar.Abort(true)
		b.display.Wait()
	}
	b.timer, b.bar = nil, nil
}
