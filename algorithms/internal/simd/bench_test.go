package simd

import (
	"math/rand/v2"
	"testing"
	"time"
)

const benchRows, benchDepth, benchCols = 100_000, 500, 300

func benchMatrix(rows, cols int) Matrix {
	rng, m := rand.New(rand.NewPCG(1, 1)), NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = rng.Float64()
	}
	return m
}

func fastest(b *testing.B, work func()) (seconds float64) {
	least := time.Hour
	for b.Loop() {
		start := time.Now()
		work()
		least = min(least, time.Since(start))
	}
	return least.Seconds()
}

func BenchmarkPass(b *testing.B) {
	x, dst := benchMatrix(benchRows, benchDepth), make([]float64, benchRows)
	seconds := fastest(b, func() { x.Pass(dst, x.Row(0)) })
	b.ReportMetric(1e-9*float64(len(x.Data))*8/seconds, "best-GB/s")
}

func BenchmarkProduct(b *testing.B) {
	x, right := benchMatrix(benchRows, benchDepth), benchMatrix(benchDepth, benchCols)
	seconds := fastest(b, func() {
		var packed Packed
		packed.Pack(right)
		packed.Product(NewMatrix(benchRows, benchCols), x)
	})
	b.ReportMetric(2e-9*benchRows*benchDepth*benchCols/seconds, "best-GFLOP/s")
}
