package simd

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Dot returns a·b.
func Dot(a, b []float64) (sum float64) {
	if len(b) >= lineLength {
		return dot1(a[:len(b)], b)
	}
	// The assembly would add these in the same order, but its call takes longer than they do.
	for i, value := range a[:len(b)] {
		sum += float64(value * b[i])
	}
	return sum
}

// Norm returns ‖v‖, for entries whose squares neither overflow nor vanish.
func Norm(v []float64) float64 {
	return math.Sqrt(dot1(v, v))
}

// Axpy adds alpha·x to y.
func Axpy(y []float64, alpha float64, x []float64) {
	axpy1(y, alpha, x[:len(y)])
}

// Exp replaces each entry by its exponential. Entries below −708 give zero, and
// those above 709 count as 709.
func Exp(v []float64) {
	exp(v)
}

// MulVec sets dst[i] to row i of x times v, on all cores.
func MulVec(dst []float64, x *mat.Dense, v []float64) {
	View(x).Pass(dst, v)
}

// Combine sets dst to Σ weights[i]·(row rows[i] of x).
func Combine(dst []float64, x *mat.Dense, rows []int, weights []float64) {
	clear(dst)
	View(x).AddRows(dst, rows, weights)
}

// Pass sets dst[i] to row i times v, on all cores.
func (m Matrix) Pass(dst, v []float64) {
	Parallel(m.Rows, BlockRows(m.Cols), func(low, high int) {
		m.Slice(low, high).Dots(dst[low:high], v)
	})
}

// PassEach is Pass for several vectors, with the same bits but one reading of m.
func (m Matrix) PassEach(dst, v [][]float64) {
	const together = 8
	Parallel(m.Rows, BlockRows(m.Cols), func(low, high int) {
		for i := low; i < high; i += together {
			rows := m.Slice(i, min(i+together, high))
			for j := range v {
				rows.Dots(dst[j][i:], v[j])
			}
		}
	})
}

// Dots sets dst[i] to row i times v, on the calling thread.
func (m Matrix) Dots(dst, v []float64) {
	v = v[:m.Cols]
	// Four rows far apart make four long streams, which the processor prefetches well.
	gap, last := (m.Rows+3)/4, m.Rows-1
	var out [4]float64
	for a := range gap {
		b, c, d := min(a+gap, last), min(a+2*gap, last), min(a+3*gap, last)
		dot4(&out, m.Row(a), m.Row(b), m.Row(c), m.Row(d), v)
		dst[a], dst[b], dst[c], dst[d] = out[0], out[1], out[2], out[3]
	}
}

// DotsOf sets dst[i] to row rows[i] times v, on the calling thread.
func (m Matrix) DotsOf(dst []float64, rows []int, v []float64) {
	v = v[:m.Cols]
	last := len(rows) - 1
	var out [4]float64
	for i := 0; i <= last; i += 4 {
		dot4(&out, m.Row(rows[i]), m.Row(rows[min(i+1, last)]), m.Row(rows[min(i+2, last)]), m.Row(rows[min(i+3, last)]), v)
		copy(dst[i:len(rows)], out[:])
	}
}

// AddRows adds Σ weights[i]·(row rows[i]) to dst, on the calling thread.
func (m Matrix) AddRows(dst []float64, rows []int, weights []float64) {
	dst = dst[:m.Cols]
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		axpy4(dst, weights[i:i+4], m.Row(rows[i]), m.Row(rows[i+1]), m.Row(rows[i+2]), m.Row(rows[i+3]))
	}
	for ; i < len(rows); i++ {
		axpy1(dst, weights[i], m.Row(rows[i]))
	}
}

// AddAll adds Σ weights[i]·(row i) to dst, on the calling thread.
func (m Matrix) AddAll(dst, weights []float64) {
	dst = dst[:m.Cols]
	i := 0
	for ; i+4 <= m.Rows; i += 4 {
		axpy4(dst, weights[i:i+4], m.Row(i), m.Row(i+1), m.Row(i+2), m.Row(i+3))
	}
	for ; i < m.Rows; i++ {
		axpy1(dst, weights[i], m.Row(i))
	}
}
