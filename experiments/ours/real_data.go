package ours

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/experiments/internal/loglik"
	"github.com/pith/pith/experiments/internal/param"
	"github.com/pith/pith/harness"
)

type realDataParams struct {
	Rows       int   `toml:"rows"`
	LeastGroup int   `toml:"least_group"`
	Draws      int   `toml:"draws"`
	Sizes      []int `toml:"sizes"`
	Minimum    int   `toml:"minimum"`
	Iterations int   `toml:"iterations"`
}

// The cases say whether the group is among the predictors.
const (
	withGroup    = "with-group"
	withoutGroup = "without-group"
)

// realDataBaselines gives each baseline's solver, and whether it is given quotas.
var realDataBaselines = []struct {
	name, solver string
	quotas       bool
}{
	{"uniform", "uniform", false},
	{"stratified", "stratified", true},
	{"giga", "giga", false},
	{"frank-wolfe", "frank-wolfe", false},
	{"omp", "omp", false},
	{"uniform-iht", "aiht2", false},
	{"per-group", "per-group", true},
	{"group-iht", "aiht2", true},
}

// realDataCoresets takes the coreset paper's comparison to real posteriors.
func realDataCoresets(s study) harness.Registered {
	return harness.Register(harness.Experiment[realDataParams]{
		Name:     s.name("real-data-coresets"),
		Summary:  "ours: posterior error and group shares of coresets for " + s.subject,
		Validate: realDataParams.validate,
		Data:     func(realDataParams) ([]harness.Dataset, error) { return s.data() },
		Cases:    func(realDataParams) []string { return []string{withGroup, withoutGroup} },
		Run: func(ctx context.Context, t *harness.Trial, p realDataParams) error {
			data, err := s.load()
			if err != nil {
				return err
			}
			if data, err = data.stratifiedSubsample(t.Rand("rows"), p.Rows, p.LeastGroup); err != nil {
				return fmt.Errorf("rows and least_group: %w", err)
			}
			if t.Case == withoutGroup {
				data = data.withoutGroup()
			}
			return compareCoresets(ctx, t, p, data)
		},
		Figure: func(p realDataParams) harness.Figure { return realDataFigure(s, p) },
		Claims: realDataClaims,
	})
}

func (p realDataParams) validate() error {
	err := cmp.Or(param.Positive("rows", p.Rows), param.Count("least_group", p.LeastGroup), param.Count("minimum", p.Minimum),
		param.Count("iterations", p.Iterations), param.Ascending("sizes", p.Sizes))
	switch {
	case err != nil:
		return err
	case p.Draws < 2:
		return fmt.Errorf("draws is %d, but must be at least 2", p.Draws)
	}
	return cmp.Or(param.AtMost("the largest of sizes", slices.Max(p.Sizes), p.Rows), param.FitsMemory("rows", p.Rows, "draws", p.Draws))
}

// stratifiedSubsample returns n rows, of which each group has its proportion, but
// at least minimum or all that it has.
func (r regression) stratifiedSubsample(rng *rand.Rand, n, minimum int) (regression, error) {
	left, err := constraint.Proportional(r.groupSizes(), n, minimum)
	if err != nil {
		return r, err
	}
	var rows []int
	for _, row := range rng.Perm(len(r.y)) {
		if g := r.groups[row]; left[g] > 0 {
			left[g]--
			rows = append(rows, row)
		}
	}
	slices.Sort(rows)
	return r.take(rows), nil
}

