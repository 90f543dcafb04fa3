package model

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

// Matrix is a design matrix that gives its rows on demand.
type Matrix interface {
	Dims() (rows, columns int)
	// Rows sets row i of dst to row rows[i].
	Rows(dst *mat.Dense, rows []int)
}

// Data is what a built-in model explains. It is read a batch of rows at a time,
// from several goroutines at once.
type Data struct {
	X Matrix
	// Y and Offset set dst[i] to the value in row rows[i]. Offset may be nil.
	Y, Offset func(dst []float64, rows []int)
}

var errEmpty = errors.New("a model needs at least one row and one column")

type denseMatrix struct{ *mat.Dense }

func (m denseMatrix) Rows(dst *mat.Dense, rows []int) {
	for i, row := range rows {
		copy(dst.RawRowView(i), m.RawRowView(row))
	}
}

func inMemory(values []float64) func([]float64, []int) {
	return func(dst []float64, rows []int) {
		for i, row := range rows {
			dst[i] = values[row]
		}
	}
}

// fromDense checks data in memory, and returns the family's model of them.
func fromDense[M Model](f Family, x *mat.Dense, y []float64, o Options) (none M, err error) {
	if x == nil || x.IsEmpty() {
		return none, errEmpty
	}
	n, _ := x.Dims()
	for i := range n {
		if j := firstNonFinite(x.RawRowView(i)); j >= 0 {
			return none, fmt.Errorf("row %d, column %d is %g", i+1, j+1, x.At(i, j))
		}
	}
	d := Data{X: denseMatrix{x}}
	if f.Response != NoResponse {
		if err := checkColumn("response", y, n); err != nil {
			return none, err
		}
		d.Y = inMemory(y)
	}
	m, err := f.New(d, o)
	if err != nil {
		return none, err
	}
	return m.(M), nil
}

// batch holds some rows of the data, in buffers that it reuses.
type batch struct {
	x         kernel.Matrix[float64]
	y, offset []float64
}

func resize(buffer []float64, n int) []float64 { return slices.Grow(buffer[:0], n)[:n] }

// read fills the batch with at least one row.
func (b *batch) read(d Data, rows []int) {
	_, p := d.X.Dims()
	b.x = kernel.Matrix[float64]{Rows: len(rows), Cols: p, Stride: p, Data: resize(b.x.Data, len(rows)*p)}
	d.X.Rows(mat.NewDense(len(rows), p, b.x.Data), rows)
	if d.Y != nil {
		b.y = resize(b.y, len(rows))
		d.Y(b.y, rows)
	}
	if d.Offset != nil {
		b.offset = resize(b.offset, len(rows))
		d.Offset(b.offset, rows)
	}
}
