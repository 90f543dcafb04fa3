// Command asm writes package simd's amd64 assembly. It is a module of its
// own so that avo is no dependency of pith.
//
// The AVX2 and AVX-512 forms of a routine add in the same order, so they give
// the same bits, and ../portable.go follows them. Only the tile and gaussianSum,
// whose speed depends on it, fuse multiplication and addition.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("amd64")
	for _, width := range []int{32, 64} {
		t := target{width}
		t.dots(1, 4)
		t.dots(4, 1)
		t.axpy(1)
		t.axpy(4)
		t.tile()
		t.exp()
	}
	logSigmoid()
	gaussian()
	gaussianSum()
	build.Generate()
}

type instruction func(...operand.Op)

// size is the bytes of an entry.
const size = 8

// target emits routines on vectors of width bytes.
type target struct{ width int }

// text starts a routine.
func (t target) text(name, signature string) {
	isa := map[int]string{32: "AVX2", 64: "AVX512"}[t.width]
	build.TEXT(name+isa, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// vector returns register i of the target's width.
func (t target) vector(i int) reg.Register {
	return vectorRegister(i, t.width)
}

func vectorRegister(i, width int) reg.Register {
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[width]
	return reg.Vector.Lookup(reg.Index(i), spec)
}

// addProduct emits sum += x·factor with two roundings, on registers of the given
// width, or on one entry if that is scalar.
func (t target) addProduct(x operand.Mem, factor, sum, width int) {
	const spare = 14
	multiply, add := build.VMULPD, build.VADDPD
	if width == scalar {
		multiply, add = build.VMULSD, build.VADDSD
	}
	product, total := vectorRegister(spare, width), vectorRegister(sum, width)
	multiply(x, vectorRegister(factor, width), product)
	add(product, total, total)
}

// scalar is the width of the registers that serve for one entry.
const scalar = 16

func (t target) zero(i int) {
	if i < 16 {
		low := vectorRegister(i, 16)
		build.VXORPS(low, low, low)
		return
	}
	build.VPXORQ(t.vector(i), t.vector(i), t.vector(i))
}

func param(name string) reg.Register {
	return build.Load(build.Param(name), build.GP64())
}

// rowParams loads the pointers x0, x1 …
func rowParams(rows int) []reg.Register {
	pointers := make([]reg.Register, rows)
	for r := range pointers {
		pointers[r] = param(fmt.Sprint("x", r))
	}
	return pointers
}

func rowNames(rows int) string {
	names := "x0"
	for r := 1; r < rows; r++ {
		names += fmt.Sprint(", x", r)
	}
	return names
}

// sweep emits: for ; i+step <= n; i += step { body }.
func sweep(name string, i, n reg.Register, step int, body func()) {
	last := build.GP64()
	build.LEAQ(operand.Mem{Base: n, Disp: -step}, last)
	build.JMP(operand.LabelRef(name + "Test"))
	build.Label(name)
	body()
	build.ADDQ(operand.U32(step), i)
	build.Label(name + "Test")
	build.CMPQ(i, last)
	build.JLE(operand.LabelRef(name))
}

func counter() reg.Register {
	i := build.GP64()
	build.XORQ(i, i)
	return i
}

func (t target) element(base, i reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: i, Scale: size, Disp: offset}
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
