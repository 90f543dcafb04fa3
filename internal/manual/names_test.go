package manual

import (
	"context"
	"io"
	"iter"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/amp"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/exchange"
	_ "github.com/pith/pith/algorithms/iht"
	_ "github.com/pith/pith/algorithms/lasso"
	"github.com/pith/pith/algorithms/lattice"
	"github.com/pith/pith/algorithms/model"
	_ "github.com/pith/pith/algorithms/nnls"
	"github.com/pith/pith/algorithms/prototype"
	_ "github.com/pith/pith/algorithms/pursuit"
	_ "github.com/pith/pith/algorithms/sample"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/experiments"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/harness/cli"
	"github.com/pith/pith/subset"
)

// This file names each identifier that the manual of 32824d4 shows, with its type. It fails
// by not compiling. Add to it at a release, and take nothing out without an upgrade step.

type (
	ctx     = context.Context
	limited = *constraint.Constraint
)

// library.md and input.md
var (
	_ func(ctx, table.Source, subset.CoresetSpec) (*subset.CoresetReport, error)     = subset.Coreset
	_ func(ctx, table.Source, subset.PrototypeSpec) (*subset.PrototypeReport, error) = subset.Prototypes
	_ func(ctx, table.Source, subset.SparsifySpec) (*subset.SparsifyReport, error)   = subset.Sparsify
	_ func(ctx, *mat.Dense, subset.SolveSpec) (*subset.SolveReport, error)           = subset.Solve
	_ error                                                                          = subset.ErrFailed
	_ func(table.Options, ...string) table.Source                                    = table.Files
	_ func(...table.Column) table.Source                                             = table.Memory
	_ func(string, []float64) table.Column                                           = table.Numbers
	_ func(string, []string) table.Column                                            = table.Labels
	_ func(subset.Selection, string, table.WriteOptions) ([]string, error)           = subset.Selection.Write

	// "A spec's fields are named after the flags."
	_ = subset.Sizing{Size: 1, Quota: "", Quotas: map[string]int{}, MinPerGroup: new(1), Margins: true}
	_ = subset.CoresetSpec{
		Model: "", Formula: []string{}, Response: "", Predictors: []string{}, Success: "", PriorScale: 1.5,
		Weights: "", Offset: "", Exposure: "", NoiseScale: 1.5, DegreesOfFreedom: 1.5, Levels: map[string][]string{},
		LogLik: &mat.Dense{}, Group: []string{}, Categorical: []string{}, Sizing: subset.Sizing{}, Method: "", Seed: 1,
		Covariance: true, NoAdvice: true, OnWarning: func(subset.Warning) {},
	}
	_ = subset.PrototypeSpec{
		Features: []string{}, Label: "", Group: []string{}, Categorical: []string{}, Weights: "", Sizing: subset.Sizing{},
		Keep: new(table.Source), EqualWeights: true, Test: new(table.Source), Bandwidth: 1.5, Metric: "", Scale: "",
		Method: "", Seed: 1, OnWarning: func(subset.Warning) {},
	}
	_ = subset.SparsifySpec{Size: 1, Columns: []string{}, Loss: "", Seed: 1, OnWarning: func(subset.Warning) {}}
	_ = subset.SolveSpec{
		Target: []float64{}, Method: "", Groups: []subset.Grouping{}, Sizing: subset.Sizing{},
		Lower: map[string]int{}, Upper: map[string]int{}, Caps: map[string]int{},
		Floor: 1.5, Total: new(1.5), GroupTotals: map[string]float64{}, KeepGroupSizes: true,
	}
	_ = subset.CoresetReport{ModelReport: subset.ModelReport{Verdict: ""}, Selection: subset.Selection{Rows: []int{}, Weights: []float64{}}}
)

// solvers.md and adding-a-method.md
var (
	_ solver.Func = func(ctx, solver.Problem, solver.Settings) (solver.Result, error) {
		return solver.Result{Weights: sparse.FromDense([]float64{})}, nil
	}
	_ = solver.Problem{Vectors: &mat.Dense{}, Target: []float64{}, Constraint: limited(nil)}
	_ = solver.Settings{Seed: 1, Observe: func(p solver.Progress, _ sparse.Weights) { _ = p.Passes }}
	_ = algorithms.Method{Traits: algorithms.Traits{Quotas: true, Totals: true, Floor: true, Matroids: true}}
	_ = constraint.WeightRule{Floor: 1, Totals: []float64{}, Groups: []int{}}
	_ = limited.Approximate
	_ = constraint.Cap{Points: []int{}, Most: 1}
	_ = constraint.Margin{Groups: []int{}, Caps: []int{}}
	_ = exchange.KernelProblem{Entries: func(*mat.Dense, []int, []int) {}, Products: []float64{}, TargetSquare: 1.5, Constraint: limited(nil)}

	_ constraint.Matroid = interface {
		Len() int
		Allows([]int) bool
	}(nil)

	_    func(ctx, exchange.KernelProblem, solver.Settings) (solver.Result, error) = exchange.SolveKernel
	_    func(int, int) (limited, error)                                           = constraint.Uniform
	_    func([]int, []int) (limited, error)                                       = constraint.Partition
	_    func(int, []constraint.Cap, int) (limited, error)                         = constraint.Laminar
	_    func([]int, []int, []int, int) (limited, error)                           = constraint.Bounds
	_    func(constraint.Margin, constraint.Margin, int) (limited, error)          = constraint.Crossing
	_    func([][]int, int) (limited, error)                                       = constraint.Transversal
	_    func([][2]int, int) (limited, error)                                      = constraint.Graphic
	_    func(*mat.Dense, int) (limited, error)                                    = constraint.Linear
	_    func(constraint.Matroid, int) (limited, error)                            = constraint.FromMatroid
	_    func([]int, []int) bool                                                   = constraint.Balanced
	_    func(limited, constraint.WeightRule) (limited, error)                     = limited.With
	_    func(limited, []float64) (sparse.Weights, error)                          = limited.Project
	_    func(limited, sparse.Weights) error                                       = limited.Check
	_, _ func(limited) int                                                         = limited.Len, limited.Rank
)

