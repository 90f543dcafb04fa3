package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

const cacheLine = 64

// dots emits dst[r] = x_r·v for the given number of rows, with lines cache
// lines of partial sums a row.
func (t target) dots(rows, lines int) {
	t.text(fmt.Sprint("dot", rows), "func(dst, "+rowNames(rows)+", v *float64, n int)")
	dst, x, v, n, i := param("dst"), rowParams(rows), param("v"), param("n"), counter()
	perLine := cacheLine / t.width
	sum := func(row, part int) int { return row*lines*perLine + part }
	const scratch = 15
	for s := range rows * lines * perLine {
		t.zero(s)
	}
	accumulate := func(parts int) func() {
		return func() {
			for part := range parts {
				build.VMOVUPD(t.element(v, i, part*t.width), t.vector(scratch))
				for r := range rows {
					t.addProduct(t.element(x[r], i, part*t.width), scratch, sum(r, part), t.width)
				}
			}
		}
	}
	if lines > 1 {
		sweep("wide", i, n, lines*cacheLine/size, accumulate(lines*perLine))
	}
	sweep("line", i, n, cacheLine/size, accumulate(perLine))
	for r := range rows {
		for part := perLine; part < lines*perLine; part++ {
			into := t.vector(sum(r, part%perLine))
			build.VADDPD(t.vector(sum(r, part)), into, into)
		}
		t.reduceLine(sum(r, 0), scratch)
	}
	sweep("tail", i, n, 1, func() {
		build.VMOVSD(t.element(v, i, 0), vectorRegister(scratch, 16))
		for r := range rows {
			t.addProduct(t.element(x[r], i, 0), scratch, sum(r, 0), scalar)
		}
	})
	for r := range rows {
		build.VMOVSD(vectorRegister(sum(r, 0), 16), operand.Mem{Base: dst, Disp: r * size})
	}
	finish()
}

// reduceLine sums the cache line of lanes that starts at register first into its lowest lane.
func (t target) reduceLine(first, scratch int) {
	half, quarter := vectorRegister(first, 32), vectorRegister(first, 16)
	upper := vectorRegister(first+1, 32)
	if t.width == cacheLine {
		upper = vectorRegister(scratch, 32)
		build.VEXTRACTF64X4(operand.U8(1), t.vector(first), upper)
	}
	build.VADDPD(upper, half, half)
	build.VEXTRACTF128(operand.U8(1), half, vectorRegister(scratch, 16))
	build.VADDPD(vectorRegister(scratch, 16), quarter, quarter)
	build.VHADDPD(quarter, quarter, quarter)
}

// axpy emits y += Σ alpha[r]·x_r, adding the rows in order.
func (t target) axpy(rows int) {
	t.text(fmt.Sprint("axpy", rows), "func(y, alpha, "+rowNames(rows)+" *float64, n int)")
	y, alpha, x, n, i := param("y"), param("alpha"), rowParams(rows), param("n"), counter()
	for r := range rows {
		build.VBROADCASTSD(operand.Mem{Base: alpha, Disp: r * size}, t.vector(r))
	}
	update := func(move instruction, width, vectors int) func() {
		return func() {
			for u := range vectors {
				sum := vectorRegister(rows+u, width)
				move(t.element(y, i, u*width), sum)
				for r := range rows {
					t.addProduct(t.element(x[r], i, u*width), r, rows+u, width)
				}
				move(sum, t.element(y, i, u*width))
			}
		}
	}
	sweep("wide", i, n, 4*t.width/size, update(build.VMOVUPD, t.width, 4))
	sweep("narrow", i, n, 32/size, update(build.VMOVUPD, 32, 1))
	sweep("tail", i, n, 1, update(build.VMOVSD, scalar, 1))
	finish()
}
