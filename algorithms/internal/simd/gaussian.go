package simd

import (
	"sync"

	"gonum.org/v1/gonum/mat"
)

// A tile of kernel entries this high and wide stays in the cache from its product
// to its sum. Both are multiples of a product's tile under every instruction set.
const gaussianRows, gaussianCols = 48, 384

// RBFColumns divides the numbers of rows b on which [AddRBFSums] is fastest.
const RBFColumns = gaussianCols

// gaussian is the kernel exp(−gamma·‖a − b‖²) against some fixed rows b.
type gaussian struct {
	gamma   float64
	rows    Packed
	squares []float64
}

func newGaussian(b Matrix, gamma float64) *gaussian {
	g := &gaussian{gamma: gamma, squares: make([]float64, b.Rows)}
	g.rows.PackTransposed(b)
	for j := range g.squares {
		g.squares[j] = Dot(b.Row(j), b.Row(j))
	}
	return g
}

// entries sets dst[i][j] to the kernel between a_i and b_j, on the calling thread.
func (g *gaussian) entries(dst, a Matrix) {
	g.rows.Multiply(dst, a, false)
	for i := range a.Rows {
		GaussianRow(dst.Row(i), g.squares, Dot(a.Row(i), a.Row(i)), g.gamma)
	}
}

// GaussianRow turns the products a·b_j into kernel entries, given ‖b_j‖² and ‖a‖².
func GaussianRow(dots, squares []float64, own, gamma float64) {
	done := gaussianHead(dots, squares, own, gamma)
	dots, squares = dots[done:], squares[done:]
	for j, square := range squares {
		distance := own + square - 2*dots[j]
		if distance < 0 {
			distance = 0
		}
		dots[j] = -gamma * distance
	}
	Exp(dots)
}

// RBF sets dst[i][j] to exp(−gamma·‖a_i − b_j‖²), on all cores.
func RBF(dst, a, b *mat.Dense, gamma float64) {
	out, left, g := View(dst), View(a), newGaussian(View(b), gamma)
	Parallel(left.Rows, g.rows.BlockRows(), func(low, high int) {
		for first := low; first < high; first += gaussianRows {
			end := min(first+gaussianRows, high)
			g.entries(out.Slice(first, end), left.Slice(first, end))
		}
	})
}

// AddRBFSums adds Σ_j weights[j]·exp(−gamma·‖a_i − b_j‖²) to dst[i], on all cores.
// It holds a copy of b, but never more than a tile of the entries. Under AVX-512
// it takes a faster exponential than [Exp], so its last bits depend on the processor.
func AddRBFSums(dst []float64, a, b Matrix, weights []float64, gamma float64) {
	parts := make([]*gaussian, (b.Rows+gaussianCols-1)/gaussianCols)
	Parallel(b.Rows, gaussianCols, func(low, high int) {
		parts[low/gaussianCols] = newGaussian(b.Slice(low, high), gamma)
	})
	Parallel(a.Rows, 4*gaussianRows, func(low, high int) {
		tile := gaussianTiles.Get().(*gaussianTile)
		defer gaussianTiles.Put(tile)
		own := make([]float64, high-low)
		for i := range own {
			own[i] = Dot(a.Row(low+i), a.Row(low+i))
		}
		for p, g := range parts {
			for first := low; first < high; first += gaussianRows {
				rows := a.Slice(first, min(first+gaussianRows, high))
				dots := Matrix{Rows: rows.Rows, Cols: len(g.squares), Stride: gaussianCols, Data: tile[:]}
				g.rows.Multiply(dots, rows, false)
				for i := range rows.Rows {
					dst[first+i] += g.sum(dots.Row(i), weights[p*gaussianCols:], own[first-low+i])
				}
			}
		}
	})
}

// sum returns the weighted sum of a row's entries, given its products with the rows b, which it may overwrite.
func (g *gaussian) sum(dots, weights []float64, own float64) float64 {
	sum, done := gaussianHeadSum(dots, g.squares, weights, own, g.gamma)
	if done < len(dots) {
		GaussianRow(dots[done:], g.squares[done:], own, g.gamma)
		sum += Dot(weights[done:], dots[done:])
	}
	return sum
}

type gaussianTile [gaussianRows * gaussianCols]float64

var gaussianTiles = sync.Pool{New: func() any { return new(gaussianTile) }}
