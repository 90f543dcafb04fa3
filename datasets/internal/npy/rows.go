package npy

import (
	"io"
)

// Matrix describes a .npy file whose rows are read as they are needed. An array of one dimension is one column.
type Matrix struct {
	Rows, Columns int
	// Single says that the values are of single precision.
	Single bool

	header header
}

// Open reads the header of a file of the given size in bytes.
func Open(r io.ReaderAt, size int64) (Matrix, error) {
	h, err := readHeader(io.NewSectionReader(r, 0, size), size, 1)
	if err != nil {
		return Matrix{}, err
	}
	m := Matrix{Rows: h.shape[0], Columns: 1, Single: h.kind == "f4", header: h}
	if len(h.shape) == 2 {
		m.Columns = h.shape[1]
	}
	return m, nil
}

// Read fills dst with whole rows, from the given one on.
func (m Matrix) Read(r io.ReaderAt, dst []float64, first int) error {
	h := m.header
	// The rows are one run of values, or in Fortran's order a run in each column.
	runs, length, offset := 1, int64(len(dst)), int64(first)*int64(m.Columns)
	if h.fortran {
		runs, length, offset = m.Columns, int64(len(dst)/m.Columns), int64(first)
	}
	sections := make([]io.Reader, runs)
	for j := range sections {
		sections[j] = io.NewSectionReader(r, h.start+(offset+int64(j)*int64(m.Rows))*h.valueBytes(), length*h.valueBytes())
	}
	return h.fill(dst, io.MultiReader(sections...), len(dst)/m.Columns, m.Columns)
}
