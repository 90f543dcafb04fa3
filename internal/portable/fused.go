package portable

import "math"

// FusedAddScaled sets y[i] to math.FMA(alpha, x[i], y[i]). It is for processors
// without that instruction, on which it is several times as fast as math.FMA.
//
// It finds each sum as a rounded part and a remainder whose error is known to
// be small. If all that the remainder could be rounds to one result, that is the
// answer (Ziv's test). The rare other cases go to math.FMA.
func FusedAddScaled(y []float64, alpha float64, x []float64) {
	// The remainder is wrong by a few roundings of its terms, or by underflow.
	const roundings, underflow = 0x1p-50, 0x1p-1000
	alphaHigh := leadingHalf(alpha)
	alphaLow := alpha - alphaHigh
	for i, value := range x[:len(y)] {
		high := leadingHalf(value)
		product := float64(alphaHigh * high) // exact
		rest := float64(alphaHigh*(value-high)) + float64(alphaLow*value)

		// Knuth's two-sum gives the rounding error of an addition exactly.
		sum := y[i] + product
		added := sum - y[i]
		remainder := (y[i] - (sum - added)) + (product - added) + rest

		doubt := float64(roundings*(math.Abs(rest)+math.Abs(remainder))) + underflow
		if least := sum + (remainder - doubt); least == sum+(remainder+doubt) {
			y[i] = least
		} else {
			y[i] = math.FMA(alpha, value, y[i])
		}
	}
}

// leadingHalf returns x cut to 26 significant bits, so that the product of two is exact.
func leadingHalf(x float64) float64 {
	const cut = 27
	return math.Float64frombits(math.Float64bits(x) >> cut << cut)
}