// sparse-distributions.md
var (
	_    func(...int) (lattice.Lattice, error)                                 = lattice.New
	_    func(lattice.Lattice, iter.Seq[[]int]) (lattice.Function, error)      = lattice.Lattice.Empirical
	_, _ func(lattice.Function) lattice.Functional                             = lattice.KL, lattice.L2
	_    func(lattice.Function, float64) lattice.Functional                    = lattice.KLWithFloor
	_    func(ctx, lattice.Problem) (lattice.Result, error)                    = lattice.Exact
	_    func(ctx, lattice.Problem, *rand.Rand) (lattice.Result, error)        = lattice.Greedy
	_    func(ctx, lattice.Problem, int, *rand.Rand) (lattice.Result, error)   = lattice.Search
	_    func(ctx, lattice.Function, int) (lattice.Distribution, error)        = lattice.ProjectExact
	_    func(lattice.Function, int, *rand.Rand) (lattice.Distribution, error) = lattice.ProjectGreedy

	_, _, _, _, _ = lattice.IHT, lattice.Combine, lattice.Lattice.Function, lattice.Lattice.Tabulate, lattice.Lattice.Random
	_             = lattice.Problem{Lattice: lattice.Lattice{}, Loss: nil, Size: 1}
	_, _, _       = lattice.Result{}.Distribution.Support, lattice.Result{}.Loss, lattice.Result{}.Status
	_, _          = lattice.Result{}.Trace, lattice.Result{}.Supports

	_ lattice.Functional = interface {
		Value(lattice.Distribution) (float64, error)
		Derivative(lattice.Distribution) (lattice.Function, error)
	}(nil)
)

// prototypes-and-sparsify.md, reproduction/prototypes.md and architecture.md
var (
	_    func(ctx, *mat.Dense, []float64) ([]float64, error) = amp.Estimate
	_, _                                                     = prototype.IHTSettings{}.Retry, prototype.Supervised
	_    func() []model.Family                               = model.Families
	_    func() []harness.Registered                         = experiments.All
)

// adding-an-experiment.md, report.md and clusters.md
var (
	_ harness.Registered = harness.Register(harness.Experiment[struct{}]{
		Name: "", Summary: "", Portable: true, Data: nil, Cases: nil, MaxTrials: nil,
		Join:     func(p struct{}, _ harness.Guests) (struct{}, error) { return p, nil },
		Validate: func(struct{}) error { return nil },
		Run:      func(ctx, *harness.Trial, struct{}) error { return nil },
		Figure: func(struct{}) harness.Figure {
			curve := harness.Curve{Series: harness.Series{Method: "", Metric: ""}, Published: nil}
			panel := harness.Panel{XLabel: "", YLabel: "", LogX: true, Curves: []harness.Curve{curve}}
			return harness.Figure{Caption: "", Panels: []harness.Panel{panel}, Further: nil, Timed: true}
		},
		Claims: func(struct{}) []harness.Claim {
			return []harness.Claim{{Name: "", Source: "", Statement: "", Brief: "", Left: harness.Series{}, Relation: harness.Below, Right: harness.Series{}}}
		},
		Targets: func(struct{}) []harness.Target {
			return []harness.Target{{Paper: "", Number: "", Data: "", Claims: []string{}}}
		},
	})
	_ func(*harness.Trial, string) *rand.Rand                = (*harness.Trial).Rand
	_ func(*harness.Trial, string, string, float64, float64) = (*harness.Trial).Record
	_ func(cli.App, ctx, []string, io.Writer, io.Writer) int = cli.App.Main

	_, _ = (*harness.Trial).RecordSeconds, (*harness.Trial).Wants
	_    = cli.App{Name: "", Summary: "", Paper: "", Experiments: nil, Commands: nil, Fetch: nil, References: []string{}}
	_    = harness.Dataset{}.Credit
)
