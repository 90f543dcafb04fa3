// Package erased carries an experiment, without the type of its parameters,
// from package harness to the machinery below it. Package harness imports this
// one, so its Figure, Claim, Dataset and Target appear here as F, C, D and T.
package erased

import (
	"context"
	"reflect"

	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/scope"
)

// Experiment is an experiment whose parameters are still to be chosen.
type Experiment[F, C, D, T any] struct {
	Name, Summary string
	Parameters    reflect.Type
	TakesGuests   bool
	// Bind validates a value of type Parameters and fixes it.
	Bind func(reflect.Value, scope.Scope) (Bound[F, C, D, T], error)
}

// Bound is an experiment with its parameters. No function is nil.
type Bound[F, C, D, T any] struct {
	Portable  bool
	Cases     []string
	MaxTrials map[string]int
	Claims    []C
	Targets   []T
	Data      func() ([]D, error)
	Figure    func() F
	Run       func(context.Context, record.ID) (map[record.Key]float64, error)
}

// Box hides an experiment from code that cannot import this package.
type Box[F, C, D, T any] struct {
	experiment Experiment[F, C, D, T]
}

// Hide puts an experiment in a box.
func Hide[F, C, D, T any](e Experiment[F, C, D, T]) Box[F, C, D, T] { return Box[F, C, D, T]{e} }

// Open returns the experiment in the box.
func (b Box[F, C, D, T]) Open() Experiment[F, C, D, T] { return b.experiment }
