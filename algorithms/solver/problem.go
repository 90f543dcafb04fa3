// Package solver holds the problem and result that all vector methods share:
// find sparse weights w ≥ 0 that minimise ‖Xᵀw − y‖, where X has a row per point.
package solver

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/sparse"
)

// Func is a method. It keeps no state between calls, leaves the problem
// unchanged, and refuses a constraint that it cannot honour. When the context
// ends it returns its best feasible weights so far, with status [Interrupted].
type Func func(context.Context, Problem, Settings) (Result, error)

// Problem is a sparse non-negative least-squares problem.
type Problem struct {
	// Vectors is X.
	Vectors *mat.Dense
	// Target is y; nil means the sum of the rows.
	Target     []float64
	Constraint *constraint.Constraint
	// Groups, if set, numbers each point's group from 0 for [Result.Groups]. It
	// constrains nothing.
	Groups []int
}

// Settings says how long to work. The zero value gives each method's defaults.
type Settings struct {
	// Iterations limits the steps, selections or rounds of a method.
	Iterations int
	// Tolerance stops a method once the relative error is no larger.
	Tolerance float64
	// Seed drives whatever is random.
	Seed uint64
	// Observe, if set, sees each entry of the trace with the weights that the
	// method would return then. It must not change them.
	Observe func(Progress, sparse.Weights)
}

// Progress is the state of a method after an iteration.
type Progress struct {
	// Passes counts the sweeps over the rows of X so far.
	Passes        float64
	RelativeError float64
}

// Result is a method's answer.
type Result struct {
	// Weights are positive and obey the constraint.
	Weights sparse.Weights
	// RelativeError is ‖Xᵀw − y‖/‖y‖, recomputed from the weights, or ‖Xᵀw‖ if y is zero.
	RelativeError float64
	Status        Status
	// Trace has an entry for the start and for each iteration.
	Trace []Progress
	// Groups has an entry for each of [Problem.Groups]. If that is nil, all points are one group.
	Groups []Share
	// Notes are things that a user should be told.
	Notes []string
}

// Share is a group's part of a result.
type Share struct {
	Count  int
	Weight float64
}
