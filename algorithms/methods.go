// Package algorithms lists the vector methods by name. Each is a
// [solver.Func] from one of the packages below this one.
package algorithms

import (
	"fmt"
	"slices"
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
	// Totals is set if it honours a total on the weights, or one for each group.
	Totals bool
	// Floor is set if it honours a floor on the weights.
	Floor bool
	// Matroids is set if it honours every family of package constraint.
	Matroids bool
	// NeedsGroups is set if, without quotas, it is only another method of the list.
	NeedsGroups bool
	// Samples is set if it draws rows at random, whatever their vectors.
	Samples bool
	// Thresholds is set if an iteration is a step of hard thresholding.
	Thresholds bool
}

// Suit reports whether a method suits problems with the Quotas, Totals, Floor and Matroids of needs.
func (t Traits) Suit(needs Traits) bool {
	lacks := needs.Quotas && !t.Quotas || needs.Totals && !t.Totals || needs.Floor && !t.Floor || needs.Matroids && !t.Matroids
	return !lacks && (needs.Quotas || !t.NeedsGroups)
}

// Method is a solver with its traits.
type Method struct {
	Name   string
	Solve  solver.Func
	Traits Traits
}

// added has a line for each further method. It joins every experiment that it suits.
var added = []Method{}

// shipped holds the methods that experiments name for themselves.
var shipped = []Method{
	{"iht", iht.Solver{Variant: iht.Vanilla}.Solve, Traits{Quotas: true, Totals: true, Floor: true, Matroids: true, Thresholds: true}},
	{"aiht1", iht.Solver{Variant: iht.AIHT1}.Solve, Traits{Quotas: true, Totals: true, Floor: true, Matroids: true, Thresholds: true}},
	{"aiht2", iht.Solver{Variant: iht.AIHT2}.Solve, Traits{Quotas: true, Totals: true, Floor: true, Matroids: true, Thresholds: true}},
	{"per-group", iht.Solver{Variant: iht.AIHT2, PerGroup: true}.Solve, Traits{Quotas: true, Floor: true, NeedsGroups: true, Thresholds: true}},
	{"giga", pursuit.GIGA, Traits{}},
	{"frank-wolfe", pursuit.FrankWolfe, Traits{}},
	{"omp", pursuit.OMP, Traits{}},
	{"exchange", exchange.Solve, Traits{Quotas: true, Totals: true, Floor: true, Matroids: true}},
	{"uniform", sample.Uniform, Traits{Totals: true, Floor: true, Samples: true}},
	{"stratified", sample.Stratified, Traits{Quotas: true, Totals: true, Floor: true, NeedsGroups: true, Samples: true}},
}

// Names returns the names that [Find] knows.
func Names() []string {
	var names []string
	for _, method := range slices.Concat(shipped, added) {
		names = append(names, method.Name)
	}
	return names
}

// Added returns the methods beyond pith's own, each as [Method.Supervised] makes it.
func Added() []Method {
	methods := slices.Clone(added)
	for i, method := range methods {
		methods[i] = method.Supervised()
	}
	return methods
}

// Find returns the method of the given name. An answer of its that is not feasible becomes an error.
func Find(name string) (Method, error) {
	for _, method := range shipped {
		if method.Name == name {
			return method.checked(), nil
		}
	}
	for _, method := range Added() {
		if method.Name == name {
			return method, nil
		}
	}
	return Method{}, fmt.Errorf("there is no method %q among %s%s", name, strings.Join(Names(), ", "), suggest.Hint(name, Names()))
}
