package experiments

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/harness"
)

// guests are the methods that join an experiment beside its own.
type guests []algorithms.Method

// What the problems of an experiment need of a method.
var (
	sizeOnly     = algorithms.Traits{}
	withQuotas   = algorithms.Traits{Quotas: true}
	withTotal    = algorithms.Traits{Totals: true}
	withMatroids = algorithms.Traits{Quotas: true, Matroids: true}
)

// admit returns those that suit any of an experiment's needs among the added
// methods, the commands, and pith's methods that --method names. Own lists the
// names that the experiment records by itself.
func admit(g harness.Guests, own []string, needs ...algorithms.Traits) (guests, error) {
	candidates := guests(algorithms.Added())
	for _, c := range g.Commands {
		if slices.Contains(algorithms.Names(), c.Name) {
			return nil, fmt.Errorf("the command %s needs another name, as a method has that one", c.Name)
		}
		method, err := commandMethod(c)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, method)
	}
	for _, method := range candidates {
		if slices.Contains(own, method.Name) {
			return nil, fmt.Errorf("the method %s needs another name, as the experiment uses that one", method.Name)
		}
	}
	for _, name := range g.Named {
		if method, err := algorithms.Find(name); err == nil && !slices.Contains(append(candidates.names(), own...), name) {
			candidates = append(candidates, method)
		}
	}
	return slices.DeleteFunc(candidates, func(m algorithms.Method) bool {
		unwanted := len(g.Named) > 0 && !slices.Contains(g.Named, m.Name)
		return unwanted || !slices.ContainsFunc(needs, m.Traits.Suit)
	}), nil
}

func (g guests) names() []string {
	names := make([]string, len(g))
	for i, method := range g {
		names[i] = method.Name
	}
	return names
}

// answer runs a method at its default settings, with a random stream of its own.
func answer(ctx context.Context, t *harness.Trial, m algorithms.Method, p solver.Problem) (sparse.Weights, error) {
	return feasibleAnswer(ctx, m, p, solver.Settings{Seed: t.Rand(m.Name).Uint64()})
}

// feasibleAnswer runs a method, and refuses an answer that is not fit to be scored.
func feasibleAnswer(ctx context.Context, m algorithms.Method, p solver.Problem, s solver.Settings) (sparse.Weights, error) {
	result, err := m.Solve(ctx, p, s)
	if err = cmp.Or(ctx.Err(), err, p.Constraint.Check(result.Weights)); err != nil {
		return sparse.Weights{}, fmt.Errorf("method %s at size %d: %w", m.Name, p.Constraint.Rank(), err)
	}
	return result.Weights, nil
}
