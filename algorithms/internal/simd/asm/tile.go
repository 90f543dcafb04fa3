package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile emits the heart of the matrix product: c = a·panel, or c += a·panel if
// add is not zero. The tile c is 6 rows by 2 vectors (AVX2) or 8 rows by 3
// vectors (AVX-512), and the panel holds depth rows of that width, end to end.
// Strides are in bytes. Meanwhile it prefetches as much memory at ahead as it reads of a.
func (t target) tile() {
	rows, vectors := 6, 2
	if t.width == 64 {
		rows, vectors = 8, 3
	}
	t.text("tile", "func(c *float64, cStride int, a *float64, aStride int, panel, ahead *float64, depth, add int)")
	c, cStride, aStride, panel, depth := param("c"), param("cStride"), param("aStride"), param("panel"), param("depth")
	sum := func(r, v int) int { return r*vectors + v }
	loaded, splat := rows*vectors, rows*vectors+vectors
	eachOfTile := func(do func(memory operand.Mem, register reg.Register)) {
		row := build.GP64()
		build.MOVQ(c, row)
		for r := range rows {
			for v := range vectors {
				do(operand.Mem{Base: row, Disp: v * t.width}, t.vector(sum(r, v)))
			}
			build.ADDQ(cStride, row)
		}
	}

	for s := range rows * vectors {
		t.zero(s)
	}
	add := param("add")
	build.TESTQ(add, add)
	build.JZ(operand.LabelRef("start"))
	eachOfTile(func(memory operand.Mem, register reg.Register) { build.VMOVUPD(memory, register) })
	build.Label("start")

	// One base register serves three rows of a: base, base+stride, base+2·stride.
	bases := []reg.Register{param("a")}
	for len(bases)*3 < rows {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: bases[len(bases)-1], Index: aStride, Scale: 2}, next)
		build.ADDQ(aStride, next)
		bases = append(bases, next)
	}
	ahead := param("ahead")
	steps := func(count int) func() {
		return func() {
			for line := 0; count > 1 && line < rows*count*size; line += cacheLine {
				build.PREFETCHT0(operand.Mem{Base: ahead, Disp: line})
			}
			build.ADDQ(operand.U32(rows*count*size), ahead)
			for step := range count {
				for v := range vectors {
					build.VMOVUPD(operand.Mem{Base: panel, Disp: (step*vectors + v) * t.width}, t.vector(loaded+v))
				}
				for r := range rows {
					entry := operand.Mem{Base: bases[r/3], Disp: step * size}
					if r%3 > 0 {
						entry.Index, entry.Scale = aStride, uint8(r%3)
					}
					build.VBROADCASTSD(entry, t.vector(splat+r%2))
					for v := range vectors {
						build.VFMADD231PD(t.vector(loaded+v), t.vector(splat+r%2), t.vector(sum(r, v)))
					}
				}
			}
			build.ADDQ(operand.U32(count*vectors*t.width), panel)
			for _, base := range bases {
				build.ADDQ(operand.U32(count*size), base)
			}
		}
	}
	i := counter()
	sweep("unrolled", i, depth, 4, steps(4))
	sweep("rest", i, depth, 1, steps(1))
	eachOfTile(func(memory operand.Mem, register reg.Register) { build.VMOVUPD(register, memory) })
	finish()
}
