package model_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/algorithms/sparse"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

// table is data made by formulas, so that another tool can make the same.
type table struct {
	x                                  *mat.Dense
	offset, amounts, successes, counts []float64
	weights                            sparse.Weights
}

func newTable(n int) table {
	d := table{x: mat.NewDense(n, 3, nil), successes: make([]float64, n), weights: model.AllRows(n)}
	for i := range n {
		sin, cos := math.Sin(float64(i)), math.Cos(float64(3*i))
		d.x.SetRow(i, []float64{1, sin, float64(i%7-3) / 2})
		d.offset, d.amounts = append(d.offset, float64(i%3)/4), append(d.amounts, 2*sin+cos+float64(i%7))
		d.counts, d.weights.Values[i] = append(d.counts, float64(i%5+i%7)), float64(1+i%4)
		if sin+2*cos > 0 {
			d.successes[i] = 1
		}
	}
	return d
}

func dense(family string, x *mat.Dense, y []float64, o model.Options) (model.Model, error) {
	return must(model.LookupFamily(family)).New(model.InMemory(x, y), o)
}

// noise is what statsmodels estimates for the amounts of a table of 60 rows.
const noise = 0.7380141945014853

func (d table) models(priorScale float64) map[string]model.Model {
	_, p := d.x.Dims()
	models := map[string]model.Model{"gaussian": must(dense("gaussian", d.x, nil, model.Options{PriorScale: priorScale, NoiseScale: float64(p)}))}
	for name, y := range map[string][]float64{"linear": d.amounts, "logistic": d.successes, "poisson": d.counts} {
		family, data, o := must(model.LookupFamily(name)), model.InMemory(d.x, y), model.Options{PriorScale: priorScale}
		if data.Offset = model.InMemory(d.x, d.offset).Y; family.FixesNoise {
			o.NoiseScale = noise
		}
		models[name] = must(family.New(data, o))
	}
	return models
}

func logLikelihoods(m model.Model, rows []int, draws *mat.Dense) *mat.Dense {
	values := mat.NewDense(len(rows), draws.RawMatrix().Rows, nil)
	m.LogLikelihoods(values, rows, draws)
	return values
}

func TestDerivativesMatchFiniteDifferences(t *testing.T) {
	d, theta := newTable(250), []float64{0.3, -0.7, 0.4}
	for name, m := range d.models(0.5) {
		gradient, curvature := make([]float64, 3), mat.NewSymDense(3, nil)
		m.LogPosterior(gradient, curvature, theta, d.weights)
		near(t, name+" gradient", gradient, fd.Gradient(nil, func(at []float64) float64 {
			return m.LogPosterior(make([]float64, 3), mat.NewSymDense(3, nil), at, d.weights)
		}, theta, &fd.Settings{Formula: fd.Central}), 1e-7)
		hessian := mat.NewDense(3, 3, nil)
		fd.Jacobian(hessian, func(g, at []float64) { m.LogPosterior(g, mat.NewSymDense(3, nil), at, d.weights) }, theta, &fd.JacobianSettings{Formula: fd.Central})
		hessian.Scale(-1, hessian)
		near(t, name+" curvature", mat.DenseCopyOf(curvature).RawMatrix().Data, hessian.RawMatrix().Data, 1e-6)
	}
}

func TestLogLikelihoodsMatchTheDensities(t *testing.T) {
	const n, count = 211, 37
	d := newTable(n)
	models := d.models(1)
	eta := func(i int, theta []float64) float64 { return floats.Dot(d.x.RawRowView(i), theta) + d.offset[i] }
	for name, density := range map[string]func(int, []float64) float64{
		"linear": func(i int, theta []float64) float64 {
			return distuv.Normal{Mu: eta(i, theta), Sigma: noise}.LogProb(d.amounts[i])
		},
		"logistic": func(i int, theta []float64) float64 {
			return distuv.Bernoulli{P: 1 / (1 + math.Exp(-eta(i, theta)))}.LogProb(d.successes[i])
		},
		"poisson": func(i int, theta []float64) float64 {
			return distuv.Poisson{Lambda: math.Exp(eta(i, theta))}.LogProb(d.counts[i])
		},
		"gaussian": func(i int, theta []float64) float64 {
			return -math.Pow(floats.Distance(d.x.RawRowView(i), theta, 2)/3, 2) / 2
		},
	} {
		m := models[name]
		draws := must(model.Fit(t.Context(), m, d.weights)).Draw(rand.New(rand.NewPCG(1, 2)), count)
		rows := rand.New(rand.NewPCG(3, 4)).Perm(n)
		values := logLikelihoods(m, rows, draws)
		for place, i := range rows {
			want := make([]float64, count)
			for s := range want {
				want[s] = density(i, draws.RawRowView(s))
			}
			// A model may leave out a row's constant.
			got := values.RawRowView(place)
			floats.AddConst(stat.Mean(got, nil)-stat.Mean(want, nil), want)
			near(t, name, got, want, 1e-12)
		}
	}
}

func TestWellPredictedRowsKeepRelativeAccuracy(t *testing.T) {
	m := must(dense("logistic", column(100, -100), []float64{1, 0}, model.Options{}))
	vectors := logLikelihoods(m, []int{0, 1}, column(1, 1.25))
	want := -math.Exp(-125)
	near(t, "the ratio", []float64{vectors.At(0, 1) / want, vectors.At(1, 1) / want}, []float64{1, 1}, 1e-14)
}

func TestSameBitsForAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d := newTable(5000)
	for name, m := range d.models(1) {
		run := func(threads int) []float64 {
			runtime.GOMAXPROCS(threads)
			draws := must(model.Fit(t.Context(), m, d.weights)).Draw(rand.New(rand.NewPCG(1, 2)), 20)
			return logLikelihoods(m, d.weights.Points, draws).RawMatrix().Data
		}
		if !slices.Equal(run(1), run(5)) {
			t.Errorf("%s depends on the threads", name)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	ctx, x, y, none := t.Context(), column(1, 2, 3), []float64{0, 1, 1}, model.Options{}
	m := must(dense("poisson", x, y, none))
	for want, err := range map[string]error{
		"prior scale is -1":        second(dense("logistic", x, y, model.Options{PriorScale: -1})),
		"needs a response":         second(dense("poisson", x, nil, none)),
		"no noise scale to fix":    second(dense("poisson", x, y, model.Options{NoiseScale: 1})),
		"fit the response exactly": second(dense("linear", x, []float64{2, 4, 6}, none)),
		"weight of row 2 is -1":    second(model.Fit(ctx, m, sparse.FromDense([]float64{1, -1}))),
		"no row of index 3":        second(model.Fit(ctx, m, model.AllRows(4))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := model.Fit(ended, m, model.AllRows(3)); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}

func second[T any](_ T, err error) error { return err }
