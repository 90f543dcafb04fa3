package prototype

import (
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

// rowMaker computes single rows of a kernel, from the transposes of its blocks.
type rowMaker struct {
	kernel  *Kernel
	columns []simd.Matrix
	squares [][]float64
	buffer  []float64
}

func newRowMaker(k *Kernel) *rowMaker {
	r := &rowMaker{kernel: k, buffer: make([]float64, k.Len())}
	for _, b := range k.blocks {
		if b.stored == nil {
			r.columns = append(r.columns, simd.View(mat.DenseCopyOf(b.x.T())))
			r.squares = append(r.squares, squaredNorms(b.x))
		}
	}
	return r
}

// row returns the points of a point's block, and its entries there, which are valid until the next call.
func (r *rowMaker) row(point int) (points []int, entries []float64) {
	c, position := r.kernel.blockOf[point], r.kernel.position[point]
	b := r.kernel.blocks[c]
	if b.stored != nil {
		return b.points, b.stored.RawRowView(position)
	}
	columns, squares, entries := r.columns[c], r.squares[c], r.buffer[:len(b.points)]
	simd.Parallel(len(entries), max(8*tileRows, simd.BlockRows(columns.Rows)), func(first, last int) {
		for low := first; low < last; low += 2 * tileRows {
			high := min(low+2*tileRows, last)
			clear(entries[low:high])
			columns.Columns(low, high).AddAll(entries[low:high], b.x.RawRowView(position))
			simd.GaussianRow(entries[low:high], squares[low:high], squares[position], r.kernel.gamma)
		}
	})
	return b.points, entries
}
