package coreset

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/solver"
)

// baselineBytes limits the matrix of all rows' vectors.
const baselineBytes = 4 << 30

// baseline runs a method of package algorithms as its authors define it.
func (d *design) baseline(name string, margins int) (func(context.Context, view, uint64) (Result, error), error) {
	method, err := algorithms.Find(name)
	if err != nil {
		return nil, err
	}
	samples := method.Traits.Samples
	limit, err := constraint.Uniform(len(d.all.Points), d.size)
	ignoresGroups := !method.Traits.Quotas
	if !ignoresGroups {
		limit, err = d.partition()
	}
	if err != nil {
		return nil, err
	}
	var notes []string
	switch {
	case !samples && ignoresGroups:
		notes = append(notes, name+" guarantees neither the exact size, the groups' counts, the total weights nor a floor on the weights")
	case !samples:
		notes = append(notes, name+" takes the size and the quotas as caps, and guarantees neither the total weights nor a floor on the weights")
	case ignoresGroups && margins > 0:
		notes = append(notes, name+" guarantees neither the groups' counts nor their total weights")
	case slices.Min(d.all.Values) != slices.Max(d.all.Values) || margins == 2:
		notes = append(notes, name+" does not guarantee the total weights")
	}
	return func(ctx context.Context, v view, seed uint64) (Result, error) {
		// Sampling never looks at the vectors.
		x := mat.NewDense(len(d.all.Values), 1, d.all.Values)
		if !samples {
			if x, err = d.allVectors(ctx, v); err != nil {
				return Result{}, fmt.Errorf("%s: %w", name, err)
			}
		}
		found, err := method.Solve(ctx, solver.Problem{Vectors: x, Constraint: limit}, solver.Settings{Seed: seed})
		if err != nil {
			return Result{}, err
		}
		floats.Mul(found.Weights.Values, d.weightsOf(found.Weights.Points))
		if samples {
			found.Status = solver.SizeReached
		}
		return Result{Weights: found.Weights, Status: found.Status, Notes: append(notes, found.Notes...)}, nil
	}, nil
}

// partition caps each stratum at its count; rows in no stratum form a last group that gets nothing.
func (d *design) partition() (*constraint.Constraint, error) {
	groups, quotas := slices.Repeat([]int{len(d.strata)}, len(d.all.Points)), make([]int, len(d.strata)+1)
	for g, s := range d.strata {
		quotas[g] = s.count
		for _, row := range s.rows {
			groups[row] = g
		}
	}
	return constraint.Partition(groups, quotas)
}

func (d *design) allVectors(ctx context.Context, v view) (*mat.Dense, error) {
	if bytes := 8 * int64(len(d.all.Points)) * int64(len(v.target)); bytes > baselineBytes {
		return nil, fmt.Errorf("it needs the vectors of all rows, which would take %d GiB; the default method does not", bytes>>30)
	}
	x, err := model.Vectors(ctx, d.model, d.all.Points, v.draws)
	if err != nil {
		return nil, err
	}
	for row, weight := range d.all.Values {
		floats.Scale(weight, x.RawRowView(row))
	}
	return x, nil
}
