package harness

import (
	"context"
	"errors"
	"reflect"

	"github.com/pith/pith/harness/internal/record"
	"github.com/pith/pith/harness/internal/scope"
)

// Registered is an [Experiment] with any type of parameters, so that several
// can share a list. Make one with [Register]; its fields are for package cli.
type Registered struct {
	Name, Summary string
	// Parameters is the experiment's type P.
	Parameters reflect.Type
	// TakesCommands says whether the experiment has a Join.
	TakesCommands bool
	// Bind validates a value of type Parameters and fixes it.
	Bind func(reflect.Value, scope.Scope) (Bound, error)
}

// Bound is an experiment with its parameters fixed, as package cli runs it. No function is nil.
type Bound struct {
	Portable  bool
	Cases     []string
	MaxTrials map[string]int
	Claims    []Claim
	Targets   []Target
	Data      func() ([]Dataset, error)
	Figure    func() Figure
	Run       func(context.Context, record.ID) (map[record.Key]float64, error)
}

// Register wraps an experiment for package cli. It changes no global state.
func Register[P any](e Experiment[P]) Registered {
	return Registered{
		Name: e.Name, Summary: e.Summary, Parameters: reflect.TypeFor[P](), TakesCommands: e.Join != nil,
		Bind: func(p reflect.Value, s scope.Scope) (Bound, error) { return e.bind(p.Interface().(P), s) },
	}
}

func (e Experiment[P]) bind(p P, s scope.Scope) (Bound, error) {
	if e.Run == nil || e.Figure == nil {
		return Bound{}, errors.New("an experiment needs both Run and Figure")
	}
	if e.Join != nil {
		var err error
		if p, err = e.Join(p, guestsOf(s)); err != nil {
			return Bound{}, err
		}
	}
	if e.Validate != nil {
		if err := e.Validate(p); err != nil {
			return Bound{}, err
		}
	}
	b := Bound{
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
