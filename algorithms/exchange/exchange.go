// Package exchange is pith's own solver: a local search that adds points, or
// swaps one for another, by the exact change in the refitted loss.
//
// A round makes one pass over the data to choose a pool of candidates, factors
// the current support afresh, and then makes moves within the pool by rank-one
// updates. When rounds stop helping, it drops a few points at random and searches
// again (iterated local search). It honours every constraint and weight rule, and keeps the best weights
// found, so more rounds never give a worse answer.
//
// From the top down: a search plans the rounds; a round chooses the moves and
// keeps the weights feasible; a tableau does their least squares; and a space
// supplies the inner products, from vectors or from a kernel.
package exchange

import (
	"context"
	"math"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// Solve is a [solver.Func]. An iteration is a round. By default it stops at its
// second or third local optimum, or later on small problems, or at its first past 512 points;
// given a number of iterations, it makes them all.
func Solve(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, nil, func(ctx context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
		record := func(w sparse.Weights, loss float64) solver.Status { return f.Record(w, math.Sqrt(loss)) }
		return newSearch(newVectorSpace(f), f.Constraint, s, f.Goal()*f.Goal(), record).run(ctx, sparse.Weights{})
	})
}
