package kernel

import (
	"unsafe"

	"golang.org/x/exp/constraints"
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

func f64[T constraints.Float](v []T) *float64 { return (*float64)(unsafe.Pointer(unsafe.SliceData(v))) }
func f32[T constraints.Float](v []T) *float32 { return (*float32)(unsafe.Pointer(unsafe.SliceData(v))) }

func doubles[T constraints.Float](v []T) []float64 { return unsafe.Slice(f64(v), len(v)) }

func dot1[T constraints.Float](x, v []T) T {
	var out [1]T
	switch {
	case instructions == plainGo:
		return dotPortable(x, v)
	case isDouble[T]() && instructions == avx512:
		dot1F64AVX512(f64(out[:]), f64(x), f64(v), len(v))
	case isDouble[T]():
		dot1F64AVX2(f64(out[:]), f64(x), f64(v), len(v))
	case instructions == avx512:
		dot1F32AVX512(f32(out[:]), f32(x), f32(v), len(v))
	default:
		dot1F32AVX2(f32(out[:]), f32(x), f32(v), len(v))
	}
	return out[0]
}

func dot4[T constraints.Float](out *[4]T, x0, x1, x2, x3, v []T) {
	switch {
	case instructions == plainGo:
		dot4Portable(out, x0, x1, x2, x3, v)
	case isDouble[T]() && instructions == avx512:
		dot4F64AVX512(f64(out[:]), f64(x0), f64(x1), f64(x2), f64(x3), f64(v), len(v))
	case isDouble[T]():
		dot4F64AVX2(f64(out[:]), f64(x0), f64(x1), f64(x2), f64(x3), f64(v), len(v))
	case instructions == avx512:
		dot4F32AVX512(f32(out[:]), f32(x0), f32(x1), f32(x2), f32(x3), f32(v), len(v))
	default:
		dot4F32AVX2(f32(out[:]), f32(x0), f32(x1), f32(x2), f32(x3), f32(v), len(v))
	}
}

func axpy1[T constraints.Float](y []T, alpha T, x []T) {
	a := [1]T{alpha}
	switch {
	case instructions == plainGo:
		axpyPortable(y, alpha, x)
	case isDouble[T]() && instructions == avx512:
		axpy1F64AVX512(f64(y), f64(a[:]), f64(x), len(y))
	case isDouble[T]():
		axpy1F64AVX2(f64(y), f64(a[:]), f64(x), len(y))
	case instructions == avx512:
		axpy1F32AVX512(f32(y), f32(a[:]), f32(x), len(y))
	default:
		axpy1F32AVX2(f32(y), f32(a[:]), f32(x), len(y))
	}
}

func axpy4[T constraints.Float](y, alpha, x0, x1, x2, x3 []T) {
	switch {
	case instructions == plainGo:
		axpy4Portable(y, alpha, x0, x1, x2, x3)
	case isDouble[T]() && instructions == avx512:
		axpy4F64AVX512(f64(y), f64(alpha), f64(x0), f64(x1), f64(x2), f64(x3), len(y))
	case isDouble[T]():
		axpy4F64AVX2(f64(y), f64(alpha), f64(x0), f64(x1), f64(x2), f64(x3), len(y))
	case instructions == avx512:
		axpy4F32AVX512(f32(y), f32(alpha), f32(x0), f32(x1), f32(x2), f32(x3), len(y))
	default:
		axpy4F32AVX2(f32(y), f32(alpha), f32(x0), f32(x1), f32(x2), f32(x3), len(y))
	}
}

func tileShape[T constraints.Float]() (rows, cols int) {
	size := int(unsafe.Sizeof(T(0)))
	switch instructions {
	case avx512:
		return 8, 3 * 64 / size
	case avx2:
		return 6, 2 * 32 / size
	}
	if isDouble[T]() {
		return 1, withoutFMACols
	}
	return portableTileRows, portableTileCols
}

func tile[T constraints.Float](c []T, cStride int, a []T, aStride int, panel, ahead []T, depth int, add bool) {
	flag := 0
	if add {
		flag = 1
	}
	switch {
	case instructions == plainGo && isDouble[T]():
		tileWithoutFMA(doubles(c), doubles(a)[:depth], doubles(panel), add)
	case instructions == plainGo:
		tilePortable(c, cStride, a, aStride, panel, depth, add)
	case isDouble[T]() && instructions == avx512:
		tileF64AVX512(f64(c), 8*cStride, f64(a), 8*aStride, f64(panel), f64(ahead), depth, flag)
	case isDouble[T]():
		tileF64AVX2(f64(c), 8*cStride, f64(a), 8*aStride, f64(panel), f64(ahead), depth, flag)
	case instructions == avx512:
		tileF32AVX512(f32(c), 4*cStride, f32(a), 4*aStride, f32(panel), f32(ahead), depth, flag)
	default:
		tileF32AVX2(f32(c), 4*cStride, f32(a), 4*aStride, f32(panel), f32(ahead), depth, flag)
	}
}

// withoutFMACols is the width of the tile of one row that [tileWithoutFMA] computes.
const withoutFMACols = 24

// tileWithoutFMA gives the bits of [tilePortable] on a processor that cannot fuse.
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
		expF64AVX512(f64(v), len(v))
	} else {
		expF64AVX2(f64(v), len(v))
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
