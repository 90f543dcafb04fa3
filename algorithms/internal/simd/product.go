package simd

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// A block of the left factor this high and deep stays in the second-level cache.
	productRows  = 96
	productDepth = 512
	// largestTile bounds the entries of a tile under every instruction set.
	largestTile = 8 * 24
)

// Packed is the right factor of a product, laid out in panels one tile wide.
// Its zero value is ready for use, and packing again reuses its storage.
type Packed struct {
	depth, cols int
	panels      []float64
}

func (p *Packed) resize(depth, cols int) (width int) {
	_, width = tileShape()
	p.depth, p.cols = depth, cols
	size := (cols + width - 1) / width * width * depth
	p.panels = slices.Grow(p.panels[:0], size)[:size]
	if cols%width != 0 {
		clear(p.panels[size-width*depth:])
	}
	return width
}

// Pack makes p the matrix b.
func (p *Packed) Pack(b Matrix) {
	width := p.resize(b.Rows, b.Cols)
	for k := range b.Rows {
		row := b.Row(k)
		for j := 0; j < b.Cols; j += width {
			copy(p.panels[j*p.depth+k*width:], row[j:min(j+width, b.Cols)])
		}
	}
}

// PackTransposed makes p the matrix bᵀ.
func (p *Packed) PackTransposed(b Matrix) {
	width := p.resize(b.Cols, b.Rows)
	if b.Cols == 0 {
		return
	}
	j := 0
	for ; j+4 <= b.Rows; j += 4 {
		panel := p.panels[j/width*width*p.depth+j%width:]
		r0, r1, r2, r3 := b.Row(j), b.Row(j+1), b.Row(j+2), b.Row(j+3)
		for k := range r0 {
			four := panel[k*width : k*width+4]
			four[0], four[1], four[2], four[3] = r0[k], r1[k], r2[k], r3[k]
		}
	}
	for ; j < b.Rows; j++ {
		panel := p.panels[j/width*width*p.depth+j%width:]
		for k, value := range b.Row(j) {
			panel[k*width] = value
		}
	}
}

// Product sets c to a·p, on all cores.
func (p *Packed) Product(c, a Matrix) {
	Parallel(a.Rows, p.BlockRows(), func(low, high int) {
		p.Multiply(c.Slice(low, high), a.Slice(low, high), false)
	})
}

// BlockRows returns how many rows of a product with p are worth a thread's waking.
func (p *Packed) BlockRows() int {
	const multiplications = 1 << 21
	return productRows * max(1, multiplications/(productRows*max(1, p.depth*p.cols)))
}

// Multiply sets c to a·p, or with add to c + a·p, on the calling thread.
func (p *Packed) Multiply(c, a Matrix, add bool) {
	if a.Cols != p.depth || c.Cols != p.cols || c.Rows != a.Rows {
		panic("kernel: the shapes of a product do not match")
	}
	p.multiplyPart(c, a, 0, p.depth, add)
}

// multiplyPart uses only the columns first … last−1 of a, and as many columns of p as c has.
func (p *Packed) multiplyPart(c, a Matrix, first, last int, add bool) {
	if first == last && !add {
		for i := range c.Rows {
			clear(c.Row(i))
		}
	}
	height, width := tileShape()
	for k := first; k < last; k += productDepth {
		part := a.Columns(k, min(k+productDepth, last))
		for low := 0; low < a.Rows; low += productRows {
			high := min(low+productRows, a.Rows)
			for j := 0; j < c.Cols; j += width {
				panel := p.panels[j*p.depth+k*width:]
				for i := low; i < high; i += height {
					if i+height <= high && j+width <= c.Cols {
						// The first panel meets rows that are not yet in the cache.
						ahead := panel
						if next := (i + height) * a.Stride; j == 0 && next < len(part.Data) {
							ahead = part.Data[next:]
						}
						tile(c.Data[i*c.Stride+j:], c.Stride, part.Data[i*a.Stride:], a.Stride, panel, ahead, part.Cols, add || k > first)
					} else {
						edgeTile(c.Columns(j, min(j+width, c.Cols)), part, i, min(i+height, high), panel, add || k > first)
					}
				}
			}
		}
	}
}

// edgeTile computes rows low … high−1 of a tile that overhangs c, through a buffer.
func edgeTile(c, a Matrix, low, high int, panel []float64, add bool) {
	height, width := tileShape()
	var buffer [largestTile]float64
	through := func(low, high, first, stride int) {
		for i := low; add && i < high; i++ {
			copy(buffer[(i-first)*width:], c.Row(i))
		}
		tile(buffer[:], width, a.Data[first*a.Stride:], stride, panel, panel, a.Cols, add)
		for i := low; i < high; i++ {
			copy(c.Row(i), buffer[(i-first)*width:])
		}
	}
	if high >= height {
		through(low, high, high-height, a.Stride)
		return
	}
	for i := low; i < high; i++ {
		through(i, i+1, i, 0)
	}
}

// MulTrans sets dst, which must have the right shape, to a·bᵀ, on all cores.
func MulTrans(dst, a, b *mat.Dense) {
	var right Packed
	right.PackTransposed(View(b))
	right.Product(View(dst), View(a))
}
