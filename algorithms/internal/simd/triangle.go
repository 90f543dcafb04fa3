package simd

import (
	"context"
	"math"
)

// directRows is the size below which a triangle is worked on entry by entry.
const directRows = 48

// Transpose sets dst to mᵀ.
func Transpose(dst, m Matrix) {
	Parallel(m.Cols, max(32, BlockRows(m.Rows)), func(first, last int) { transpose(dst, m, first, last) })
}

// transpose sets the rows first … last−1 of dst, from so few rows of m at a time that they stay in the cache.
func transpose(dst, m Matrix, first, last int) {
	const tile = 32
	for low := 0; low < m.Rows; low += tile {
		high := min(low+tile, m.Rows)
		for j := first; j < last; j++ {
			row := dst.Row(j)
			for i := low; i < high; i++ {
				row[i] = m.Data[i*m.Stride+j]
			}
		}
	}
}

// Algebra does the large products of a factorisation on all cores, in buffers that
// it reuses. Once its context ends it does no more, and its results mean nothing.
type Algebra struct {
	Context context.Context
	right   Packed
}

// Shape says what a product may skip. Shapes are combined with |.
type Shape int

// The shapes of a product c = a·b.
const (
	// Added makes it c + a·b.
	Added Shape = 1 << iota
	// LeftLower and LeftUpper say that a is triangular.
	LeftLower
	LeftUpper
	// Symmetric says that c is, so that half of it is computed and the rest copied.
	Symmetric
)

func (l *Algebra) apply(c, a Matrix, shape Shape) {
	Parallel(a.Rows, l.right.BlockRows(), func(low, high int) {
		if l.Context.Err() != nil {
			return
		}
		first, last, part := 0, a.Cols, c.Slice(low, high)
		if shape&LeftLower != 0 {
			last = high
		}
		if shape&LeftUpper != 0 {
			first = low
		}
		if shape&Symmetric != 0 {
			part = part.Columns(0, high)
		}
		l.right.multiplyPart(part, a.Slice(low, high), first, last, shape&Added != 0)
	})
	if shape&Symmetric != 0 {
		block := l.right.BlockRows()
		Parallel(c.Rows, block, func(low, high int) {
			transpose(c.Slice(0, low).Columns(low, high), c.Slice(low, high).Columns(0, low), 0, low)
		})
	}
}

// Mul sets c to a·b.
func (l *Algebra) Mul(c, a, b Matrix, shape Shape) {
	l.right.Pack(b)
	l.apply(c, a, shape)
}

// MulTrans sets c to a·bᵀ.
func (l *Algebra) MulTrans(c, a, b Matrix, shape Shape) {
	l.right.PackTransposed(b)
	l.apply(c, a, shape)
}

// Negate changes the sign of every entry.
func (m Matrix) Negate() {
	for i := range m.Rows {
		row := m.Row(i)
		for j, value := range row {
			row[j] = -value
		}
	}
}

// InvertFactor replaces the positive definite a = L·Lᵀ by the lower triangular L⁻¹.
// least[i] is a positive bound on pivot i, below which only rounding can take it.
//
// With T = L⁻¹ split in halves, L₂₁ = A₂₁T₁₁ᵀ, T₂₂ comes from A₂₂ − L₂₁L₂₁ᵀ,
// and T₂₁ = −T₂₂L₂₁T₁₁, so nearly all the work is in products.
func (l *Algebra) InvertFactor(a Matrix, least []float64) {
	n := a.Rows
	if n <= directRows {
		invertSmallFactor(a, least)
		return
	}
	half := (n/2 + directRows - 1) / directRows * directRows
	t11, upper := a.Slice(0, half).Columns(0, half), a.Slice(0, half).Columns(half, n)
	t21, t22 := a.Slice(half, n).Columns(0, half), a.Slice(half, n).Columns(half, n)
	l.InvertFactor(t11, least[:half])
	l21 := NewMatrix(n-half, half)
	l.MulTrans(upper, t11, t21, LeftLower)
	Transpose(l21, upper)
	l21.Negate()
	l.Mul(t22, l21, upper, Added|Symmetric)
	l.InvertFactor(t22, least[half:])
	l.Mul(t21, l21, t11, 0)
	l.Mul(t21, t22, t21, LeftLower) // The right factor is copied before it is overwritten.
	for i := range half {
		clear(upper.Row(i))
	}
}

// invertSmallFactor finds each row of L, and from it the row of L⁻¹.
func invertSmallFactor(a Matrix, least []float64) {
	var factorRow [directRows]float64
	for i := range a.Rows {
		row, done := a.Row(i), a.Slice(0, i).Columns(0, i)
		lower := factorRow[:i]
		for j := range lower {
			lower[j] = Dot(done.Row(j)[:j+1], row[:j+1])
		}
		inverse := 1 / math.Sqrt(max(row[i]-Dot(lower, lower), least[i]))
		clear(row)
		for j, value := range lower {
			Axpy(row[:j+1], -inverse*value, done.Row(j)[:j+1])
		}
		row[i] = inverse
	}
}
