// Package subset takes a table to a small subset of it: a [Coreset] that keeps a
// model's posterior, [Prototypes] that keep its distribution, or the sparse
// table of [Sparsify]. [Solve] does the same for the rows of a matrix.
//
// Each takes a source, which may be files or columns in memory, and a spec, whose
// fields are named after the flags of the pith command. It returns a report,
// whose JSON is what that command prints. Errors and notes name a field of the
// spec or of the source's options in square brackets, as in [Size].
package subset

import (
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/progress"
)

// ErrFailed matches an error that is no fault of the input: the arithmetic broke
// down, or a temporary file could not be written.
var ErrFailed = fault.ErrFailed

// Warning is something in the input that may spoil the result.
type Warning struct {
	// Column is empty if the warning concerns no one column.
	Column string `json:"column"`
	Text   string `json:"text"`
}

// Progress says how far some work is. A function that takes it may be called from
// several goroutines at once.
type Progress struct {
	Stage string
	// Done is the stage's finished share. It stays 0 where that cannot be known.
	Done float64
}

func withProgress(ctx context.Context, onProgress func(Progress)) context.Context {
	if onProgress == nil {
		return ctx
	}
	return progress.With(ctx, func(stage string, done float64) { onProgress(Progress{stage, done}) })
}

// Remarks are what a report tells its reader beside the numbers.
type Remarks struct {
	// Notes holds every remark, the warnings' texts included.
	Notes    []string  `json:"notes"`
	Warnings []Warning `json:"warnings"`
}

// recorder gathers remarks, and passes each warning on as it arises.
type recorder struct {
	Remarks
	onWarning func(Warning)
}

func newRecorder(onWarning func(Warning)) *recorder {
	return &recorder{Remarks{Notes: []string{}, Warnings: []Warning{}}, onWarning}
}

func (r *recorder) note(notes ...string) { r.Notes = append(r.Notes, notes...) }

func (r *recorder) warn(column, text string) {
	w := Warning{column, text}
	if slices.Contains(r.Warnings, w) {
		return
	}
	r.Warnings = append(r.Warnings, w)
	r.note(text)
	if r.onWarning != nil {
		r.onWarning(w)
	}
}

// Measure is a number that is null in JSON where it has no finite value.
type Measure float64

// MarshalJSON implements [json.Marshaler].
func (m Measure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(m)) || math.IsInf(float64(m), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(m))
}

var unmeasured = Measure(math.NaN())
