//go:build !amd64

package kernel

import "golang.org/x/exp/constraints"

func detect() instructionSet { return plainGo }

func dot1[T constraints.Float](x, v []T) T { return dotPortable(x, v) }

func dot4[T constraints.Float](out *[4]T, x0, x1, x2, x3, v []T) {
	dot4Portable(out, x0, x1, x2, x3, v)
}

func axpy1[T constraints.Float](y []T, alpha T, x []T) { axpyPortable(y, alpha, x) }

func axpy4[T constraints.Float](y, alpha, x0, x1, x2, x3 []T) {
	axpy4Portable(y, alpha, x0, x1, x2, x3)
}

func tileShape[T constraints.Float]() (rows, cols int) { return portableTileRows, portableTileCols }

func tile[T constraints.Float](c []T, cStride int, a []T, aStride int, panel, _ []T, depth int, add bool) {
	tilePortable(c, cStride, a, aStride, panel, depth, add)
}

func exp(v []float64) { expPortable(v) }

func logSigmoid(v []float64) { logSigmoidPortable(v) }
