package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/pith/pith/internal/portable"
)

func detect() instructionSet {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return plainGo
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return avx512
	}
	return avx2
}

// The assembly is called directly, not through function values, so that no
// argument escapes to the heap. Callers have checked the lengths.

func f64(v []float64) *float64 { return unsafe.SliceData(v) }

func dot1(x, v []float64) float64 {
	var out [1]float64
	switch instructions {
	case plainGo:
		return dotPortable(x, v)
	case avx512:
		dot1AVX512(f64(out[:]), f64(x), f64(v), len(v))
	default:
		dot1AVX2(f64(out[:]), f64(x), f64(v), len(v))
	}
	return out[0]
}

func dot4(out *[4]float64, x0, x1, x2, x3, v []float64) {
	switch instructions {
	case plainGo:
		dot4Portable(out, x0, x1, x2, x3, v)
	case avx512:
		dot4AVX512(f64(out[:]), f64(x0), f64(x1), f64(x2), f64(x3), f64(v), len(v))
	default:
		dot4AVX2(f64(out[:]), f64(x0), f64(x1), f64(x2), f64(x3), f64(v), len(v))
	}
}

func axpy1(y []float64, alpha float64, x []float64) {
	a := [1]float64{alpha}
	switch instructions {
	case plainGo:
		axpyPortable(y, alpha, x)
	case avx512:
		axpy1AVX512(f64(y), f64(a[:]), f64(x), len(y))
	default:
		axpy1AVX2(f64(y), f64(a[:]), f64(x), len(y))
	}
}

func axpy4(y, alpha, x0, x1, x2, x3 []float64) {
	switch instructions {
	case plainGo:
		axpy4Portable(y, alpha, x0, x1, x2, x3)
	case avx512:
		axpy4AVX512(f64(y), f64(alpha), f64(x0), f64(x1), f64(x2), f64(x3), len(y))
	default:
		axpy4AVX2(f64(y), f64(alpha), f64(x0), f64(x1), f64(x2), f64(x3), len(y))
	}
}

func tileShape() (rows, cols int) {
	switch instructions {
	case avx512:
		return 8, 3 * 8
	case avx2:
		return 6, 2 * 4
	}
	return 1, withoutFMACols
}

func tile(c []float64, cStride int, a []float64, aStride int, panel, ahead []float64, depth int, add bool) {
	flag := 0
	if add {
		flag = 1
	}
	switch instructions {
	case plainGo:
		tileWithoutFMA(c, a[:depth], panel, add)
	case avx512:
		tileAVX512(f64(c), 8*cStride, f64(a), 8*aStride, f64(panel), f64(ahead), depth, flag)
	default:
		tileAVX2(f64(c), 8*cStride, f64(a), 8*aStride, f64(panel), f64(ahead), depth, flag)
	}
}

// withoutFMACols is the width of the tile of one row that [tileWithoutFMA] computes.
const withoutFMACols = 24

// tileWithoutFMA gives the bits of the assembly on a processor that cannot fuse.
func tileWithoutFMA(c, a, panel []float64, add bool) {
	c = c[:withoutFMACols]
	if !add {
		clear(c)
	}
	for k, factor := range a {
		portable.FusedAddScaled(c, factor, panel[k*withoutFMACols:])
	}
}

func exp(v []float64) {
	if instructions == plainGo {
		expPortable(v)
		return
	}
	var tail [8]float64
	whole := len(v) - len(v)%len(tail)
	expWhole(v[:whole])
	if whole < len(v) {
		copy(tail[:], v[whole:])
		expWhole(tail[:])
		copy(v[whole:], tail[:])
	}
}

func expWhole(v []float64) {
	if instructions == avx512 {
		expAVX512(f64(v), len(v))
	} else {
		expAVX2(f64(v), len(v))
	}
}

func logSigmoid(v []float64) {
	if instructions == plainGo {
		logSigmoidPortable(v)
		return
	}
	var tail [16]float64
	whole := len(v) - len(v)%len(tail)
	logSigmoidAVX2(f64(v), whole)
	if whole < len(v) {
		copy(tail[:], v[whole:])
		logSigmoidAVX2(&tail[0], len(tail))
		copy(v[whole:], tail[:])
	}
}
