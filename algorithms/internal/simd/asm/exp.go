package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const (
	degree = 13
	// ln 2 in two parts, the first short enough that m times it is exact.
	ln2High = 0x0.b17217f7p0
	ln2Low  = math.Ln2 - ln2High
	// Adding 1.5·2⁵² leaves the nearest integer in the low bits.
	shifter        = 3 << 51
	lowestExponent = -708
)

// taylorCoefficients returns 1/0! … 1/degree!.
func taylorCoefficients() (coefficients []float64) {
	for power, factorial := 0, 1.0; power <= degree; power++ {
		coefficients = append(coefficients, 1/factorial)
		factorial *= float64(power + 1)
	}
	return coefficients
}

// exp emits v[i] = e^v[i] for n a multiple of 8, by the steps of portable.Exp.
// Arguments below −708 give zero, and those above 709 are taken as 709.
func (t target) exp() {
	count, lanes := 0, t.width/size
	constant := func(value float64) operand.Mem {
		count++
		memory := build.GLOBL(fmt.Sprintf("expConstant%dx%d", count, lanes), build.RODATA|build.NOPTR)
		for lane := range lanes {
			build.DATA(8*lane, operand.U64(math.Float64bits(value)))
		}
		return memory
	}
	lowest, highest, log2E, shift := constant(lowestExponent), constant(709), constant(math.Log2E), constant(shifter)
	high, low := constant(ln2High), constant(ln2Low)
	taylor := make([]operand.Mem, degree+1)
	for power, coefficient := range taylorCoefficients() {
		taylor[power] = constant(coefficient)
	}

	t.text("exp", "func(v *float64, n int)")
	v, n, i := param("v"), param("n"), counter()
	sweep("loop", i, n, lanes, func() {
		entry := t.element(v, i, 0)
		x, bits, m, product, sum, inRange := t.vector(0), t.vector(1), t.vector(2), t.vector(3), t.vector(4), t.vector(5)
		if t.width == cacheLine {
			inRange = build.K()
		}
		const notLess = 5
		build.VMOVUPD(entry, x)
		build.VCMPPD(operand.U8(notLess), lowest, x, inRange)
		build.VMAXPD(lowest, x, x)
		build.VMINPD(highest, x, x)
		build.VMULPD(log2E, x, bits)
		build.VADDPD(shift, bits, bits)
		build.VSUBPD(shift, bits, m)
		for _, part := range []operand.Mem{high, low} {
			build.VMULPD(part, m, product)
			build.VSUBPD(product, x, x)
		}
		build.VMOVUPD(taylor[degree], sum)
		for power := degree - 1; power >= 0; power-- {
			build.VMULPD(x, sum, sum)
			build.VADDPD(taylor[power], sum, sum)
		}
		build.VPSLLQ(operand.U8(52), bits, bits)
		if t.width == cacheLine {
			build.VPADDQ_Z(bits, sum, inRange, sum)
		} else {
			build.VPADDQ(bits, sum, sum)
			build.VANDPD(inRange, sum, sum)
		}
		build.VMOVUPD(sum, entry)
	})
	finish()
}
