package algorithms_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/solver"
)

// subject is one method under the contract that every method must keep.
type subject struct {
	*testing.T
	name string
	run  solver.Func
}

func (s subject) is(names ...string) bool { return slices.Contains(names, s.name) }

// samples says that the method never looks at the fit.
func (s subject) samples() bool { return s.is("uniform", "stratified") }

func dense(rows [][]float64) *mat.Dense {
	return mat.NewDense(len(rows), len(rows[0]), slices.Concat(rows...))
}

func (s subject) problem(rows [][]float64, target []float64, k int) solver.Problem {
	s.Helper()
	x := dense(rows)
	size, err := constraint.Uniform(len(rows), k)
	if err != nil {
		s.Fatal(err)
	}
	return solver.Problem{Vectors: x, Target: target, Constraint: size}
}

// solve checks what holds of every result.
func (s subject) solve(p solver.Problem, settings solver.Settings) solver.Result {
	s.Helper()
	before := mat.DenseCopyOf(p.Vectors)
	result, err := s.run(s.Context(), p, settings)
	if err != nil {
		s.Fatal(err)
	}
	s.checkResult(p, result)
	if !mat.Equal(before, p.Vectors) {
		s.Error("the vectors were changed")
	}
	return result
}

func (s subject) checkFeasible(p solver.Problem, result solver.Result) {
	s.Helper()
	w, rule := result.Weights, p.Constraint.Rule()
	if !slices.IsSorted(w.Points) || !p.Constraint.Allows(w.Points) || rule.Floor > 0 && len(w.Points) != p.Constraint.Rank() {
		s.Errorf("the support %v is not allowed", w.Points)
	}
	sums := make([]float64, max(1, len(rule.Totals)))
	for i, point := range w.Points {
		if sums[rule.Group(point)] += w.Values[i]; !(w.Values[i] > 0 && w.Values[i] >= rule.Floor) || math.IsInf(w.Values[i], 0) {
			s.Errorf("point %d has weight %g", point, w.Values[i])
		}
	}
	if len(rule.Totals) > 0 && !floats.EqualApprox(sums, rule.Totals, 1e-12) {
		s.Errorf("the totals are %v, want %v", sums, rule.Totals)
	}
	if !(result.RelativeError < math.Inf(1)) {
		s.Errorf("the relative error is %g", result.RelativeError)
	}
}

func (s subject) checkResult(p solver.Problem, result solver.Result) {
	s.Helper()
	s.checkFeasible(p, result)
	n, cols := p.Vectors.Dims()
	w, target, fit := result.Weights, slices.Clone(p.Target), make([]float64, cols)
	if target == nil {
		target = make([]float64, cols)
		for i := range n {
			floats.Add(target, p.Vectors.RawRowView(i))
		}
	}
	for i, point := range w.Points {
		floats.AddScaled(fit, w.Values[i], p.Vectors.RawRowView(point))
	}
	want := floats.Distance(fit, target, 2)
	if length := floats.Norm(target, 2); length > 0 {
		want /= length
	}
	if !(math.Abs(result.RelativeError-want) <= 1e-9*max(want, 1e-3)) {
		s.Errorf("the relative error is given as %g, but is %g", result.RelativeError, want)
	}
	count := 0
	for _, share := range result.Groups {
		count += share.Count
	}
	if result.Status == "" || len(result.Trace) == 0 || count != len(w.Points) {
		s.Errorf("status %q, %d entries in the trace, groups %v", result.Status, len(result.Trace), result.Groups)
	}
}

func (s subject) wantWeights(p solver.Problem, want []float64, status ...solver.Status) solver.Result {
	s.Helper()
	result := s.solve(p, solver.Settings{})
	if got := result.Weights.Dense(len(want)); !floats.EqualApprox(got, want, 1e-7) || len(status) > 0 && result.Status != status[0] {
		s.Errorf("got %v (%s), want %v %v", got, result.Status, want, status)
	}
	return result
}

func (s subject) wantError(p solver.Problem, words string) {
	s.Helper()
	if _, err := s.run(s.Context(), p, solver.Settings{}); err == nil || !strings.Contains(err.Error(), words) {
		s.Errorf("got %v, want an error with %q", err, words)
	}
}

func normalRows(seed uint64, n, cols int, scale float64) [][]float64 {
	rng, rows := rand.New(rand.NewPCG(seed, 0)), make([][]float64, n)
	for i := range rows {
		for range cols {
			rows[i] = append(rows[i], scale*(1+rng.NormFloat64()))
		}
	}
	return rows
}

