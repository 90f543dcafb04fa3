package design

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

// momentRows is the length of a block, which is read once and stays in the cache for three passes.
const momentRows = 1 << 16

type momentBlock struct {
	rows   [momentRows]int
	values [momentRows]float64
}

var momentBlocks = sync.Pool{New: func() any { return new(momentBlock) }}

// Moments returns the weighted mean and population deviation, which is exactly
// zero for equal values. Weights may be nil.
func (c Column) Moments(weights []float64) (mean, deviation float64) {
	count := (c.Len + momentRows - 1) / momentRows
	means, deviations, totals := make([]float64, count), make([]float64, count), make([]float64, count)
	simd.Parallel(c.Len, momentRows, func(low, high int) {
		block := momentBlocks.Get().(*momentBlock)
		defer momentBlocks.Put(block)
		rows, values := block.rows[:high-low], block.values[:high-low]
		for i := range rows {
			rows[i] = low + i
		}
		c.Read(values, rows)
		b := low / momentRows
		var own []float64
		totals[b] = float64(len(rows))
		if weights != nil {
			own = weights[low:high]
			totals[b] = floats.Sum(own)
		}
		means[b], deviations[b] = moments(values, own)
	})
	// The variance is that between the blocks plus the mean of those within them.
	mean, between := moments(means, totals)
	within := math.Hypot(moments(deviations, totals))
	return mean, math.Hypot(between, within)
}

func moments(values, weights []float64) (mean, deviation float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, value := range values {
		low, high = min(low, value), max(high, value)
	}
	if low >= high {
		return low, 0
	}
	// Dividing by a power of two is exact, and keeps the squares in range.
	_, exponent := math.Frexp(max(-low, high))
	unit := math.Ldexp(1, exponent-1)
	weight := func(row int) float64 {
		if weights == nil {
			return 1
		}
		return weights[row]
	}
	total, squares := 0.0, 0.0
	for row, value := range values {
		total += weight(row)
		mean += weight(row) * (value / unit)
	}
	if total == 0 {
		return low, 0
	}
	mean /= total
	for row, value := range values {
		gap := value/unit - mean
		squares += weight(row) * gap * gap
	}
	return mean * unit, math.Sqrt(squares/total) * unit
}
