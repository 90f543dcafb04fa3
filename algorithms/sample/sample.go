// Package sample holds the random baselines. They draw without replacement and
// weight each point by the number that it stands for, so Xᵀw is unbiased for the
// sum of the rows. For another target the weights are scaled to fit it best.
package sample

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
)

// Uniform is a [solver.Func] that draws from all points alike. It honours a
// size, a total and a floor.
func Uniform(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, func(p solver.Problem) error {
		if quotas, ok := p.Constraint.Quotas(); !ok || len(quotas) > 1 {
			return fmt.Errorf("uniform sampling cannot honour a %s constraint", p.Constraint.Kind())
		}
		if len(p.Constraint.Rule().Totals) > 1 {
			return fmt.Errorf("uniform sampling cannot honour the totals of %d groups", len(p.Constraint.Rule().Totals))
		}
		return nil
	}, draw)
}

// Stratified is a [solver.Func] that draws each group's quota of a partition. It
// also honours totals and a floor.
func Stratified(ctx context.Context, p solver.Problem, s solver.Settings) (solver.Result, error) {
	return frame.Solve(ctx, p, s, func(p solver.Problem) error {
		if _, ok := p.Constraint.Quotas(); !ok {
			return fmt.Errorf("stratified sampling cannot honour a %s constraint, only a partition", p.Constraint.Kind())
		}
		rule, totalOf := p.Constraint.Rule(), map[int]int{}
		for i, g := range rule.Groups {
			if other, seen := totalOf[p.Constraint.Cell(i)]; seen && other != g {
				return fmt.Errorf("stratified sampling cannot honour totals whose groups cut across the %s constraint's", p.Constraint.Kind())
			}
			totalOf[p.Constraint.Cell(i)] = g
		}
		return nil
	}, draw)
}

func draw(_ context.Context, f *frame.Frame) (sparse.Weights, solver.Status, error) {
	rng, rule := rand.New(rand.NewPCG(f.Settings.Seed, 0)), f.Constraint.Rule()
	quotas, _ := f.Constraint.Quotas()
	var (
		points []int
		values []float64
	)
	for g, members := range f.Members() {
		drawn := make([]int, min(quotas[g], len(members)))
		if len(drawn) == 0 {
			continue
		}
		sampleuv.WithoutReplacement(drawn, len(members), rng)
		for _, i := range drawn {
			// A zero row adds nothing to the sum, so only a count or a total needs it.
			if f.Norms[members[i]] > 0 || !rule.IsZero() {
				points, values = append(points, members[i]), append(values, float64(len(members))/float64(len(drawn)))
			}
		}
	}
	w := sparse.FromPairs(points, values)
	rescale(f, w)
	rule.Enforce(w)
	w = w.Compact()
	if len(w.Points) == 0 {
		return w, solver.NoAlignedPoint, nil
	}
	if status := f.Record(w, simd.Norm(f.Residual(w))); status != "" {
		return w, status, nil
	}
	return w, solver.SizeReached, nil
}

// rescale meets the totals in proportion, or without them fits a caller's target.
func rescale(f *frame.Frame, w sparse.Weights) {
	rule := f.Constraint.Rule()
	if len(rule.Totals) > 0 {
		sums := make([]float64, len(rule.Totals))
		for i, point := range w.Points {
			sums[rule.Group(point)] += w.Values[i]
		}
		for i, point := range w.Points {
			w.Values[i] *= rule.Totals[rule.Group(point)] / sums[rule.Group(point)]
		}
	} else if !f.TargetIsSum {
		fit, factor := make([]float64, f.X.Cols), 0.0
		f.X.AddRows(fit, w.Points, w.Values)
		if along := simd.Dot(fit, f.Target); along > 0 {
			factor = along / simd.Dot(fit, fit)
		}
		floats.Scale(factor, w.Values)
	}
}
