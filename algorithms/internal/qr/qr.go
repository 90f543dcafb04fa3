// Package qr keeps the factorisation X = L·Q of a changing list of rows, where Q
// has orthonormal rows and L is lower triangular.
package qr

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

// Basis is the factorisation.
type Basis struct {
	Q simd.Matrix
	// L[i] holds the i+1 coordinates of row i.
	L [][]float64
	// A row is dependent if less than this share of its length is outside the span.
	tolerance float64
	scratch   []float64
	packed    simd.Packed
}

// New returns an empty basis for rows of the given length.
func New(cols int, tolerance float64) *Basis {
	return &Basis{Q: simd.NewMatrix(0, cols), tolerance: tolerance}
}

// Truncate keeps the first rows.
func (b *Basis) Truncate(rows int) {
	b.Q.Rows, b.Q.Data, b.L = rows, b.Q.Data[:rows*b.Q.Cols], b.L[:rows]
}

// Reject removes from v its part in the span, whose coordinates it adds to dst.
// Gram-Schmidt is repeated if it shortened v enough to lose orthogonality.
func (b *Basis) Reject(dst, v []float64) (length float64) {
	b.scratch = slices.Grow(b.scratch[:0], b.Q.Rows)[:b.Q.Rows]
	length = simd.Norm(v)
	for range 2 {
		b.Q.Dots(b.scratch, v)
		floats.Add(dst[:b.Q.Rows], b.scratch)
		floats.Scale(-1, b.scratch)
		b.Q.AddAll(v, b.scratch)
		before := length
		length = simd.Norm(v)
		if length > before/2 {
			break
		}
	}
	return length
}

// Add appends a row, unless it depends on the others.
func (b *Basis) Add(x []float64) bool {
	rows := b.Q.Rows
	if rows == b.Q.Cols {
		return false
	}
	b.Q.Data = append(b.Q.Data, x...)
	q, coordinates := b.Q.Row(rows), make([]float64, rows+1)
	length := b.Reject(coordinates, q)
	if !(length > b.tolerance*simd.Norm(x)) {
		b.Truncate(rows)
		return false
	}
	floats.Scale(1/length, q)
	coordinates[rows] = length
	b.Q.Rows, b.L = rows+1, append(b.L, coordinates)
	return true
}

// Remove deletes row i, and restores the triangle by Givens rotations.
func (b *Basis) Remove(i int) {
	b.L = slices.Delete(b.L, i, i+1)
	for ; i < len(b.L); i++ {
		length := portable.Hypot(b.L[i][i], b.L[i][i+1])
		cos, sin := b.L[i][i]/length, b.L[i][i+1]/length
		for _, row := range b.L[i:] {
			row[i], row[i+1] = float64(cos*row[i])+float64(sin*row[i+1]), float64(cos*row[i+1])-float64(sin*row[i])
		}
		b.L[i] = b.L[i][:i+1]
		upper, lower := b.Q.Row(i), b.Q.Row(i+1)
		for j, u := range upper {
			upper[j], lower[j] = float64(cos*u)+float64(sin*lower[j]), float64(cos*lower[j])-float64(sin*u)
		}
	}
	b.Truncate(len(b.L))
}

// Solve returns the weights on the rows that come nearest to y.
func (b *Basis) Solve(y []float64) []float64 {
	w := make([]float64, b.Q.Rows)
	b.Reject(w, slices.Clone(y))
	SolveTransposed(b.L, w)
	return w
}

// SolveLower replaces the head of v by the solution of L·x = v.
func SolveLower(lower [][]float64, v []float64) {
	for i, row := range lower {
		v[i] = (v[i] - simd.Dot(row[:i], v[:i])) / row[i]
	}
}

// CholeskyPivot borders A = L·Lᵀ by a row and its diagonal entry. It replaces the head
// of row by the new row of L, and returns the square of that row's diagonal entry.
func CholeskyPivot(lower [][]float64, row []float64, diagonal float64) float64 {
	SolveLower(lower, row)
	head := row[:len(lower)]
	return diagonal - simd.Dot(head, head)
}

// SolveTransposed replaces v by the solution of Lᵀw = v.
func SolveTransposed(lower [][]float64, v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		v[i] /= lower[i][i]
		simd.Axpy(v[:i], -v[i], lower[i])
	}
}
