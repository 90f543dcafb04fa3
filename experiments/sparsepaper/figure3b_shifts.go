package sparsepaper

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// onePixelShifts returns two copies of each square image, one moved a pixel up
// or down and one a pixel left or right, at random, and the image that each copy
// was made from. The pixels that come into view take the background's value.
func onePixelShifts(images *mat.Dense, side int, background float64, rng *rand.Rand) (copies *mat.Dense, sources []int) {
	n, pixels := images.Dims()
	copies = mat.NewDense(2*n, pixels, nil)
	for i := range n {
		down := 2*rng.IntN(2) - 1
		right := 2*rng.IntN(2) - 1
		shiftImage(copies.RawRowView(2*i), images.RawRowView(i), side, down, 0, background)
		shiftImage(copies.RawRowView(2*i+1), images.RawRowView(i), side, 0, right, background)
		sources = append(sources, i, i)
	}
	return copies, sources
}

func shiftImage(dst, src []float64, side, down, right int, background float64) {
	for y := range side {
		for x := range side {
			fromY, fromX := y-down, x-right
			dst[y*side+x] = background
			if fromY >= 0 && fromY < side && fromX >= 0 && fromX < side {
				dst[y*side+x] = src[fromY*side+fromX]
			}
		}
	}
}
