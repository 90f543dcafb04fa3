// Package fault tells a run that failed from input that was bad.
package fault

import "errors"

// ErrFailed marks an error that sound input can meet: the arithmetic broke down,
// or a temporary file could not be written.
var ErrFailed = errors.New("the run failed")

type failure struct{ error }

func (f failure) Unwrap() []error { return []error{f.error, ErrFailed} }

// Failure makes err match [ErrFailed], and keeps its words. Failure(nil) is nil.
func Failure(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}
