package npy

import (
	"fmt"
	"io"
)

// Matrix describes a .npy file whose rows are read as they are needed. An array of one dimension is one column.
type Matrix struct {
	Rows, Columns int
	// Single says that the values are of single precision.
	Single bool

	header header
	start  int64
}

// Open reads the header of a file of the given size in bytes.
func Open(r io.ReaderAt, size int64) (Matrix, error) {
	h, start, err := readHeader(io.NewSectionReader(r, 0, size))
	if err != nil {
		return Matrix{}, err
	}
	if n := len(h.shape); n != 1 && n != 2 {
		return Matrix{}, fmt.Errorf("the array has %d dimensions, not 1 or 2", n)
	}
	m := Matrix{Rows: h.shape[0], Columns: 1, Single: h.kind == "f4", header: h, start: start}
	if len(h.shape) == 2 {
		m.Columns = h.shape[1]
	}
	// As an int, a false claim could overflow.
	if promised := float64(m.Rows) * float64(m.Columns) * float64(m.valueBytes()); promised != float64(size-start) {
		return Matrix{}, fmt.Errorf("the header promises %.0f bytes, but %d bytes follow", promised, size-start)
	}
	return m, nil
}

func (m Matrix) valueBytes() int64 { return int64(m.header.kind[1] - '0') }

// Read fills dst with whole rows, from the given one on.
func (m Matrix) Read(r io.ReaderAt, dst []float64, first int) error {
	run := func(values []float64, offset int64) error {
		section := io.NewSectionReader(r, m.start+offset*m.valueBytes(), int64(len(values))*m.valueBytes())
		return decoders[m.header.kind](section, m.header.order, values)
	}
	if !m.header.fortran {
		return run(dst, int64(first)*int64(m.Columns))
	}
	column := make([]float64, len(dst)/m.Columns)
	for j := range m.Columns {
		if err := run(column, int64(j)*int64(m.Rows)+int64(first)); err != nil {
			return err
		}
		for i, value := range column {
			dst[i*m.Columns+j] = value
		}
	}
	return nil
}
