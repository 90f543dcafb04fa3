package simd

import (
	"math"

	"github.com/pith/pith/internal/portable"
)

// wholeSteps returns how many of so many entries the Gaussian assembly can take.
func wholeSteps(entries int) int {
	const step = 32
	if instructions != avx512 {
		return 0
	}
	return entries / step * step
}

// gaussianHead does [GaussianRow] on the first entries, and returns their number.
func gaussianHead(dots, squares []float64, own, gamma float64) int {
	whole := wholeSteps(len(dots))
	if whole > 0 {
		gaussianAVX512(f64(dots), f64(squares[:whole]), own, -gamma, whole)
	}
	return whole
}

// gaussianHeadSum returns the weighted sum of the first entries, and their number.
func gaussianHeadSum(dots, squares, weights []float64, own, gamma float64) (sum float64, whole int) {
	// An entry of 2⁻⁷⁰⁰ is as good as zero, but its products are not yet subnormal, and slow.
	const lowestPower = -700
	if whole = wholeSteps(len(dots)); whole == 0 {
		return 0, 0
	}
	var sums [lineLength]float64
	rate := -gamma * math.Log2E
	gaussianSumAVX512(&sums[0], f64(dots), f64(squares[:whole]), f64(weights[:whole]), own, rate, lowestPower/rate, whole)
	return portable.Sum(sums[:]), whole
}
