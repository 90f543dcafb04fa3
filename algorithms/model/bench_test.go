package model_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/model"
)

func BenchmarkMillionLogisticRows(b *testing.B) {
	const n, p, count = 1_000_000, 20, 1000
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(n, p, nil), make([]float64, n)
	x.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, x)
	for i := range y {
		if rng.Float64() < 1/(1+math.Exp(-0.3*floats.Sum(x.RawRowView(i)))) {
			y[i] = 1
		}
	}
	m, all := must(dense("logistic", x, y, model.Options{})), model.AllRows(n)
	draws := must(model.Fit(b.Context(), m, all)).Draw(rng, count)
	b.Run("fit", func(b *testing.B) {
		for b.Loop() {
			must(model.Fit(b.Context(), m, all))
		}
	})
	b.Run("log-likelihoods", func(b *testing.B) {
		for b.Loop() {
			logLikelihoods(m, all.Points[:n/100], draws)
		}
	})
}
