package linalg

import (
	"slices"

	"github.com/pith/pith/algorithms/internal/simd"
)

// AddBlock is [QR.Add] for each row of x, which it overwrites. It reads the basis a few
// times in all, not for each row, by block Gram–Schmidt done twice (Barlow and Smoktunowicz, 2013):
//
//	X = C₁Q + R₁Q₁,  Q₁ = C₂Q + R₂Q₂,  so  X = (C₁ + R₁C₂)Q + R₁R₂Q₂.
func (b *QR) AddBlock(x simd.Matrix) (kept []bool) {
	lengths := make([]float64, x.Rows)
	for i := range lengths {
		lengths[i] = simd.Norm(x.Row(i))
	}
	b.packed.Pack(b.Q)
	c1, first := b.rejectBlock(x), NewQR(b.Q.Cols, 0)
	for i, length := range lengths {
		rows := first.Q.Rows
		independent := b.Q.Rows+rows < b.Q.Cols && first.Add(x.Row(i)) && first.L[rows][rows] > b.tolerance*length
		if !independent {
			first.Truncate(rows)
		}
		kept = append(kept, independent)
	}
	c2, second := b.rejectBlock(first.Q), NewQR(b.Q.Cols, 0)
	old := b.Q.Rows
	for i := range x.Rows {
		if !kept[i] {
			continue
		}
		// The rows of Q₁ are still nearly orthonormal, so none is refused.
		row := second.Q.Rows
		second.Add(first.Q.Row(row))
		coordinates := slices.Concat(c1.Row(i), make([]float64, row+1))
		for j, r1 := range first.L[row] {
			simd.Axpy(coordinates[:old], r1, c2.Row(j))
			simd.Axpy(coordinates[old:old+j+1], r1, second.L[j])
		}
		b.L = append(b.L, coordinates)
	}
	b.Q.Rows, b.Q.Data = old+second.Q.Rows, append(b.Q.Data, second.Q.Data...)
	return kept
}

// rejectBlock removes from the rows of x their parts in the span, and returns their coordinates.
func (b *QR) rejectBlock(x simd.Matrix) simd.Matrix {
	transposed, coordinates := simd.NewMatrix(b.Q.Rows, x.Rows), simd.NewMatrix(x.Rows, b.Q.Rows)
	var rows simd.Packed
	rows.PackTransposed(x)
	rows.Product(transposed, b.Q)
	simd.Transpose(coordinates, transposed)
	coordinates.Negate()
	// Each thread takes half of a usual block.
	const rowsPerThread = 48
	simd.Parallel(x.Rows, rowsPerThread, func(low, high int) {
		b.packed.Multiply(x.Slice(low, high), coordinates.Slice(low, high), true)
	})
	coordinates.Negate()
	return coordinates
}
