package linalg

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/internal/portable"
)

// Cholesky holds the rows of L in A = LLᵀ. Unlike gonum's it can lose a row and
// column of A, as well as gain one, in quadratic time.
type Cholesky [][]float64

// Pivot tries a further row of A, with its diagonal entry. It replaces the head of
// row by the new row of L, and returns the square of that row's diagonal entry.
func (l Cholesky) Pivot(row []float64, diagonal float64) float64 {
	l.SolveLower(row)
	head := row[:len(l)]
	return diagonal - simd.Dot(head, head)
}

// Extend borders A with a last row, which it takes over. The squared pivot is
// kept at least floor, where rounding would take it below.
func (l *Cholesky) Extend(row []float64, floor float64) {
	n := len(*l)
	pivot := l.Pivot(row, row[n])
	row[n] = math.Sqrt(max(pivot, floor))
	*l = append(*l, row)
}

// Remove deletes row and column p of A. Each later row of L then has one entry
// past the diagonal, which a Givens rotation of two columns clears.
func (l *Cholesky) Remove(p int) {
	*l = slices.Delete(*l, p, p+1)
	type rotation struct{ cos, sin float64 }
	rotations := make([]rotation, 0, len(*l)-p)
	for i := p; i < len(*l); i++ {
		row := (*l)[i]
		carried := row[p]
		for j, r := range rotations {
			next := row[p+j+1]
			row[p+j], carried = float64(r.cos*carried)+float64(r.sin*next), float64(r.cos*next)-float64(r.sin*carried)
		}
		row[i] = portable.Hypot(carried, row[i+1])
		rotations = append(rotations, rotation{carried / row[i], row[i+1] / row[i]})
		(*l)[i] = row[:i+1]
	}
}

// Solve replaces v by A⁻¹v.
func (l Cholesky) Solve(v []float64) {
	l.SolveLower(v)
	l.SolveTransposed(v)
}

// SolveLower replaces the head of v by the solution of L·x = v.
func (l Cholesky) SolveLower(v []float64) {
	for i, row := range l {
		v[i] = (v[i] - simd.Dot(row[:i], v[:i])) / row[i]
	}
}

// SolveTransposed replaces v by the solution of Lᵀw = v.
func (l Cholesky) SolveTransposed(v []float64) {
	for i := len(v) - 1; i >= 0; i-- {
		v[i] /= l[i][i]
		simd.Axpy(v[:i], -v[i], l[i])
	}
}