// compareCoresets gives every baseline the same draws from the posterior. Ours needs none.
func compareCoresets(ctx context.Context, t *harness.Trial, p realDataParams, data regression) error {
	m, err := data.model()
	if err != nil {
		return err
	}
	all := model.AllRows(len(data.y))
	full, err := model.Fit(ctx, m, all)
	if err != nil {
		return err
	}
	draws := full.Draw(t.Rand("draws"), p.Draws)
	vectors, err := loglik.Vectors(m, all.Points, draws)
	if err != nil {
		return err
	}
	for _, k := range p.Sizes {
		data.recordShares(t, "data", k, all)
		record := func(method string, w sparse.Weights, err error) error {
			divergence := 0.0
			if err = cmp.Or(ctx.Err(), err); err == nil {
				divergence, err = divergenceFrom(ctx, full, m, w)
			}
			if err != nil {
				return fmt.Errorf("%s at size %d: %w", method, k, err)
			}
			// Below 1e-12 there is only rounding.
			t.Record(method, "log10-kl", float64(k), math.Log10(max(1e-12, divergence)))
			data.recordShares(t, method, k, w)
			return nil
		}
		for _, b := range realDataBaselines {
			method, err := algorithms.Find(b.solver)
			if err != nil {
				return err
			}
			settings := solver.Settings{Seed: t.Rand(fmt.Sprint(b.name, " ", k)).Uint64()}
			if method.Traits.Thresholds {
				settings.Iterations = p.Iterations
			}
			w, err := data.baseline(ctx, method.Solve, b.quotas, vectors, k, settings)
			if err := record(b.name, w, err); err != nil {
				return err
			}
		}
		for i, method := range []string{"ours", "ours-minimum"} {
			quotas, err := constraint.Proportional(data.groupSizes(), k, []int{1, p.Minimum}[i])
			if err != nil {
				return fmt.Errorf("sizes and minimum: %w", err)
			}
			result, err := coreset.Build(ctx,
				coreset.Problem{Model: m, Size: k, Margins: []coreset.Margin{{Groups: data.groups, Quotas: quotas}}},
				coreset.Settings{Seed: t.Rand(fmt.Sprint(method, " ", k)).Uint64()})
			if err := record(method, result.Weights, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// baseline runs a vector method for k rows, with proportional quotas or none.
func (r regression) baseline(ctx context.Context, solve solver.Func, quotas bool, vectors *mat.Dense, k int, s solver.Settings) (sparse.Weights, error) {
	limit, err := r.limit(k, quotas)
	if err != nil {
		return sparse.Weights{}, err
	}
	result, err := solve(ctx, solver.Problem{Vectors: vectors, Constraint: limit}, s)
	return result.Weights, err
}

// divergenceFrom returns the symmetric KL between full and the fit under w.
func divergenceFrom(ctx context.Context, full *model.Laplace, m model.Model, w sparse.Weights) (float64, error) {
	reduced, err := model.Fit(ctx, m, w)
	if err != nil {
		return 0, err
	}
	return model.SymmetricKL(full, reduced)
}

// groupShares says how a coreset divides among the groups.
type groupShares struct {
	counts, weights []float64
	// lost counts the groups without a row.
	lost int
	// countShift and weightShift are total variation distances from the data's shares.
	countShift, weightShift float64
}

func (r regression) sharesOf(w sparse.Weights) groupShares {
	s := groupShares{counts: make([]float64, len(r.groupNames)), weights: make([]float64, len(r.groupNames))}
	for i, row := range w.Points {
		s.counts[r.groups[row]]++
		s.weights[r.groups[row]] += w.Values[i]
	}
	total := floats.Sum(w.Values)
	for g, size := range r.groupSizes() {
		if s.counts[g] == 0 {
			s.lost++
		}
		s.counts[g] /= float64(len(w.Points))
		s.weights[g] /= total
		share := float64(size) / float64(len(r.y))
		s.countShift += math.Abs(s.counts[g]-share) / 2
		s.weightShift += math.Abs(s.weights[g]-share) / 2
	}
	return s
}

func (r regression) recordShares(t *harness.Trial, method string, k int, w sparse.Weights) {
	s, rarest, x := r.sharesOf(w), len(r.groupNames)-1, float64(k)
	t.Record(method, "rarest-count-share", x, s.counts[rarest])
	t.Record(method, "rarest-weight-share", x, s.weights[rarest])
	t.Record(method, "groups-lost", x, float64(s.lost))
	t.Record(method, "count-shift", x, s.countShift)
	t.Record(method, "weight-shift", x, s.weightShift)
}
