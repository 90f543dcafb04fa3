//go:build !amd64

package simd

import "math"

func detect() instructionSet { return plainGo }

func dot1(x, v []float64) float64 { return dotPortable(x, v) }

func dot4(out *[4]float64, x0, x1, x2, x3, v []float64) {
	dot4Portable(out, x0, x1, x2, x3, v)
}

func axpy1(y []float64, alpha float64, x []float64) { axpyPortable(y, alpha, x) }

func axpy4(y, alpha, x0, x1, x2, x3 []float64) {
	axpy4Portable(y, alpha, x0, x1, x2, x3)
}

func tileShape() (rows, cols int) { return 2, 4 }

func tile(c []float64, cStride int, a []float64, aStride int, panel, _ []float64, depth int, add bool) {
	upper, lower := c[:4], c[cStride:cStride+4]
	var u0, u1, u2, u3, l0, l1, l2, l3 float64
	if add {
		u0, u1, u2, u3 = upper[0], upper[1], upper[2], upper[3]
		l0, l1, l2, l3 = lower[0], lower[1], lower[2], lower[3]
	}
	below := a[aStride:][:depth]
	for k, u := range a[:depth] {
		l, b := below[k], panel[4*k:4*k+4]
		u0, u1, u2, u3 = math.FMA(u, b[0], u0), math.FMA(u, b[1], u1), math.FMA(u, b[2], u2), math.FMA(u, b[3], u3)
		l0, l1, l2, l3 = math.FMA(l, b[0], l0), math.FMA(l, b[1], l1), math.FMA(l, b[2], l2), math.FMA(l, b[3], l3)
	}
	upper[0], upper[1], upper[2], upper[3] = u0, u1, u2, u3
	lower[0], lower[1], lower[2], lower[3] = l0, l1, l2, l3
}

func exp(v []float64) { expPortable(v) }

func logSigmoid(v []float64) { logSigmoidPortable(v) }
