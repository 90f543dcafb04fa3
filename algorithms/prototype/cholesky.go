package prototype

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/qr"
	"github.com/pith/pith/internal/portable"
)

// cholesky holds the rows of L in A = LLᵀ. Unlike gonum's it can lose a row and
// column of A, as well as gain one, in quadratic time.
type cholesky [][]float64

// extend borders A with a last row, which it takes over. The squared pivot is
// kept at least floor, where rounding would take it below.
func (l *cholesky) extend(row []float64, floor float64) {
	n := len(*l)
	pivot := qr.CholeskyPivot(*l, row, row[n])
	row[n] = math.Sqrt(max(pivot, floor))
	*l = append(*l, row)
}

// remove deletes row and column p of A. Each later row of L then has one entry
// past the diagonal, which a Givens rotation of two columns clears.
func (l *cholesky) remove(p int) {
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

// solve replaces v by A⁻¹v.
func (l cholesky) solve(v []float64) {
	qr.SolveLower(l, v)
	qr.SolveTransposed(l, v)
}
