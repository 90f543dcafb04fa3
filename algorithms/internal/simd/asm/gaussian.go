package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Four vectors of eight entries go through each step together, which hides the step's latency.
const together, zmmLanes = 4, 8

// track is the memory and the registers of one of those vectors.
type track struct {
	at                 func(base reg.Register) operand.Mem
	x, bits, m, result reg.Register
	inRange            reg.Register
}

// stepper emits the steps of an AVX-512 routine on all its tracks.
type stepper struct {
	name      string
	constants int
	tracks    []track
	// c holds the constant of the current step.
	c reg.Register
}

func newStepper(name string, i reg.Register) *stepper {
	s := &stepper{name: name, c: build.ZMM()}
	for j := range together {
		at := func(base reg.Register) operand.Mem {
			return operand.Mem{Base: base, Index: i, Scale: 8, Disp: 8 * zmmLanes * j}
		}
		s.tracks = append(s.tracks, track{at, build.ZMM(), build.ZMM(), build.ZMM(), build.ZMM(), build.K()})
	}
	return s
}

// data returns the place of some constants.
func (s *stepper) data(values ...float64) operand.Mem {
	s.constants++
	memory := build.GLOBL(fmt.Sprint(s.name, "Constant", s.constants), build.RODATA|build.NOPTR)
	for i, value := range values {
		build.DATA(8*i, operand.U64(math.Float64bits(value)))
	}
	return memory
}

// step emits some instructions for each track, with a constant in s.c.
func (s *stepper) step(constant float64, emit func(t track)) {
	build.VBROADCASTSD(s.data(constant), s.c)
	for _, t := range s.tracks {
		emit(t)
	}
}

// distances sets x to max(0, own + squares − 2·dots). Doubling is exact, so fusing it changes nothing.
func (s *stepper) distances(dots, squares, own reg.Register) {
	s.step(2, func(t track) {
		build.VADDPD(t.at(squares), own, t.x)
		build.VFNMADD231PD(t.at(dots), s.c, t.x)
	})
	s.step(0, func(t track) { build.VMAXPD(s.c, t.x, t.x) })
}

func splat(name string) reg.Register {
	vector := build.ZMM()
	build.VBROADCASTSD(build.Load(build.Param(name), build.XMM()), vector)
	return vector
}

// gaussian emits dots[i] = e^(rate·distance[i]), for a negative rate and n a multiple
// of 32. It takes the steps of exp, and so gives its bits.
func gaussian() {
	build.TEXT("gaussianAVX512", build.NOSPLIT, "func(dots, squares *float64, own, rate float64, n int)")
	build.Pragma("noescape")
	dots, squares, n, i := param("dots"), param("squares"), param("n"), counter()
	own, rate, s := splat("own"), splat("rate"), newStepper("gaussian", i)
	sweep("loop", i, n, together*zmmLanes, func() {
		const notLess = 5
		s.distances(dots, squares, own)
		s.step(lowestExponent, func(t track) {
			build.VMULPD(rate, t.x, t.x)
			build.VCMPPD(operand.U8(notLess), s.c, t.x, t.inRange)
			build.VMAXPD(s.c, t.x, t.x)
		})
		s.step(math.Log2E, func(t track) { build.VMULPD(s.c, t.x, t.bits) })
		s.step(shifter, func(t track) {
			build.VADDPD(s.c, t.bits, t.bits)
			build.VSUBPD(s.c, t.bits, t.m)
		})
		for _, part := range []float64{ln2High, ln2Low} {
			s.step(part, func(t track) {
				build.VMULPD(s.c, t.m, t.result)
				build.VSUBPD(t.result, t.x, t.x)
			})
		}
		taylor := taylorCoefficients()
		s.step(taylor[degree], func(t track) { build.VMOVAPD(s.c, t.result) })
		for power := degree - 1; power >= 0; power-- {
			s.step(taylor[power], func(t track) {
				build.VMULPD(t.x, t.result, t.result)
				build.VADDPD(s.c, t.result, t.result)
			})
		}
		for _, t := range s.tracks {
			build.VPSLLQ(operand.U8(52), t.bits, t.bits)
			build.VPADDQ_Z(t.bits, t.result, t.inRange, t.result)
			build.VMOVUPD(t.result, t.at(dots))
		}
	})
	finish()
}

// gaussianSum emits eight partial sums of weights[i]·2^(rate·min(distance[i], farthest)), for n
// a multiple of 32. With m the multiple of 1/16 nearest to the exponent, the power is 2^⌊m⌋, times
// one of 16 roots of two, times a short Taylor polynomial in what is left.
func gaussianSum() {
	const shortDegree, roots = 6, 16
	build.TEXT("gaussianSumAVX512", build.NOSPLIT, "func(sums, dots, squares, weights *float64, own, rate, farthest float64, n int)")
	build.Pragma("noescape")
	dots, squares, weights, n, i := param("dots"), param("squares"), param("weights"), param("n"), counter()
	own, rate, farthest, s := splat("own"), splat("rate"), splat("farthest"), newStepper("gaussianSum", i)
	var table [roots]float64
	for j := range table {
		// Square roots round alike on every processor, and so does the generated file.
		table[j] = math.Sqrt(math.Sqrt(math.Sqrt(math.Sqrt(math.Ldexp(1, j)))))
	}
	lowRoots, highRoots, sum := build.ZMM(), build.ZMM(), build.ZMM()
	build.VMOVUPD(s.data(table[:zmmLanes]...), lowRoots)
	build.VMOVUPD(s.data(table[zmmLanes:]...), highRoots)
	build.VBROADCASTSD(s.data(0), sum)
	sweep("loop", i, n, together*zmmLanes, func() {
		s.distances(dots, squares, own)
		s.step(shifter/roots, func(t track) {
			build.VMINPD(farthest, t.x, t.x)
			build.VMOVAPD(s.c, t.bits)
			build.VFMADD231PD(rate, t.x, t.bits)
			build.VSUBPD(s.c, t.bits, t.m)
			build.VFMSUB213PD(t.m, rate, t.x)
			// The low four bits choose the root, which takes their place.
			build.VPERMI2PD(highRoots, lowRoots, t.bits)
		})
		taylor := taylorCoefficients()
		for power, scale := 0, 1.0; power <= shortDegree; power++ {
			taylor[power] *= scale
			scale *= math.Ln2
		}
		s.step(taylor[shortDegree], func(t track) { build.VMOVAPD(s.c, t.result) })
		for power := shortDegree - 1; power >= 0; power-- {
			s.step(taylor[power], func(t track) { build.VFMADD213PD(s.c, t.x, t.result) })
		}
		for _, t := range s.tracks {
			build.VMULPD(t.bits, t.result, t.result)
			build.VSCALEFPD(t.m, t.result, t.result)
			build.VFMADD231PD(t.at(weights), t.result, sum)
		}
	})
	build.VMOVUPD(sum, operand.Mem{Base: param("sums")})
	finish()
}
