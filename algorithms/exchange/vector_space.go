package exchange

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

const (
	// A direction with less than this share of its length outside the basis depends on it.
	dependent = 1e-12
	// probes is the width of a screening pass: the residual and random vectors,
	// as many as can be multiplied in about the time that reading a row takes.
	probes = 24
	// A probe's entries are uniform on an interval of length one, so their variance is 1/12.
	probePrecision = 12
	// tileRows is how many rows are multiplied at once, with their products on the stack.
	tileRows = 96
	// A candidate must be this many times further from the basis than a dependent direction.
	entryMargin = 10
	// minPivot keeps the score of a zero row finite.
	minPivot = 1e-200
)

// vectorSpace works on the rows themselves, never on their Gram matrix, whose
// condition number is the square of theirs.
type vectorSpace struct {
	*frame.Frame
	basis    *linalg.QR
	residual []float64
	// outside holds the parts of the pool's directions that the basis does not span.
	outside       simd.Matrix
	onto, inverse simd.Packed
}

func newVectorSpace(f *frame.Frame) *vectorSpace {
	return &vectorSpace{Frame: f, basis: linalg.NewQR(f.X.Cols, dependent)}
}

func (v *vectorSpace) shape() shape {
	// The pool may copy a fifth of the matrix, and 16 MiB more.
	return shape{dimension: v.X.Cols, screenCost: 3 * v.X.Cols, columnCost: v.X.Cols, room: v.X.Rows/5 + 2<<20/v.X.Cols, lengths: v.Norms}
}

func (v *vectorSpace) loss(w sparse.Weights) float64 {
	residual := v.Residual(w)
	return simd.Dot(residual, residual)
}

func (v *vectorSpace) revise(_ sparse.Weights, loss float64) float64 { return loss }

// vector sets dst to a direction, and returns the scale of its rounding error.
func (v *vectorSpace) vector(dst []float64, d direction) (scale float64) {
	copy(dst, v.X.Row(d.point))
	if d.anchor == none {
		return v.Norms[d.point]
	}
	simd.Axpy(dst, -1, v.X.Row(d.anchor))
	return v.Norms[d.point] + v.Norms[d.anchor]
}

func (v *vectorSpace) factor(ctx context.Context, directions []direction) (kept []bool, lower linalg.Cholesky) {
	v.basis.Truncate(0)
	if len(directions)*v.X.Cols > cachedEntries {
		kept = v.factorBlocks(ctx, directions)
		return kept, v.basis.L
	}
	row := make([]float64, v.X.Cols)
	for _, d := range directions {
		v.vector(row, d)
		kept = append(kept, v.basis.Add(row))
	}
	return kept, v.basis.L
}

// factorBlocks is for a basis that does not fit in the cache.
func (v *vectorSpace) factorBlocks(ctx context.Context, directions []direction) []bool {
	kept, block := make([]bool, len(directions)), simd.NewMatrix(tileRows, v.X.Cols)
	for low := 0; low < len(directions) && ctx.Err() == nil; low += tileRows {
		own := directions[low:min(low+tileRows, len(directions))]
		for i, d := range own {
			v.vector(block.Row(i), d)
		}
		copy(kept[low:], v.basis.AddBlock(block.Slice(0, len(own))))
	}
	return kept
}

func (v *vectorSpace) fitTarget(offset sparse.Weights) (coordinates []float64, loss float64) {
	v.residual, coordinates = v.Residual(offset), make([]float64, v.basis.Q.Rows)
	length := v.basis.Reject(coordinates, v.residual)
	return coordinates, length * length
}

// screen estimates c²/d, the gain of adding a point. The exact d
// would take a product with the whole basis; the products with a few random
// vectors orthogonal to it give d to about 30%.
func (v *vectorSpace) screen(ctx context.Context, scores []float64, floor float64, anchorOf func(int) int, rng *rand.Rand) {
	probe, scratch := simd.NewMatrix(probes, v.X.Cols), make([]float64, v.basis.Q.Rows)
	copy(probe.Row(0), v.residual)
	for p := 1; p < probes; p++ {
		for j := range probe.Row(p) {
			probe.Row(p)[j] = rng.Float64() - 0.5
		}
		v.basis.Reject(scratch, probe.Row(p))
	}
	v.onto.PackTransposed(probe)
	simd.Parallel(v.X.Rows, tileRows*max(1, simd.BlockRows(v.X.Cols)/tileRows), func(low, high int) {
		var buffer [tileRows * probes]float64
		anchors := map[int][]float64{none: make([]float64, probes)}
		for first := low; first < high && ctx.Err() == nil; first += tileRows {
			rows := v.X.Slice(first, min(first+tileRows, high))
			products := simd.Matrix{Rows: rows.Rows, Cols: probes, Stride: probes, Data: buffer[:]}
			v.onto.Multiply(products, rows, false)
			for i := range rows.Rows {
				row := products.Row(i)
				if anchor := anchorOf(first + i); anchor != none {
					if anchors[anchor] == nil {
						anchors[anchor] = make([]float64, probes)
						probe.Dots(anchors[anchor], v.X.Row(anchor))
					}
					simd.Axpy(row, -1, anchors[anchor])
				}
				correlation := row[0]
				row[0] = 0
				least := dependent * v.Norms[first+i]
				pivot := simd.Dot(row, row)*probePrecision/(probes-1) + float64(least*least) + minPivot
				scores[first+i] = correlation * math.Abs(correlation) / pivot
				if floor > 0 && correlation < floor*pivot {
					scores[first+i] = gain(floor, correlation, pivot)
				}
			}
		}
	})
	v.Passes++
}

func (v *vectorSpace) load(ctx context.Context, directions []direction, into *pool) {
	reshape(&v.outside, len(directions), v.X.Cols)
	v.onto.PackTransposed(v.basis.Q)
	floats.Scale(-1, v.basis.Q.Data)
	v.inverse.Pack(v.basis.Q)
	simd.Parallel(len(directions), tileRows, func(low, high int) {
		if ctx.Err() != nil {
			return
		}
		rows, coordinates := v.outside.Slice(low, high), into.coordinates.Slice(low, high)
		for j := low; j < high; j++ {
			least := entryMargin * dependent * v.vector(v.outside.Row(j), directions[j])
			into.noise[j] = least * least
		}
		v.onto.Multiply(coordinates, rows, false)
		v.inverse.Multiply(rows, coordinates, true)
		rows.Dots(into.correlation[low:], v.residual)
		for j := low; j < high; j++ {
			into.pivot[j] = simd.Dot(v.outside.Row(j), v.outside.Row(j))
		}
	})
	v.Passes += float64(len(directions)) / float64(v.X.Rows)
}

func (v *vectorSpace) column(dst []float64, j int) {
	v.outside.Pass(dst, v.outside.Row(j))
}

func (v *vectorSpace) columns(dst simd.Matrix, js []int) {
	packRows(&v.onto, v.outside, js)
	v.onto.Product(dst, v.outside)
}
