package coreset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/fault"
	"github.com/pith/pith/internal/progress"
)

const (
	assessedDraws, assessedGivenDraws = 200, 1000
	// A long table gets fewer draws, as far as this many log-likelihoods in all.
	// The fewest still give a variance to about a fifth.
	assessedEntries, fewestAssessed = 48_000_000, 48
	comparedSamples                 = 5
)

// judge holds what every comparison with the full data needs.
type judge struct {
	*plan
	// full is nil without a model.
	full *model.Laplace
	// fresh is the space of draws that no coreset was fitted to, and target its sum over all rows.
	fresh  drawSpace
	target []float64
	// draws counts the given draws, if there is no model.
	distinctDraws  int
	effectiveDraws float64
}

// Assess judges weights from any source, on draws that [Build] does not use for any seed.
func Assess(ctx context.Context, problem Problem, w sparse.Weights, seed uint64) (Verdict, error) {
	p, err := newPlan(problem)
	if err != nil {
		return Verdict{}, err
	}
	for i, row := range w.Points {
		if len(w.Values) != len(w.Points) || row < 0 || row >= p.rows || !(w.Values[i] >= 0 && w.Values[i] < 1e100) {
			return Verdict{}, fmt.Errorf("the coreset needs rows from 0 to %d, each with a finite weight that is not negative", p.rows-1)
		}
	}
	j, err := p.newJudge(ctx, problem, seed)
	if err != nil {
		return Verdict{}, err
	}
	ctx = progress.With(ctx, nil) // What follows is short.
	v, err := j.judge(ctx, w)
	if err != nil {
		return Verdict{}, err
	}
	v.SampleDivergence, err = j.sampleDivergence(ctx, seed)
	return v, err
}

func (p *plan) newJudge(ctx context.Context, problem Problem, seed uint64) (j *judge, err error) {
	j = &judge{plan: p}
	if j.full, err = p.fullFit(ctx, problem); err != nil {
		return nil, err
	}
	count := max(fewestAssessed, min(assessedDraws, assessedEntries/p.rows))
	if p.given != nil {
		count = assessedGivenDraws
		j.distinctDraws, j.effectiveDraws = len(p.given.distinct), p.given.effective(stream(seed, freshDraws))
	}
	j.fresh = p.drawSpace(j.full, count, seed, freshDraws)
	j.target, err = sumOf(ctx, "checking on fresh draws", j.fresh, p.weighted, nil)
	return j, err
}

func (j *judge) judge(ctx context.Context, w sparse.Weights) (v Verdict, err error) {
	v = Verdict{Full: j.full, DistinctDraws: j.distinctDraws, EffectiveDraws: j.effectiveDraws}
	if length := floats.Norm(w.Values, 2); length > 0 {
		v.EffectiveSize = math.Pow(floats.Sum(w.Values)/length, 2)
	}
	if v.FreshError, v.FreshVariance, err = misfitOf(ctx, j.fresh, w.Compact(), j.target); err != nil || j.full == nil {
		v.Divergence = v.FreshVariance
		return v, err
	}
	v.Reduced, err = model.Fit(ctx, j.model, w)
	if r, builtIn := j.model.(*model.Regression); builtIn && err == nil && len(r.Deviations()) > 0 {
		v.Deviations = &Deviations{Full: r.Deviations()}
		if r, err = r.FitDeviations(ctx, w); err == nil {
			v.Deviations.Reduced = r.Deviations()
		}
	}
	if errors.Is(err, fault.ErrFailed) {
		v.Reduced, v.Divergence = nil, math.Inf(1)
		return v, nil
	} else if err != nil {
		return Verdict{}, err
	}
	v.compareFits()
	v.Divergence, err = model.SymmetricKL(v.Full, v.Reduced)
	return v, err
}

// compareFits finds the worst parameter, and the worst of all their linear combinations.
func (v *Verdict) compareFits() {
	gap := v.Reduced.Mode()
	floats.Sub(gap, v.Full.Mode())
	for i, deviation := range v.Full.StdDevs() {
		if shift := math.Abs(gap[i]) / deviation; shift > v.WorstShift {
			v.WorstParameter, v.WorstShift = i, shift
		}
	}
	shift := mat.NewVecDense(len(gap), gap)
	v.CombinedShift = math.Sqrt(max(mat.Inner(shift, v.Full.Precision(), shift), 0))

	// For the data's covariance R·Rᵀ and the coreset's S·Sᵀ, the ratios of deviations are the singular values of R⁻¹S.
	full, ratios := v.Full.Root().RawMatrix(), v.Reduced.Root()
	triangle := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: full.Rows, Stride: full.Stride, Data: full.Data}
	blas64.Trsm(blas.Left, blas.NoTrans, 1, triangle, ratios.RawMatrix())
	var svd mat.SVD
	if !svd.Factorize(ratios, mat.SVDNone) {
		v.SpreadRatio = math.NaN()
		return
	}
	values := svd.Values(nil)
	widest, narrowest := values[0], values[len(values)-1]
	v.SpreadRatio = widest
	if widest*narrowest < 1 {
		v.SpreadRatio = narrowest
	}
}

// sampleDivergence is the median over a few stratified samples of the coreset's size.
func (j *judge) sampleDivergence(ctx context.Context, seed uint64) (float64, error) {
	divergences, errs := make([]float64, comparedSamples), make([]error, comparedSamples)
	kernel.Parallel(comparedSamples, 1, func(i, _ int) {
		sample := j.stratifiedSample(stream(seed, comparison+uint64(i)))
		if divergences[i], errs[i] = j.divergence(ctx, sample); errors.Is(errs[i], fault.ErrFailed) {
			divergences[i], errs[i] = math.Inf(1), nil // A sample that cannot be fitted is no fault of the coreset.
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return 0, fmt.Errorf("fitting a stratified sample: %w", err)
	}
	slices.Sort(divergences)
	return divergences[comparedSamples/2], nil
}

func (j *judge) divergence(ctx context.Context, w sparse.Weights) (float64, error) {
	if j.full == nil {
		_, variance, err := misfitOf(ctx, j.fresh, w, j.target)
		return variance, err
	}
	fit, err := model.Fit(ctx, j.model, w)
	if err != nil {
		return 0, err
	}
	return model.SymmetricKL(j.full, fit)
}
