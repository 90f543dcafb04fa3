package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// logSigmoid emits v[i] = min(v[i], 0) − log(1 + u), u = e^−|v[i]|, for n a
// multiple of 16. It finds u as exp does, and log(1 + u) as the series of
// 2·atanh(z/2) in z = u/(1 + u/2), which keeps a tiny u's relative accuracy.
// Four vectors advance together, to hide the latency of the polynomials.
func logSigmoid() {
	const (
		vectors     = 4
		atanhDegree = 15
		notGreater  = 10
	)
	count := 0
	constant := func(value float64) operand.Mem {
		count++
		memory := build.GLOBL(fmt.Sprint("logSigmoidConstant", count), build.RODATA|build.NOPTR)
		for lane := range 4 {
			build.DATA(8*lane, operand.U64(math.Float64bits(value)))
		}
		return memory
	}
	sign, lowest, highest, half, one := constant(math.Copysign(0, -1)), constant(-708), constant(708), constant(0.5), constant(1)
	log2E, shift, high, low := constant(math.Log2E), constant(shifter), constant(ln2High), constant(ln2Low)
	var taylor, atanh []operand.Mem
	for _, coefficient := range taylorCoefficients() {
		taylor = append(taylor, constant(coefficient))
	}
	for power := range atanhDegree + 1 {
		atanh = append(atanh, constant(math.Ldexp(1/float64(2*power+1), -2*power)))
	}

	build.TEXT("logSigmoidAVX2", build.NOSPLIT, "func(v *float64, n int)")
	build.Pragma("noescape")
	v, n, i := param("v"), param("n"), counter()
	each := func(emit func(entry operand.Mem, x, held, sum reg.Register)) {
		for k := range vectors {
			emit(operand.Mem{Base: v, Index: i, Scale: 8, Disp: 32 * k}, vectorRegister(3*k, 32), vectorRegister(3*k+1, 32), vectorRegister(3*k+2, 32))
		}
	}
	// polynomial leaves its value at x in sum.
	polynomial := func(coefficients []operand.Mem) {
		last, coefficient := len(coefficients)-1, vectorRegister(3*vectors, 32)
		each(func(_ operand.Mem, _, _, sum reg.Register) { build.VMOVUPD(coefficients[last], sum) })
		for power := last - 1; power >= 0; power-- {
			build.VMOVUPD(coefficients[power], coefficient)
			each(func(_ operand.Mem, x, _, sum reg.Register) { build.VFMADD213PD(coefficient, x, sum) })
		}
	}
	sweep("loop", i, n, 4*vectors, func() {
		each(func(entry operand.Mem, x, bits, m reg.Register) {
			build.VMOVUPD(entry, x)
			build.VORPD(sign, x, x)
			build.VMAXPD(lowest, x, x)
			build.VMOVUPD(shift, bits)
			build.VFMADD231PD(log2E, x, bits)
			build.VSUBPD(shift, bits, m)
			build.VFNMADD231PD(high, m, x)
			build.VFNMADD231PD(low, m, x)
		})
		polynomial(taylor)
		each(func(_ operand.Mem, x, held, u reg.Register) {
			build.VPSLLQ(operand.U8(52), held, held)
			build.VPADDQ(held, u, u)
			build.VMOVUPD(one, x)
			build.VFMADD231PD(half, u, x)
			build.VDIVPD(x, u, held)
			build.VMULPD(held, held, x)
		})
		polynomial(atanh)
		each(func(entry operand.Mem, x, z, sum reg.Register) {
			build.VMULPD(z, sum, sum)
			build.VMOVUPD(entry, x)
			build.VCMPPD(operand.U8(notGreater), highest, x, z)
			build.VANDPD(z, sum, sum)
			build.VXORPD(z, z, z)
			build.VMINPD(x, z, x)
			build.VSUBPD(sum, x, x)
			build.VMOVUPD(x, entry)
		})
	})
	finish()
}
