package harness

import (
	"context"
	"errors"
	"reflect"

	"github.com/pith/pith/harness/internal/erased"
	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/scope"
)

// Registered is an [Experiment] with any type of parameters, so that several
// can share a list. Make one with [Register].
type Registered erased.Box[Figure, Claim, Dataset, Target]

type bound = erased.Bound[Figure, Claim, Dataset, Target]

// Register wraps an experiment for package cli. It changes no global state.
func Register[P any](e Experiment[P]) Registered {
	return Registered(erased.Hide(erased.Experiment[Figure, Claim, Dataset, Target]{
		Name:        e.Name,
		Summary:     e.Summary,
		Parameters:  reflect.TypeFor[P](),
		TakesGuests: e.Join != nil,
		Bind:        func(p reflect.Value, s scope.Scope) (bound, error) { return e.bind(p.Interface().(P), s) },
	}))
}

// Name returns the experiment's name.
func (r Registered) Name() string {
	return erased.Box[Figure, Claim, Dataset, Target](r).Open().Name
}

func (e Experiment[P]) bind(p P, s scope.Scope) (bound, error) {
	if e.Run == nil || e.Figure == nil {
		return bound{}, errors.New("an experiment needs both Run and Figure")
	}
	if e.Join != nil {
		var err error
		if p, err = e.Join(p, guestsOf(s)); err != nil {
			return bound{}, err
		}
	}
	if e.Validate != nil {
		if err := e.Validate(p); err != nil {
			return bound{}, err
		}
	}
	b := bound{
		Portable: e.Portable && len(s.Commands) == 0,
		Cases:    []string{PaperCase},
		Data:     func() ([]Dataset, error) { return nil, nil },
		Figure:   func() Figure { return e.Figure(p) },
		Run: func(ctx context.Context, id record.ID) (map[record.Key]float64, error) {
			t := &Trial{Case: id.Case, Index: id.Index, id: id, scope: s}
			if err := e.Run(ctx, t, p); err != nil {
				return nil, err
			}
			return t.log.Values, t.log.Err
		},
	}
	if e.Cases != nil {
		if cases := e.Cases(p); len(cases) > 0 {
			b.Cases = cases
		}
	}
	if e.Claims != nil {
		b.Claims = e.Claims(p)
	}
	if e.MaxTrials != nil {
		b.MaxTrials = e.MaxTrials(p)
	}
	if e.Targets != nil {
		b.Targets = e.Targets(p)
	}
	if e.Data != nil {
		b.Data = func() ([]Dataset, error) { return e.Data(p) }
	}
	return b, nil
}
