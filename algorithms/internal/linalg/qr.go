// Package linalg keeps factorisations up to date as rows come and go, and solves
// non-negative least squares with one. Its results have the same bits on every processor.
package linalg

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

// QR is the factorisation X = L·Q of a changing list of rows, where Q has
// orthonormal rows and L is lower triangular.
type QR struct {
	Q simd.Matrix
	// L[i] holds the i+1 coordinates of row i, so L·Lᵀ = X·Xᵀ.
	L Cholesky
	// A row is dependent if less than this share of its length is outside the span.
	tolerance float64
	scratch   []float64
	packed    simd.Packed
}

// NewQR returns an empty basis for rows of the given length.
func NewQR(cols int, tolerance float64) *QR {
	return &QR{Q: simd.NewMatrix(0, cols), tolerance: tolerance}
}

// Truncate keeps the first rows.
func (b *QR) Truncate(rows int) {
	b.Q.Rows, b.Q.Data, b.L = rows, b.Q.Data[:rows*b.Q.Cols], b.L[:rows]
}

// Reject removes from v its part in the span, whose coordinates it adds to dst.
// Gram-Schmidt is repeated if it shortened v enough to lose orthogonality.
func (b *QR) Reject(dst, v []float64) (length float64) {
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
func (b *QR) Add(x []float64) bool {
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
func (b *QR) Remove(i int) {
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
func (b *QR) Solve(y []float64) []float64 {
	w := make([]float64, b.Q.Rows)
	b.Reject(w, slices.Clone(y))
	b.L.SolveTransposed(w)
	return w
}
