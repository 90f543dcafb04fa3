package exchange

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/indices"
)

// A squared length outside the basis is rounding error below this share of the kernel's diagonal.
const kernelNoise = 1e-9

// keepMargin lowers that bar for the support, so that a point that has just entered is not found dependent.
const keepMargin = 10

// kernelSpace finds the basis by Cholesky factorisation of inner products.
type kernelSpace struct {
	KernelProblem
	basis []direction
	lower linalg.Cholesky
	// fitted holds the least-squares weights, of either sign.
	fitted sparse.Weights
	// gram holds the inner products of the pool's directions.
	gram, coordinates, block simd.Matrix
	packed                   simd.Packed
	passes                   float64
	// estimated is the last value of Loss.
	estimated float64
	// err is the first fault found in the entries.
	err error
}

func (k *kernelSpace) shape() shape {
	// An entry costs about a product of short rows, and the Gram matrix of the largest pool takes 128 MiB.
	const entryCost, largestPool = 64, 4096
	size := max(1, k.Constraint.Rank())
	return shape{dimension: len(k.Products), screenCost: entryCost * size, columnCost: size, room: largestPool}
}

func (k *kernelSpace) entries(dst *simd.Matrix, rows, cols []int) simd.Matrix {
	*dst = simd.Matrix{Rows: len(rows), Cols: len(cols), Stride: len(cols), Data: resized(dst.Data, len(rows)*len(cols))}
	if len(dst.Data) > 0 {
		k.Entries(mat.NewDense(len(rows), len(cols), dst.Data), rows, cols)
		if !(simd.Norm(dst.Data) < tooLarge) {
			k.err = errors.New("the kernel has an entry that is NaN or too large")
			clear(dst.Data)
		}
	}
	return *dst
}

// correlations sets dst to b − K·w on some rows, given their entries against the points of w.
func (k *kernelSpace) correlations(dst []float64, rows []int, entries simd.Matrix, weights []float64) {
	entries.Pass(dst, weights)
	for i, row := range rows {
		dst[i] = k.Products[row] - dst[i]
	}
}

func (k *kernelSpace) loss(w sparse.Weights) float64 {
	correlations, loss := make([]float64, len(w.Points)), k.TargetSquare
	k.correlations(correlations, w.Points, k.entries(&k.block, w.Points, w.Points), w.Values)
	for i, point := range w.Points {
		loss -= float64(w.Values[i] * (k.Products[point] + correlations[i]))
	}
	return loss
}

// revise takes the caller's estimate of the loss, whenever that has halved.
func (k *kernelSpace) revise(w sparse.Weights, loss float64) float64 {
	if k.Loss == nil || k.estimated > 0 && loss > k.estimated/2 {
		return loss
	}
	k.estimated = k.Loss(w)
	k.TargetSquare += k.estimated - loss
	return k.estimated
}

// endpoints lists the directions' points and then their other anchors, and gives each anchor's place.
func endpoints(directions []direction) (points, anchors []int) {
	places := map[int]int{none: none}
	for j, d := range directions {
		points, places[d.point] = append(points, d.point), j
	}
	for _, d := range directions {
		if _, ok := places[d.anchor]; !ok {
			points, places[d.anchor] = append(points, d.anchor), len(points)
		}
		anchors = append(anchors, places[d.anchor])
	}
	return points, anchors
}

// differences turns values at points into values along directions, in place.
func differences(values []float64, anchors []int, scratch []float64) {
	copy(scratch, values)
	for j, anchor := range anchors {
		if anchor != none {
			values[j] -= scratch[anchor]
		}
	}
}

// products sets gram to the directions' inner products, and noise to their rounding error.
func (k *kernelSpace) products(directions []direction, noise []float64) {
	points, anchors := endpoints(directions)
	gram, scratch := k.entries(&k.gram, points, points), make([]float64, len(points))
	for j, anchor := range anchors {
		noise[j] = kernelNoise * gram.Row(j)[j]
		if anchor != none {
			noise[j] += float64(kernelNoise * gram.Row(anchor)[anchor])
		}
	}
	if len(anchors) == 0 || anchors[0] == none {
		return
	}
	for j := range points {
		differences(gram.Row(j), anchors, scratch)
	}
	// An anchor's own row goes last, as the others need it.
	for _, own := range []bool{false, true} {
		for j, anchor := range anchors {
			if (anchor == j) == own {
				simd.Axpy(gram.Row(j), -1, gram.Row(anchor))
			}
		}
	}
}

