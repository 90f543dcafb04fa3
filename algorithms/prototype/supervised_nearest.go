package prototype

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
	"github.com/pith/pith/internal/portable"
	"github.com/pith/pith/internal/progress"
)

const (
	// defaultListMemory holds the longest lists for 32,768 queries.
	defaultListMemory = 256 << 20
	nearRowBytes      = 8
	// longestList serves sizes down to n/128; below that, distances on demand are cheap.
	longestList = 1024
	// shortestList leaves a prototype some classmates to swap with.
	shortestList = 64
	// listBatch is the number of queries whose distances a thread holds at once.
	listBatch = 48
	// listBlock is the number of queries for which it reuses that memory.
	listBlock = 10 * listBatch
	// A cutoff is guessed from every cutoffStride-th row, with a margin of
	// cutoffMargin standard deviations, so that it is seldom too high.
	cutoffStride = 11
	cutoffMargin = 2.5
	// A squared distance is at least distanceFloor·(1 + ‖query‖²). That is far above
	// the rounding of ‖a‖² + ‖b‖² − 2a·b, so repeated rows vote equally and finitely.
	distanceFloor = 1e-9
	// distanceCeiling keeps the vote of an outlier above zero.
	distanceCeiling = 1e30
	// widestScaled keeps squared norms finite after scaling.
	widestScaled = 1e100
)

// nearRow is a row and its closeness to some query, packed so that integer order
// puts the nearest first, and the lower row on a tie.
type nearRow uint64

func newNearRow(row int, closeness float32) nearRow {
	// The bits of a positive float rise with its value.
	return nearRow(^math.Float32bits(closeness))<<32 | nearRow(row) //nolint:gosec // a row is not negative
}

func (r nearRow) row() int           { return int(r & math.MaxUint32) }
func (r nearRow) closeness() float32 { return math.Float32frombits(^uint32(r >> 32)) }

// closeness returns 1/d for a query and a row, given their dot product. Rounding
// it to float32 all but removes the last bits, which differ between machines.
func (t *TrainingSet) closeness(query, row int, dot float64) float32 {
	distance := t.norms[query] + t.norms[row] - 2*dot
	if floor := distanceFloor * (1 + t.norms[query]); distance < floor {
		distance = floor
	}
	if distance > distanceCeiling {
		distance = distanceCeiling
	}
	return float32(1 / distance)
}

// centreAndScale moves the median of each column to zero, and brings the median
// norm near one. The loss depends on neither, but its arithmetic does. Medians
// ignore outliers, and with a power of two as the scale whole numbers stay exact.
func centreAndScale(x *mat.Dense) {
	n, columns := x.Dims()
	// Evenly spaced rows place the origin well enough.
	stride := 1 + n/medianRows
	origin := make([]float64, columns)
	for j := range origin {
		var values []float64
		for i := 0; i < n; i += stride {
			values = append(values, x.At(i, j))
		}
		slices.Sort(values)
		origin[j] = values[len(values)/2]
	}
	shifted(x, origin)
	var norms []float64
	for i := range n {
		if norm := portable.Norm(x.RawRowView(i)); norm > 0 {
			norms = append(norms, norm)
		}
	}
	if len(norms) == 0 {
		return
	}
	slices.Sort(norms)
	_, exponent := math.Frexp(max(norms[len(norms)/2], norms[len(norms)-1]/widestScaled))
	x.Apply(func(_, _ int, value float64) float64 { return math.Ldexp(value, -exponent) }, x)
}

// listNearest fills t.nearest with lists that fit in memory bytes.
func (t *TrainingSet) listNearest(ctx context.Context, memory int64) error {
	count := len(t.sources)
	affordable := int(min(longestList, memory/nearRowBytes/int64(count)))
	t.listed = min(t.n-1, max(shortestList, affordable))
	t.nearest = make([][]nearRow, count)
	queries := simd.View(t.queries)
	var rows simd.Packed
	rows.PackTransposed(queries.Slice(0, t.n))
	listed := progress.Counter(ctx, "listing neighbours", count)
	simd.Parallel(count, listBlock, func(low, high int) {
		if ctx.Err() != nil {
			return
		}
		dots := simd.NewMatrix(listBatch, t.n)
		for first := low; first < high && ctx.Err() == nil; first += listBatch {
			end := min(first+listBatch, high)
			rows.Multiply(dots.Slice(0, end-first), queries.Slice(first, end), false)
			for query := first; query < end; query++ {
				t.nearest[query] = t.nearestRows(query, dots.Row(query-first))
			}
			listed(end - first)
		}
	})
	return ctx.Err()
}

// nearestRows returns the list of a query, given its dot product with every row,
// which it overwrites. The query's source is never listed.
func (t *TrainingSet) nearestRows(query int, dots []float64) []nearRow {
	for row, dot := range dots {
		dots[row] = float64(t.closeness(query, row, dot))
	}
	dots[t.sources[query]] = 0
	found := closerThan(dots, likelyCutoff(dots, t.listed), t.listed)
	if len(found) < t.listed {
		found = closerThan(dots, 0, t.listed)
	}
	slices.Sort(found)
	return slices.Clone(found[:t.listed])
}

// likelyCutoff guesses, from a sample, a closeness that somewhat more than count
// rows exceed. That is several times faster than selecting among all the rows.
func likelyCutoff(closeness []float64, count int) float64 {
	var sample []float64
	for row := 0; row < len(closeness); row += cutoffStride {
		sample = append(sample, closeness[row])
	}
	expected := float64(count) / cutoffStride
	rank := 1 + int(expected+float64(cutoffMargin*math.Sqrt(expected)))
	if rank >= len(sample) {
		return 0
	}
	cutoff := math.Inf(1)
	for _, i := range top.Largest(sample, rank) {
		cutoff = min(cutoff, sample[i])
	}
	return cutoff
}

// closerThan lists the rows whose closeness exceeds the cutoff; about count are expected.
func closerThan(closeness []float64, cutoff float64, count int) []nearRow {
	found := make([]nearRow, 0, 2*count)
	for row, value := range closeness {
		if value > cutoff {
			found = append(found, newNearRow(row, float32(value)))
		}
	}
	return found
}
