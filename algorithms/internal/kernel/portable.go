package kernel

import (
	"math"
	"unsafe"

	"golang.org/x/exp/constraints"

	"github.com/pith/pith/internal/portable"
)

// These loops round and add in the order of the float64 assembly, so they give its bits.

// A line is the entries in a cache line. Each place in it has a partial sum of its own.
const lineLength = 8

type line[T constraints.Float] [lineLength]T

// addProducts adds to sums the products of x and v in the lines that start at
// low, low + step … before high.
func (sums *line[T]) addProducts(x, v []T, low, high, step int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]
	for i := low; i < high; i += step {
		a, b := x[i:i+lineLength:i+lineLength], v[i:i+lineLength:i+lineLength]
		s0, s1, s2, s3 = s0+T(a[0]*b[0]), s1+T(a[1]*b[1]), s2+T(a[2]*b[2]), s3+T(a[3]*b[3])
		s4, s5, s6, s7 = s4+T(a[4]*b[4]), s5+T(a[5]*b[5]), s6+T(a[6]*b[6]), s7+T(a[7]*b[7])
	}
	*sums = line[T]{s0, s1, s2, s3, s4, s5, s6, s7}
}

// total adds up the partial sums, and then the products that fill no whole line.
func (sums *line[T]) total(x, v []T) T {
	sum := ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
	for i := len(v) - len(v)%lineLength; i < len(v); i++ {
		sum += T(x[i] * v[i])
	}
	return sum
}

func dotPortable[T constraints.Float](x, v []T) T {
	var sums [4]line[T]
	const block = len(sums) * lineLength
	blocked := len(v) - len(v)%block
	for l := range sums {
		sums[l].addProducts(x, v, l*lineLength, blocked, block)
	}
	sums[0].addProducts(x, v, blocked, len(v)-len(v)%lineLength, lineLength)
	for i := range lineLength {
		sums[0][i] = sums[0][i] + sums[1][i] + sums[2][i] + sums[3][i]
	}
	return sums[0].total(x, v)
}

func dot4Portable[T constraints.Float](out *[4]T, x0, x1, x2, x3, v []T) {
	for r, x := range [...][]T{x0, x1, x2, x3} {
		var sums line[T]
		sums.addProducts(x, v, 0, len(v)-len(v)%lineLength, lineLength)
		out[r] = sums.total(x, v)
	}
}

func axpyPortable[T constraints.Float](y []T, alpha T, x []T) {
	for i, value := range x[:len(y)] {
		y[i] += T(alpha * value)
	}
}

func axpy4Portable[T constraints.Float](y, alpha, x0, x1, x2, x3 []T) {
	a0, a1, a2, a3 := alpha[0], alpha[1], alpha[2], alpha[3]
	x0, x1, x2, x3 = x0[:len(y)], x1[:len(y)], x2[:len(y)], x3[:len(y)]
	for i := range y {
		y[i] = y[i] + T(a0*x0[i]) + T(a1*x1[i]) + T(a2*x2[i]) + T(a3*x3[i])
	}
}

// fused returns a·b + c, in float64 with one rounding.
func fused[T constraints.Float](a, b, c T) T {
	if !isDouble[T]() {
		return T(a*b) + c
	}
	return T(math.FMA(float64(a), float64(b), float64(c)))
}

func isDouble[T constraints.Float]() bool { return unsafe.Sizeof(T(0)) == 8 }

const portableTileRows, portableTileCols = 2, 4

func tilePortable[T constraints.Float](c []T, cStride int, a []T, aStride int, panel []T, depth int, add bool) {
	upper, lower := c[:4], c[cStride:cStride+4]
	var u0, u1, u2, u3, l0, l1, l2, l3 T
	if add {
		u0, u1, u2, u3 = upper[0], upper[1], upper[2], upper[3]
		l0, l1, l2, l3 = lower[0], lower[1], lower[2], lower[3]
	}
	below := a[aStride:][:depth]
	for k, u := range a[:depth] {
		l, b := below[k], panel[4*k:4*k+4]
		u0, u1, u2, u3 = fused(u, b[0], u0), fused(u, b[1], u1), fused(u, b[2], u2), fused(u, b[3], u3)
		l0, l1, l2, l3 = fused(l, b[0], l0), fused(l, b[1], l1), fused(l, b[2], l2), fused(l, b[3], l3)
	}
	upper[0], upper[1], upper[2], upper[3] = u0, u1, u2, u3
	lower[0], lower[1], lower[2], lower[3] = l0, l1, l2, l3
}

func expPortable(v []float64) {
	for i, value := range v {
		if value < -708 {
			v[i] = 0
		} else {
			v[i] = portable.Exp(min(value, 709))
		}
	}
}
