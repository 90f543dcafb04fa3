package coreset

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/indices"
)

// baselineBytes limits the matrix of all rows' vectors.
const baselineBytes = 4 << 30

// baseline runs a method of package algorithms as its authors define it, on draws.
type baseline struct {
	*plan
	algorithms.Method
	limit *constraint.Constraint
	notes []string
}

func (p *plan) newBaseline(name string, margins int) (b *baseline, err error) {
	b = &baseline{plan: p}
	if b.Method, err = algorithms.Find(name); err != nil {
		return nil, err
	}
	ignoresGroups := !b.Traits.Quotas
	switch {
	case !b.Traits.Samples && ignoresGroups:
		b.notes = []string{name + " guarantees neither the exact size, the groups' counts, the total weights nor a floor on the weights"}
	case !b.Traits.Samples:
		b.notes = []string{name + " takes the size and the quotas as caps, and guarantees neither the total weights nor a floor on the weights"}
	case ignoresGroups && margins > 0:
		b.notes = []string{name + " guarantees neither the groups' counts nor their total weights"}
	case p.weights != nil && slices.Min(p.weights) != slices.Max(p.weights) || margins == 2:
		b.notes = []string{name + " does not guarantee the total weights"}
	}
	if ignoresGroups {
		b.limit, err = constraint.Uniform(p.rows, p.size)
		return b, err
	}
	// Rows in no stratum form a last group, which gets nothing.
	groups := make([]int, p.rows)
	for row := range groups {
		if groups[row] = p.stratum(row); groups[row] < 0 {
			groups[row] = len(p.strata)
		}
	}
	b.limit, err = constraint.Partition(groups, append(p.slots(), 0))
	return b, err
}

func (b *baseline) run(ctx context.Context, in space, seed uint64) (Result, error) {
	x, err := b.vectors(ctx, in)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", b.Name, err)
	}
	found, err := b.Solve(ctx, solver.Problem{Vectors: x, Constraint: b.limit}, solver.Settings{Seed: seed})
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Result{}, err
	}
	floats.Mul(found.Weights.Values, b.weightsOf(found.Weights.Points))
	result := Result{Weights: found.Weights, RelativeError: found.RelativeError, Status: found.Status, Notes: append(b.notes, found.Notes...)}
	if !b.Traits.Samples {
		return result, nil
	}
	result.Status = solver.SizeReached
	result.RelativeError, _, err = b.misfitOf(ctx, "weighing up the rows", in, result.Weights)
	return result, err
}

// vectors returns each row's features times its weight. Sampling never looks at them.
func (b *baseline) vectors(ctx context.Context, in space) (*mat.Dense, error) {
	n := b.rows
	if b.Traits.Samples {
		return mat.NewDense(n, 1, b.all().Values), nil
	}
	_, features := in.shape()
	if bytes := 8 * int64(n) * int64(features); bytes > baselineBytes {
		return nil, fmt.Errorf("it needs the vectors of all rows, which would take %d GiB; the default method does not", bytes>>30)
	}
	x, err := encodeAll(ctx, in, indices.UpTo(n))
	for row, weight := range b.weights {
		floats.Scale(weight, x.Row(row))
	}
	return mat.NewDense(n, features, x.Data), err
}
