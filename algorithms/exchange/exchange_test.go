package exchange_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/exchange"
	"github.com/pith/pith/algorithms/pursuit"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// The third row is best alone, but the first two are best together.
func ExampleSolve() {
	size, err := constraint.Uniform(3, 2)
	if err != nil {
		panic(err)
	}
	problem := solver.Problem{Vectors: mat.NewDense(3, 3, []float64{1, 0, 0, 0, 1, 0, 1, 1, 0.5}), Target: []float64{2, 3, 0}, Constraint: size}
	result, err := exchange.Solve(context.Background(), problem, solver.Settings{})
	fmt.Printf("%.3f %s %v\n", result.Weights.Dense(3), result.Status, err)
	// Output: [2.000 3.000 0.000] exact-fit <nil>
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// logLikelihoods returns nearly dependent rows, as of a logistic model with a few predictors.
func logLikelihoods(seed uint64, n, draws, predictors int) *mat.Dense {
	rng := rand.New(rand.NewPCG(seed, 0))
	z, theta, x := mat.NewDense(n, predictors, nil), mat.NewDense(predictors, draws, nil), &mat.Dense{}
	z.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, z)
	theta.Apply(func(int, int, float64) float64 { return 2 * rng.NormFloat64() / math.Sqrt(float64(n)) }, theta)
	x.Mul(z, theta)
	x.Apply(func(_, _ int, eta float64) float64 { return math.Ln2 - math.Log1p(math.Exp(eta)) }, x)
	return x
}

// asKernel states a problem by its inner products.
func asKernel(x *mat.Dense, c *constraint.Constraint) exchange.KernelProblem {
	var gram mat.Dense
	gram.Mul(x, x.T())
	p := exchange.KernelProblem{Constraint: c, TargetSquare: mat.Sum(&gram), Entries: func(dst *mat.Dense, rows, cols []int) {
		dst.Apply(func(i, j int, _ float64) float64 { return gram.At(rows[i], cols[j]) }, dst)
	}}
	for i := range c.Len() {
		p.Products = append(p.Products, floats.Sum(gram.RawRowView(i)))
	}
	return p
}

func TestScreenedPoolsBeatOMP(t *testing.T) {
	x := logLikelihoods(1, 1500, 120, 12)
	p := solver.Problem{Vectors: x, Constraint: must(constraint.Uniform(1500, 40))}
	omp := must(pursuit.OMP(t.Context(), p, solver.Settings{})).RelativeError
	vectors := must(exchange.Solve(t.Context(), p, solver.Settings{})).RelativeError
	kernel := must(exchange.SolveKernel(t.Context(), asKernel(x, p.Constraint), solver.Settings{})).RelativeError
	if vectors > omp/2 || kernel > omp/2 {
		t.Errorf("OMP has %g, exchange %g, and exchange on the kernel %g", omp, vectors, kernel)
	}
}

// A uniform pool would hold each long row one time in ten.
func TestTheFirstPoolHoldsRareLongRows(t *testing.T) {
	const n, cols = 5000, 60
	rng, long := rand.New(rand.NewPCG(6, 0)), []int{17, 1200, 2600, 4999}
	x, target := mat.NewDense(n, cols, nil), make([]float64, cols)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for _, i := range long {
		floats.Scale(10, x.RawRowView(i))
		floats.Add(target, x.RawRowView(i))
	}
	p := solver.Problem{Vectors: x, Target: target, Constraint: must(constraint.Uniform(n, len(long)))}
	result := must(exchange.Solve(t.Context(), p, solver.Settings{Iterations: 1}))
	if !slices.Equal(result.Weights.Points, long) || result.RelativeError > 1e-12 {
		t.Errorf("one round chose %v, with error %g", result.Weights.Points, result.RelativeError)
	}
}

func TestANearToleranceNeedsNoFurtherPass(t *testing.T) {
	p := solver.Problem{Vectors: logLikelihoods(7, 8000, 200, 12), Constraint: must(constraint.Uniform(8000, 100))}
	first := must(exchange.Solve(t.Context(), p, solver.Settings{Iterations: 1})).RelativeError
	result := must(exchange.Solve(t.Context(), p, solver.Settings{Tolerance: 0.95 * first}))
	if result.Status != solver.ToleranceReached || len(result.Trace) != 2 {
		t.Errorf("stopped as %s after %d rounds", result.Status, len(result.Trace)-1)
	}
}

func TestRulesHoldOnLargeProblemsAtLittleCost(t *testing.T) {
	const n = 1600
	x, groups := logLikelihoods(2, n, 100, 6), make([]int, n)
	for i := range 40 {
		groups[i*7] = 1 + i%2
	}
	quotas := must(constraint.Partition(groups, []int{34, 3, 3}))
	for _, rule := range []constraint.WeightRule{
		{}, {Floor: 10}, {Totals: []float64{n}}, {Groups: groups, Totals: []float64{n - 40, 20, 20}}, {Floor: 1, Groups: groups, Totals: []float64{n - 40, 20, 20}},
	} {
		c := must(quotas.With(rule))
		vectors := must(exchange.Solve(t.Context(), solver.Problem{Vectors: x, Constraint: c}, solver.Settings{Iterations: 15}))
		kernel := must(exchange.SolveKernel(t.Context(), asKernel(x, c), solver.Settings{Iterations: 15}))
		for _, result := range []solver.Result{vectors, kernel} {
			projected := must(c.Project(result.Weights.Dense(n)))
			if !slices.Equal(projected.Points, result.Weights.Points) || !floats.EqualApprox(projected.Values, result.Weights.Values, 1e-10) || result.RelativeError > 1e-3 {
				t.Errorf("floor %g, totals %v: infeasible, or error %g", rule.Floor, rule.Totals, result.RelativeError)
			}
		}
	}
}

