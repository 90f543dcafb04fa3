package exchange

import (
	"context"
	"math/rand/v2"

	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

// none marks the absence of a point or a slot.
const none = -1

// tooLarge is about where the square of a number overflows.
const tooLarge = 1e150

// direction is the vector of a point, less that of its anchor if it has one.
// Under fixed totals each group has an anchor, which gives up whatever weight the
// group's other points take, so that moves along directions keep the totals.
type direction struct{ point, anchor int }

// space is where the points live: vectors, or a kernel's features. A round calls
// factor, fitTarget, screen and load in that order, and then column. Once the
// context ends, those that take it may leave their work undone.
type space interface {
	shape() shape
	loss(w sparse.Weights) float64
	// revise may change the target's length, given the best weights so far and their loss. It returns their new loss.
	revise(w sparse.Weights, loss float64) float64
	// factor finds an orthonormal basis for the directions, skipping each that
	// depends on those before it. It returns the kept ones' coordinates, a lower triangle.
	factor(ctx context.Context, directions []direction) (kept []bool, lower linalg.Cholesky)
	// fitTarget takes the fit of offset from the target, and returns the coordinates of
	// what remains and the squared length of its residual from the basis.
	fitTarget(offset sparse.Weights) (coordinates []float64, loss float64)
	// screen scores how much adding each point, with at least the floor's weight, may help.
	screen(ctx context.Context, scores []float64, floor float64, anchorOf func(point int) int, rng *rand.Rand)
	// load describes the directions of a pool, whose slices have the right sizes.
	load(ctx context.Context, directions []direction, into *pool)
	// column sets dst to the inner products, outside the basis, of all the pool's directions with one.
	column(dst []float64, j int)
	// columns is column for several directions, each of which gets a column of dst.
	columns(dst simd.Matrix, js []int)
}

// shape gives the sizes by which a search plans its work.
type shape struct {
	// dimension bounds the number of independent directions.
	dimension int
	// The rough cost, in multiplications, of screening a point and of its entry in a column.
	screenCost, columnCost int
	// room is how many candidates the memory should hold.
	room int
	// lengths holds each point's length, where that is known.
	lengths []float64
}

// pool describes candidates against a basis.
type pool struct {
	coordinates simd.Matrix
	// correlation is c, the inner product with the residual.
	correlation []float64
	// pivot is d, the squared length outside the basis. Below noise it is rounding error.
	pivot, noise []float64
}

// independent reports whether candidate j lies measurably outside the basis.
func (p *pool) independent(j int) bool { return p.pivot[j] > p.noise[j] }

// gain is the fall in the loss when a candidate of correlation c and pivot d
// takes the weight step, and the free weights follow. It peaks at step = c/d.
func gain(step, c, d float64) float64 { return float64(step * (2*c - float64(step*d))) }

// resized returns n values that start with those in the storage of v. New storage
// has room to spare, which costs nothing until it is touched.
func resized[T any](v []T, n int) []T {
	if n > cap(v) {
		v = append(make([]T, 0, n+n/2), v[:cap(v)]...)
	}
	return v[:n]
}

// product sets c to a·p on all cores, unless the context ends first.
func product(ctx context.Context, c, a simd.Matrix, p *simd.Packed) {
	simd.Parallel(a.Rows, p.BlockRows(), func(low, high int) {
		if ctx.Err() == nil {
			p.Multiply(c.Slice(low, high), a.Slice(low, high), false)
		}
	})
}

// reshape resizes m, starting each row on a cache line.
func reshape(m *simd.Matrix, rows, cols int) {
	const alignment = 16 // float64s in two cache lines, which are fetched as a pair
	stride := (cols + alignment - 1) &^ (alignment - 1)
	*m = simd.Matrix{Rows: rows, Cols: cols, Stride: stride, Data: resized(m.Data, rows*stride)}
}
