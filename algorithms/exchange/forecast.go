package exchange

import (
	"slices"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
)

const (
	// A column is a pass over the pool. Past this many entries (8 MiB) that waits on
	// memory, and a product gives forecastWidth columns in the time of two or three.
	cachedEntries = 1 << 20
	forecastWidth = 24
	// The columns of this many forecasts are kept. Older ones cost as much to bring up to date as to compute.
	forecastsKept = 4
	// A move whose column is at hand is taken if it gains this share of what the last best one did.
	forecastShare = 0.5
)

// forecast holds columns of E that were computed before they were asked for: those of
// the candidates that were most promising when another's column had to be computed.
type forecast struct {
	// Row i of columns is that of candidates[i], as it was after updates[i] updates.
	columns             simd.Matrix
	candidates, updates []int
	// next is the row at which the next forecast starts.
	next int
	// gain is that of the last move that was chosen from the whole pool.
	gain float64

	loaded, factors simd.Matrix
	promise         []float64
}

// reset forgets all columns, and makes room for those of a pool.
func (f *forecast) reset(size int) {
	const rows = forecastsKept * forecastWidth
	reshape(&f.columns, rows, size)
	f.candidates, f.updates, f.next = slices.Repeat([]int{none}, rows), make([]int, rows), 0
}

// forecastColumn sets dst to column j of E after some number of updates, which it returns.
func (t *tableau) forecastColumn(dst []float64, j int) (updates int) {
	f := &t.forecast
	row := slices.Index(f.candidates, j)
	if row < 0 {
		row = f.next
		t.computeColumns(t.likelyToEnter(j))
	}
	copy(dst, f.columns.Row(row))
	return f.updates[row]
}

// likelyToEnter returns j, and then the candidates of greatest c²/d that have no column yet.
func (t *tableau) likelyToEnter(j int) []int {
	f := &t.forecast
	f.promise = resized(f.promise, t.size())
	for i, c := range t.pool.correlation {
		f.promise[i] = 0
		if c > 0 && t.pool.independent(i) {
			f.promise[i] = c * c / t.pool.pivot[i]
		}
	}
	for _, known := range f.candidates {
		if known != none {
			f.promise[known] = 0
		}
	}
	f.promise[j] = 0
	return append([]int{j}, top.Above(f.promise, forecastWidth-1, 0)...)
}

// computeColumns brings the candidates' columns up to date, in place of the oldest forecast.
func (t *tableau) computeColumns(candidates []int) {
	f := &t.forecast
	reshape(&f.loaded, t.size(), len(candidates))
	t.space.columns(f.loaded, candidates)
	reshape(&f.factors, len(candidates), t.history.Rows)
	for u, sign := range t.signs {
		for i, j := range candidates {
			f.factors.Row(i)[u] = sign * t.history.Row(u)[j]
		}
	}
	columns := f.columns.Slice(f.next, f.next+len(candidates))
	// A strip of the history this wide stays in the cache while it is packed and multiplied.
	const strip = 96
	simd.Parallel(t.size(), 8*strip, func(first, last int) {
		var packed simd.Packed
		for low := first; low < last; low += strip {
			high := min(low+strip, last)
			for j := low; j < high; j++ {
				for i, value := range f.loaded.Row(j) {
					columns.Data[i*columns.Stride+j] = value
				}
			}
			packed.Pack(t.history.Columns(low, high))
			packed.Multiply(columns.Columns(low, high), f.factors, true)
		}
	})
	for i, j := range candidates {
		f.candidates[f.next+i], f.updates[f.next+i] = j, t.history.Rows
	}
	f.next = (f.next + forecastWidth) % f.columns.Rows
}

// packRows makes p the transpose of some rows of m.
func packRows(p *simd.Packed, m simd.Matrix, rows []int) {
	chosen := simd.NewMatrix(len(rows), m.Cols)
	for i, row := range rows {
		copy(chosen.Row(i), m.Row(row))
	}
	p.PackTransposed(chosen)
}