func TestMoreRoundsExtendTheSameSearchOnAnyThreads(t *testing.T) {
	p := solver.Problem{Vectors: logLikelihoods(3, 4000, 300, 10), Constraint: must(constraint.Uniform(4000, 30))}
	solve := func(threads, rounds int) solver.Result {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return must(exchange.Solve(t.Context(), p, solver.Settings{Iterations: rounds}))
	}
	short, long := solve(2, 4), solve(1, 14)
	if !reflect.DeepEqual(solve(5, 14), long) {
		t.Error("five threads differ from one")
	}
	if !slices.Equal(long.Trace[:5], short.Trace) {
		t.Error("the longer search took another path")
	}
	for i, progress := range long.Trace[1:] {
		if progress.RelativeError > long.Trace[i].RelativeError {
			t.Errorf("round %d made it worse", i+1)
		}
	}
}

func TestInterruptionKeepsTheBestSoFar(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen []sparse.Weights
	p := solver.Problem{Vectors: logLikelihoods(4, 1500, 60, 8), Constraint: must(constraint.Uniform(1500, 20))}
	result := must(exchange.Solve(ctx, p, solver.Settings{Observe: func(_ solver.Progress, w sparse.Weights) {
		if seen = append(seen, w); len(seen) == 3 {
			cancel()
		}
	}}))
	if result.Status != solver.Interrupted || len(result.Weights.Points) == 0 || !reflect.DeepEqual(result.Weights, seen[2]) {
		t.Errorf("stopped as %s with %v", result.Status, result.Weights)
	}
}

func TestBadKernelsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*exchange.KernelProblem){
		"no entries":    func(p *exchange.KernelProblem) { p.Entries = nil },
		"NaN product":   func(p *exchange.KernelProblem) { p.Products[1] = math.NaN() },
		"unknown start": func(p *exchange.KernelProblem) { p.Start = sparse.Weights{Points: []int{9}, Values: []float64{1}} },
		"NaN entry": func(p *exchange.KernelProblem) {
			p.Entries = func(dst *mat.Dense, _, _ []int) { dst.Set(0, 0, math.NaN()) }
		},
	} {
		p := asKernel(logLikelihoods(5, 6, 5, 2), must(constraint.Uniform(6, 2)))
		spoil(&p)
		if _, err := exchange.SolveKernel(t.Context(), p, solver.Settings{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// At this size the basis is factored in blocks, and columns are computed ahead.
func TestALargeSupportBeatsOMP(t *testing.T) {
	const n, size = 900, 520
	x := logLikelihoods(8, n, 2100, 60)
	// Repeated rows depend on each other.
	for i := range 50 {
		x.SetRow(i, x.RawRowView(n-1-i))
	}
	p := solver.Problem{Vectors: x, Constraint: must(constraint.Uniform(n, size))}
	omp, ours := must(pursuit.OMP(t.Context(), p, solver.Settings{})), must(exchange.Solve(t.Context(), p, solver.Settings{}))
	if ours.RelativeError >= omp.RelativeError || len(ours.Weights.Points) != size {
		t.Errorf("OMP has %g, and exchange %g on %d rows", omp.RelativeError, ours.RelativeError, len(ours.Weights.Points))
	}
}

// A guess of ‖y‖² that is too low would pass for an exact fit, and one too high would stall the search.
func TestAnEstimatedLossCorrectsTheTargetsLength(t *testing.T) {
	p := asKernel(logLikelihoods(9, 1500, 120, 12), must(constraint.Uniform(1500, 40)))
	square, want := p.TargetSquare, must(exchange.SolveKernel(t.Context(), p, solver.Settings{})).RelativeError
	p.Loss = func(w sparse.Weights) float64 {
		loss, entry := square, mat.NewDense(1, 1, nil)
		for i, a := range w.Points {
			loss -= 2 * w.Values[i] * p.Products[a]
			for j, b := range w.Points {
				p.Entries(entry, []int{a}, []int{b})
				loss += w.Values[i] * w.Values[j] * entry.At(0, 0)
			}
		}
		return loss
	}
	for _, factor := range []float64{0.5, 2} {
		p.TargetSquare = factor * square
		result := must(exchange.SolveKernel(t.Context(), p, solver.Settings{}))
		if got := math.Sqrt(p.Loss(result.Weights) / square); got > 1.3*want || math.Abs(result.RelativeError/got-1) > 1e-3 {
			t.Errorf("at %g times the square: error %g, reported as %g, against %g", factor, got, result.RelativeError, want)
		}
	}
}
