package ours

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/datasets"
	"github.com/pith/pith/experiments/internal/inputs"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/experiments/internal/param"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/internal/portable"
)

type thinningParams struct {
	Rows         int   `toml:"rows"`
	Sizes        []int `toml:"sizes"`
	Oversampling int   `toml:"oversampling"`
}

// prototypeComparison sets pith prototypes beside kernel thinning and the usual baselines.
func prototypeComparison() harness.Registered {
	return harness.Register(harness.Experiment[thinningParams]{
		Name:     "prototype-comparison",
		Summary:  "ours: prototypes against kernel thinning with Compress++, greedy selection and a random sample",
		Validate: thinningParams.validate,
		Data:     func(thinningParams) ([]harness.Dataset, error) { return inputs.Describe("digits") },
		Cases:    func(thinningParams) []string { return thinningCases },
		Run:      runThinning,
		Figure:   thinningFigure,
		Claims:   thinningClaims,
	})
}

var thinningCases = []string{"digits", "normal", "mixture"}

func (p thinningParams) validate() error {
	const maxOversampling = 5
	err := cmp.Or(param.Between("rows", p.Rows, 2, inputs.DigitsImages), param.Ascending("sizes", p.Sizes), param.Between("oversampling", p.Oversampling, 0, maxOversampling))
	if err != nil {
		return err
	}
	for _, count := range append([]int{p.Rows}, p.Sizes...) {
		if bits.OnesCount(uint(count)) != 1 { //nolint:gosec // it is positive
			return fmt.Errorf("rows and sizes have %d, but thinning halves, so all must be powers of two", count)
		}
	}
	return param.AtMost("the largest of sizes", slices.Max(p.Sizes), p.Rows/2)
}

// thinningData returns n rows of a case, in random order.
func thinningData(name string, n int, rng *rand.Rand) (*mat.Dense, error) {
	const normalColumns, mixtureColumns, clusters, clusterGap = 10, 3, 8, 2
	switch name {
	case "normal":
		return numeric.NormalMatrix(rng, n, normalColumns), nil
	case "mixture":
		x, centres := numeric.NormalMatrix(rng, n, mixtureColumns), numeric.NormalMatrix(rng, clusters, mixtureColumns)
		for i := range n {
			centre := centres.RawRowView(rng.IntN(clusters))
			portable.AddScaled(x.RawRowView(i), clusterGap, centre)
		}
		return x, nil
	}
	digits, err := datasets.Digits()
	if err != nil {
		return nil, err
	}
	all, columns := digits.Pixels.Dims()
	x := mat.NewDense(n, columns, nil)
	prototype.InMemory(digits.Pixels).Rows(x, rng.Perm(all)[:n])
	return x, nil
}

func runThinning(ctx context.Context, t *harness.Trial, p thinningParams) error {
	x, err := thinningData(t.Case, p.Rows, t.Rand("rows"))
	if err != nil {
		return err
	}
	median, err := prototype.MedianSquaredDistance(x)
	if err != nil {
		return err
	}
	// This is the default bandwidth of pith prototypes.
	bandwidth := math.Sqrt(median / 6)
	kernel, err := prototype.NewKernel(ctx, x, prototype.KernelSettings{Gamma: 1 / (2 * bandwidth * bandwidth)})
	if err != nil {
		return err
	}
	marginals := newMarginals(x)
	for _, size := range p.Sizes {
		task := prototype.Task{Rows: prototype.InMemory(x), Bandwidth: bandwidth}
		chosen, err := p.chooseByEach(ctx, task, kernel, size, t.Rand(fmt.Sprint("size ", size)))
		if err != nil {
			return fmt.Errorf("size %d: %w", size, err)
		}
		for i, w := range chosen {
			mmd2, err := kernel.MMD2(w)
			if err != nil {
				return err
			}
			const rounding = 1e-15
			t.Record(thinningCurves[i].Method, "log10-mmd2", float64(size), portable.Log10(max(mmd2, rounding)))
			t.Record(thinningCurves[i].Method, "cdf-gap", float64(size), marginals.gap(w))
		}
	}
	return nil
}

// chooseByEach returns the prototypes of each method, in the order of thinningCurves.
func (p thinningParams) chooseByEach(ctx context.Context, task prototype.Task, kernel *prototype.Kernel, size int, rng *rand.Rand) ([]sparse.Weights, error) {
	var err error
	if task.Constraint, err = constraint.Uniform(p.Rows, size); err != nil {
		return nil, err
	}
	task.Seed = rng.Uint64()
	ours, oursErr := prototype.Choose(ctx, task)
	task.Method = prototype.BySwaps
	equal, equalErr := prototype.Choose(ctx, task)
	greedy, _, greedyErr := prototype.Greedy(ctx, kernel, size)
	random, randomErr := prototype.Sample(kernel, size, rng)
	thinned, thinnedErr := prototype.CompressThin(ctx, kernel, size, p.Oversampling, rng)
	if err := cmp.Or(oursErr, equalErr, greedyErr, randomErr, thinnedErr); err != nil {
		return nil, err
	}
	refitted, err := prototype.Refit(ctx, kernel, thinned)
	return []sparse.Weights{ours.Weights, equal.Weights, refitted.Weights, prototype.Even(thinned), prototype.Even(greedy), random}, cmp.Or(err, ctx.Err())
}

// marginals judges prototypes by a measure that no method optimises. It holds each column, and that sorted.
type marginals struct{ columns, sorted [][]float64 }

func newMarginals(x *mat.Dense) (m marginals) {
	for j := range x.RawMatrix().Cols {
		column := mat.Col(nil, j, x)
		m.columns, m.sorted = append(m.columns, column), append(m.sorted, slices.Sorted(slices.Values(column)))
	}
	return m
}

// gap is the Kolmogorov–Smirnov distance of the prototypes from the data, averaged over the columns.
func (m marginals) gap(w sparse.Weights) float64 {
	total := 0.0
	for j, column := range m.columns {
		values, weights := make([]float64, len(w.Points)), slices.Clone(w.Values)
		for i, point := range w.Points {
			values[i] = column[point]
		}
		stat.SortWeighted(values, weights)
		total += stat.KolmogorovSmirnov(m.sorted[j], nil, values, weights)
	}
	return total / float64(len(m.columns))
}
