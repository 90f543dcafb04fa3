// Package npy reads a NumPy array of real numbers as a matrix.
package npy

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/x448/float16"
	"golang.org/x/exp/constraints"
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/large"
)

// UnknownSize is the size of a stream.
const UnknownSize = -1

// Read parses a .npy file of the given size in bytes. An array of one dimension
// becomes one row. Nothing large is allocated until the header is found to agree
// with the size, and to ask for at most limit bytes.
func Read(r io.Reader, size, limit int64) (*mat.Dense, error) {
	x, _, err := readArray(r, size, limit, 1)
	return x, err
}

// ReadStack is Read for a matrix, or for an array of three dimensions, whose
// layers it puts one below another.
func ReadStack(r io.Reader, size, limit int64) (x *mat.Dense, layers int, err error) {
	return readArray(r, size, limit, 2)
}

func readArray(r io.Reader, size, limit int64, minDimensions int) (*mat.Dense, int, error) {
	h, err := readHeader(r, size, minDimensions)
	if err != nil {
		return nil, 0, err
	}
	shape := append([]int{1, 1}, h.shape...)[len(h.shape)-1:]
	layers, rows, columns := shape[0], shape[1], shape[2]
	if count := h.count(); 8*count > float64(limit) {
		return nil, 0, fmt.Errorf("%.0f values would pass the memory limit of %d MiB; raise it with [MaxMemory]", count, max(limit, 0)>>20)
	}
	values := large.Make[float64](layers * rows * columns)
	if err := h.fill(values, r, rows, columns); err != nil {
		return nil, 0, fmt.Errorf("reading the array: %w", err)
	}
	// Reading on to the end also makes a packed stream test its checksum.
	switch rest, err := io.ReadAll(io.LimitReader(r, 1)); {
	case err != nil:
		return nil, 0, fmt.Errorf("reading the array: %w", err)
	case len(rest) > 0:
		return nil, 0, errTrailing
	}
	return mat.NewDense(layers*rows, columns, values), layers, nil
}

// fill reads layers of rows × columns into values, by rows.
func (h header) fill(values []float64, r io.Reader, rows, columns int) error {
	if h.kind == "f8" && h.order == binary.LittleEndian && !cpu.IsBigEndian && !h.fortran {
		// The file is already the matrix's memory.
		_, err := io.ReadFull(r, unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 8*len(values)))
		return err
	}
	const chunk = 1 << 13 // It stays in the processor's cache.
	read := decoders[h.kind]
	if !h.fortran {
		for part := range slices.Chunk(values, chunk) {
			if err := read(r, h.order, part); err != nil {
				return err
			}
		}
		return nil
	}
	// In Fortran's order the layer changes fastest, then the row, then the column.
	at, step := 0, rows*columns
	buffer := make([]float64, chunk)
	for part := range slices.Chunk(values, chunk) {
		decoded := buffer[:len(part)]
		if err := read(r, h.order, decoded); err != nil {
			return err
		}
		for _, v := range decoded {
			values[at] = v
			if at += step; at >= len(values) {
				at -= len(values) - columns // The next row of the first layer.
				if at >= step {
					at -= step - 1 // The top of the next column.
				}
			}
		}
	}
	return nil
}

var decoders = map[string]func(io.Reader, binary.ByteOrder, []float64) error{
	"f2": decodeHalves, "f4": decode[float32], "f8": decode[float64], "b1": decode[uint8],
	"i1": decode[int8], "i2": decode[int16], "i4": decode[int32], "i8": decode[int64],
	"u1": decode[uint8], "u2": decode[uint16], "u4": decode[uint32], "u8": decode[uint64],
}

func decode[T constraints.Integer | constraints.Float](r io.Reader, order binary.ByteOrder, values []float64) error {
	stored := make([]T, len(values))
	err := binary.Read(r, order, stored)
	for i, v := range stored {
		values[i] = float64(v)
	}
	return err
}

func decodeHalves(r io.Reader, order binary.ByteOrder, values []float64) error {
	err := decode[uint16](r, order, values)
	for i, bits := range values {
		values[i] = float64(float16.Frombits(uint16(bits)).Float32())
	}
	return err
}