var contract = map[string]func(s subject){
	"NaN and Inf are named by row and column": func(s subject) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			s.wantError(s.problem([][]float64{{1, 2}, {3, 4}, {5, bad}}, nil, 2), "row 3, column 2")
			s.wantError(s.problem([][]float64{{1, 2}, {3, 4}}, []float64{1, bad}, 0), "column 2")
		}
	},
	"a malformed problem is refused": func(s subject) {
		p := s.problem([][]float64{{1, 2}, {3, 4}}, nil, 1)
		s.wantError(solver.Problem{Vectors: &mat.Dense{}, Constraint: p.Constraint}, "no rows")
		s.wantError(solver.Problem{Vectors: p.Vectors}, "no constraint")
		s.wantError(solver.Problem{Vectors: p.Vectors, Constraint: p.Constraint, Groups: []int{0}}, "1 group labels for 2 rows")
		s.wantError(solver.Problem{Vectors: p.Vectors, Constraint: p.Constraint, Target: []float64{1}}, "target has 1 entries")
		s.wantError(solver.Problem{Vectors: mat.NewDense(3, 1, nil), Constraint: p.Constraint}, "on 2 points")
	},
	"nothing to gain gives zero weights and the reason": func(s subject) {
		rows, zero := [][]float64{{1, 0}, {1, 1}, {0, 2}}, make([]float64, 3)
		s.wantWeights(s.problem(rows, nil, 0), zero, solver.ZeroSize)
		s.wantWeights(s.problem(rows, []float64{0, 0}, 2), zero, solver.ZeroTarget)
		s.wantWeights(s.problem(rows, []float64{-1, -1}, 2), zero, solver.NoAlignedPoint)
		s.wantWeights(s.problem([][]float64{{0}, {0}, {0}}, []float64{1}, 2), zero, solver.NoAlignedPoint)
	},
	"one point": func(s subject) {
		s.wantWeights(s.problem([][]float64{{3, 4}}, nil, 1), []float64{1})
		if result := s.solve(s.problem(normalRows(1, 9, 4, 1), nil, 1), solver.Settings{}); len(result.Weights.Points) != 1 {
			s.Errorf("size 1 gives %v", result.Weights)
		}
	},
	"room for all gives every weight 1": func(s subject) {
		if result := s.wantWeights(s.problem([][]float64{{1, 2}, {0, 0}, {1, 2}}, nil, 5), []float64{1, 1, 1}); len(result.Notes) == 0 {
			s.Error("there is no note")
		}
	},
	"zero rows get no weight": func(s subject) {
		result := s.solve(s.problem([][]float64{{0, 0}, {1, 2}, {0, 0}, {2, 1}, {1, 1}}, nil, 4), solver.Settings{})
		if w := result.Weights.Dense(5); w[0] != 0 || w[2] != 0 || result.RelativeError > 0.5 {
			s.Errorf("got %v with error %g", w, result.RelativeError)
		}
	},
	"identical rows": func(s subject) {
		result := s.solve(s.problem(slices.Repeat([][]float64{{1, 2, 3}}, 6), nil, 4), solver.Settings{})
		if total := floats.Sum(result.Weights.Values); math.Abs(total-6) > 1e-9 {
			s.Errorf("the total weight is %g", total)
		}
	},
	"the identity matrix": func(s subject) {
		if !s.samples() {
			rows := [][]float64{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}
			s.wantWeights(s.problem(rows, []float64{3, 2, 0, 0}, 2), []float64{3, 2, 0, 0}, solver.ExactFit)
		}
	},
	"rank below the size stops at the exact fit": func(s subject) {
		if s.samples() {
			return
		}
		// Frank-Wolfe and vanilla IHT converge only linearly, so the size and the limit are ample.
		rows := normalRows(2, 600, 2, 1)
		for i, row := range rows {
			rows[i] = append(row, row[0]+row[1], row[0]-row[1])
		}
		if result := s.solve(s.problem(rows, nil, 500), solver.Settings{Iterations: 5000}); result.Status != solver.ExactFit || result.RelativeError > 1e-12 {
			s.Errorf("stopped as %s with error %g", result.Status, result.RelativeError)
		}
	},
	"scale does not matter": func(s subject) {
		want := s.solve(s.problem(normalRows(3, 30, 12, 1), nil, 4), solver.Settings{}).Weights.Dense(30)
		for _, scale := range []float64{1e-300, 1e-150, 1e-9, 1e9, 1e150, 1e300} {
			s.wantWeights(s.problem(normalRows(3, 30, 12, scale), nil, 4), want)
		}
	},
	"rows of very different lengths": func(s subject) {
		if p := s.problem([][]float64{{1000, 0}, {0, 1}}, []float64{1000, 2}, 2); s.is("omp", "exchange") {
			s.wantWeights(p, []float64{1, 2})
		} else {
			s.solve(p, solver.Settings{})
		}
	},
	"a target outside the cone": func(s subject) {
		if s.samples() {
			return
		}
		result := s.solve(s.problem([][]float64{{1, 0}, {1, 1}}, []float64{1, 2}, 2), solver.Settings{})
		if w := result.Weights.Dense(2); !floats.EqualApprox(w, []float64{0, 1.5}, 1e-4) || math.Abs(result.RelativeError*math.Sqrt(5)-0.7071) > 1e-4 {
			s.Errorf("got %v with error %g", w, result.RelativeError)
		}
	},
	"nearly equal rows get no negative weight": func(s subject) {
		for gap := 1e-3; gap > 1e-17; gap /= 10 {
			s.solve(s.problem([][]float64{{1, 1, 0}, {1, 1 + gap, 0}, {0, 0, 1}}, []float64{1, 2, 1}, 3), solver.Settings{})
		}
	},
	"one iteration is feasible and not converged": func(s subject) {
		if result := s.solve(s.problem(normalRows(4, 40, 30, 1), nil, 5), solver.Settings{Iterations: 1}); !s.samples() && result.Status != solver.IterationLimit {
			s.Errorf("the status is %s", result.Status)
		}
	},
	"no state is kept between sizes": func(s subject) {
		rows := normalRows(5, 20, 10, 1)
		alone := s.solve(s.problem(rows, nil, 2), solver.Settings{})
		for k := 1; k <= 3; k++ {
			if result := s.solve(s.problem(rows, nil, k), solver.Settings{}); k == 2 && !reflect.DeepEqual(result, alone) {
				s.Errorf("alone %v, in a sweep %v", alone.Weights, result.Weights)
			}
		}
	},
	"a tolerance stops it": func(s subject) {
		result := s.solve(s.problem(normalRows(6, 200, 30, 1), nil, 25), solver.Settings{Tolerance: 0.4})
		if result.Status != solver.ToleranceReached || result.RelativeError > 0.4 {
			s.Errorf("stopped as %s with error %g", result.Status, result.RelativeError)
		}
	},
	"an ended context gives feasible weights": func(s subject) {
		ctx, cancel := context.WithCancel(s.Context())
		cancel()
		p := s.problem(normalRows(7, 40, 30, 1), nil, 5)
		result, err := s.run(ctx, p, solver.Settings{})
		if err != nil || !s.samples() && result.Status != solver.Interrupted {
			s.Fatalf("stopped as %s, %v", result.Status, err)
		}
		s.checkResult(p, result)
	},
	"a constraint is honoured or refused": func(s subject) {
		for name, c := range everyConstraint(s.T, 24) {
			p := s.problem(normalRows(8, 24, 10, 1), nil, 0)
			p.Constraint = c
			result, err := s.run(s.Context(), p, solver.Settings{})
			if err == nil {
				s.checkResult(p, result)
			} else if s.is("iht", "aiht1", "aiht2", "exchange") || !strings.Contains(err.Error(), "cannot honour") {
				s.Errorf("%s: %v", name, err)
			}
		}
	},
}

func TestContract(t *testing.T) {
	// The added methods come last. They are held only to what Supervised checks.
	names := algorithms.Names()
	for _, name := range names[:len(names)-len(algorithms.Added())] {
		method, err := algorithms.Find(name)
		if err != nil {
			t.Fatal(err)
		}
		for line, check := range contract {
			t.Run(name+"/"+line, func(t *testing.T) { check(subject{t, name, method.Solve}) })
		}
	}
}

func TestWhatNeverBecomesAProblem(t *testing.T) {
	_, negative := constraint.Uniform(3, -1)
	_, unknown := algorithms.Find("gigga")
	for words, err := range map[string]error{"negative": negative, `did you mean "giga"`: unknown} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}
