package simd

import "math"

// LogSigmoid replaces each entry x by −log(1 + e^−x), which is −softplus(−x),
// to full relative accuracy. Entries above 708 give zero.
func LogSigmoid(v []float64) { logSigmoid(v) }

func logSigmoidPortable(v []float64) {
	for i, x := range v {
		if x > 708 {
			v[i] = 0
		} else {
			v[i] = min(x, 0) - math.Log1p(math.Exp(-math.Abs(x)))
		}
	}
}