func (k *kernelSpace) factor(ctx context.Context, directions []direction) (kept []bool, lower linalg.Cholesky) {
	noise := make([]float64, len(directions))
	k.products(directions, noise)
	k.basis, k.lower = k.basis[:0], nil
	for j, d := range directions {
		if ctx.Err() != nil {
			kept = append(kept, false)
			continue
		}
		row := make([]float64, 0, len(k.lower)+1)
		for i, value := range k.gram.Row(j)[:j] {
			if kept[i] {
				row = append(row, value)
			}
		}
		pivot := k.lower.Pivot(row, k.gram.Row(j)[j])
		kept = append(kept, pivot > noise[j]/keepMargin)
		if kept[j] {
			k.basis = append(k.basis, d)
			k.lower = append(k.lower, append(row, math.Sqrt(pivot)))
		}
	}
	return kept, k.lower
}

// correlationsAlong returns the directions' products with the residual of w.
func (k *kernelSpace) correlationsAlong(directions []direction, w sparse.Weights) []float64 {
	points, anchors := endpoints(directions)
	correlations := make([]float64, len(points))
	k.correlations(correlations, points, k.entries(&k.block, points, w.Points), w.Values)
	differences(correlations, anchors, make([]float64, len(points)))
	return correlations[:len(directions)]
}

func (k *kernelSpace) fitTarget(offset sparse.Weights) (coordinates []float64, loss float64) {
	coordinates = k.correlationsAlong(k.basis, offset)
	k.lower.SolveLower(coordinates)
	steps := slices.Clone(coordinates)
	k.lower.SolveTransposed(steps)
	points, anchors := endpoints(k.basis)
	weights := slices.Concat(steps, make([]float64, len(points)-len(steps)))
	for j, anchor := range anchors {
		if anchor != none {
			weights[anchor] -= weights[j]
		}
	}
	k.fitted = offset.AddScaled(1, sparse.FromPairs(points, weights))
	return coordinates, k.loss(k.fitted)
}

func (k *kernelSpace) load(ctx context.Context, directions []direction, into *pool) {
	k.products(directions, into.noise)
	copy(into.correlation, k.correlationsAlong(directions, k.fitted))
	// The pool starts with the basis, so the coordinates are those columns times L⁻ᵀ.
	k.coordinates = into.coordinates.Slice(0, len(directions))
	k.packed.PackTransposed(invert(ctx, k.lower, len(k.lower)))
	product(ctx, k.coordinates, k.gram.Slice(0, len(directions)).Columns(0, len(k.lower)), &k.packed)
	for j := range directions {
		into.pivot[j] = k.gram.Row(j)[j] - simd.Dot(k.coordinates.Row(j), k.coordinates.Row(j))
	}
	k.passes += float64(len(directions)) / float64(len(k.Products))
}

func (k *kernelSpace) column(dst []float64, j int) {
	k.coordinates.Pass(dst, k.coordinates.Row(j))
	floats.SubTo(dst, k.gram.Row(j)[:len(dst)], dst)
}

func (k *kernelSpace) columns(dst simd.Matrix, js []int) {
	packRows(&k.packed, k.coordinates, js)
	k.packed.Product(dst, k.coordinates)
	for i := range dst.Rows {
		row := dst.Row(i)
		for column, j := range js {
			row[column] = k.gram.Row(j)[i] - row[column]
		}
	}
}

// screen scores by the correlation alone, since a kernel has no vectors to probe.
func (k *kernelSpace) screen(ctx context.Context, scores []float64, _ float64, anchorOf func(int) int, _ *rand.Rand) {
	const block = 1024

	for low := 0; low < len(scores) && ctx.Err() == nil; low += block {
		rows := indices.From(low, min(block, len(scores)-low))
		k.correlations(scores[low:low+len(rows)], rows, k.entries(&k.block, rows, k.fitted.Points), k.fitted.Values)
	}
	anchors := map[int]float64{none: 0}
	for _, point := range k.fitted.Points {
		anchors[point] = scores[point]
	}
	for i := range scores {
		scores[i] -= anchors[anchorOf(i)]
	}
	k.passes++
}
