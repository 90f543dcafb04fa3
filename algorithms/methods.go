// Package algorithms lists the vector methods by name. Each is a
// [solver.Func] from one of the packages below this one.
package algorithms

import (
	"fmt"
	"strings"

	"github.com/pith/pith/algorithms/exchange"
	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/pursuit"
	"github.com/pith/pith/algorithms/sample"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/suggest"
)

// Traits says what a method can honour, and what it needs.
type Traits struct {
	// Quotas is set if it honours the quotas of groups, and not only a size.
	Quotas bool
	// NeedsGroups is set if, without quotas, it is only another method of the list.
	NeedsGroups bool
	// Samples is set if it draws rows at random, whatever their vectors.
	Samples bool
	// Thresholds is set if an iteration is a step of hard thresholding.
	Thresholds bool
}

// Method is a solver with its traits.
type Method struct {
	Name   string
	Solve  solver.Func
	Traits Traits
}

var methods = []Method{
	{"iht", iht.Solver{Variant: iht.Vanilla}.Solve, Traits{Quotas: true, Thresholds: true}},
	{"aiht1", iht.Solver{Variant: iht.AIHT1}.Solve, Traits{Quotas: true, Thresholds: true}},
	{"aiht2", iht.Solver{Variant: iht.AIHT2}.Solve, Traits{Quotas: true, Thresholds: true}},
	{"per-group", iht.Solver{Variant: iht.AIHT2, PerGroup: true}.Solve, Traits{Quotas: true, NeedsGroups: true, Thresholds: true}},
	{"giga", pursuit.GIGA, Traits{}},
	{"frank-wolfe", pursuit.FrankWolfe, Traits{}},
	{"omp", pursuit.OMP, Traits{}},
	{"exchange", exchange.Solve, Traits{Quotas: true}},
	{"uniform", sample.Uniform, Traits{Samples: true}},
	{"stratified", sample.Stratified, Traits{Quotas: true, NeedsGroups: true, Samples: true}},
}

// Names returns the names that [Lookup] knows.
func Names() []string {
	names := make([]string, len(methods))
	for i, method := range methods {
		names[i] = method.Name
	}
	return names
}

// Lookup returns the solver of the method of the given name.
func Lookup(name string) (solver.Func, error) {
	method, err := Find(name)
	return method.Solve, err
}

// Find returns the method of the given name.
func Find(name string) (Method, error) {
	for _, method := range methods {
		if method.Name == name {
			return method, nil
		}
	}
	return Method{}, fmt.Errorf("there is no method %q among %s%s", name, strings.Join(Names(), ", "), suggest.Hint(name, Names()))
}
