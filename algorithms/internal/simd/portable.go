package simd

import (
	"github.com/pith/pith/internal/portable"
)

// These loops round and add in the order of the assembly, so they give its bits.

// A line is the entries in a cache line. Each place in it has a partial sum of its own.
const lineLength = 8

type line [lineLength]float64

// addProducts adds to sums the products of x and v in the lines that start at
// low, low + step … before high.
func (sums *line) addProducts(x, v []float64, low, high, step int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]
	for i := low; i < high; i += step {
		a, b := x[i:i+lineLength:i+lineLength], v[i:i+lineLength:i+lineLength]
		s0, s1, s2, s3 = s0+float64(a[0]*b[0]), s1+float64(a[1]*b[1]), s2+float64(a[2]*b[2]), s3+float64(a[3]*b[3])
		s4, s5, s6, s7 = s4+float64(a[4]*b[4]), s5+float64(a[5]*b[5]), s6+float64(a[6]*b[6]), s7+float64(a[7]*b[7])
	}
	*sums = line{s0, s1, s2, s3, s4, s5, s6, s7}
}

// total adds up the partial sums, and then the products that fill no whole line.
func (sums *line) total(x, v []float64) float64 {
	sum := ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
	for i := len(v) - len(v)%lineLength; i < len(v); i++ {
		sum += float64(x[i] * v[i])
	}
	return sum
}

func dotPortable(x, v []float64) float64 {
	var sums [4]line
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

func dot4Portable(out *[4]float64, x0, x1, x2, x3, v []float64) {
	for r, x := range [...][]float64{x0, x1, x2, x3} {
		var sums line
		sums.addProducts(x, v, 0, len(v)-len(v)%lineLength, lineLength)
		out[r] = sums.total(x, v)
	}
}

func axpyPortable(y []float64, alpha float64, x []float64) {
	for i, value := range x[:len(y)] {
		y[i] += float64(alpha * value)
	}
}

func axpy4Portable(y, alpha, x0, x1, x2, x3 []float64) {
	a0, a1, a2, a3 := alpha[0], alpha[1], alpha[2], alpha[3]
	x0, x1, x2, x3 = x0[:len(y)], x1[:len(y)], x2[:len(y)], x3[:len(y)]
	for i := range y {
		y[i] = y[i] + float64(a0*x0[i]) + float64(a1*x1[i]) + float64(a2*x2[i]) + float64(a3*x3[i])
	}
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
