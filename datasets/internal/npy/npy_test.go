package npy

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"
)

func file(version byte, descr, fortran, shape string, data []byte) []byte {
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }  \n", descr, fortran, shape)
	raw := binary.LittleEndian.AppendUint16(append([]byte(Magic), version, 0), uint16(len(text)))
	if version > 1 {
		raw = append(raw, 0, 0)
	}
	return append(append(raw, text...), data...)
}

func read(raw []byte) (*mat.Dense, error) { return Read(bytes.NewReader(raw), int64(len(raw)), 1<<30) }

func wantMatrix(t *testing.T, name string, raw []byte, want mat.Matrix) {
	t.Helper()
	if got, err := read(raw); err != nil || !mat.Equal(got, want) {
		t.Errorf("%s: wrong matrix or error %v", name, err)
	}
}

func testKind[T float64 | float32 | int64 | int32 | int16 | int8 | uint64 | uint32 | uint16 | uint8](t *testing.T, kind string) {
	// More values than one buffer holds; negative ones wrap round in unsigned types.
	const rows, columns = 101, 97
	stored, values := make([]T, rows*columns), make([]float64, rows*columns)
	for i := range stored {
		stored[i] = T(i%251 - 125)
		values[i] = float64(stored[i])
	}
	for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
		data, err := binary.Append(nil, order, stored)
		if err != nil {
			t.Fatal(err)
		}
		descr := "'" + mark + kind + "'"
		wantMatrix(t, descr, file(1, descr, "False", "(101, 97)", data), mat.NewDense(rows, columns, values))
		wantMatrix(t, descr+" by columns", file(2, descr, "True", "(101, 97)", data), mat.NewDense(columns, rows, values).T())
		wantMatrix(t, descr+" flat", file(3, descr, "True", "(9797,)", data), mat.NewDense(1, rows*columns, values))
	}
}

func TestEveryKindAndOrder(t *testing.T) {
	testKind[float64](t, "f8")
	testKind[float32](t, "f4")
	testKind[int64](t, "i8")
	testKind[int32](t, "i4")
	testKind[int16](t, "i2")
	testKind[int8](t, "i1")
	testKind[uint64](t, "u8")
	testKind[uint32](t, "u4")
	testKind[uint16](t, "u2")
	testKind[uint8](t, "u1")
}

// The bits are IEEE 754's: 1, −2.5, the largest and the least number, and infinity.
func TestHalfPrecision(t *testing.T) {
	want := mat.NewDense(1, 5, []float64{1, -2.5, 65504, 0x1p-24, math.Inf(1)})
	wantMatrix(t, "little-endian", file(1, "'<f2'", "False", "(5,)", []byte("\x00\x3c\x00\xc1\xff\x7b\x01\x00\x00\x7c")), want)
	wantMatrix(t, "big-endian", file(1, "'>f2'", "False", "(1L, 5L)", []byte("\x3c\x00\xc1\x00\x7b\xff\x00\x01\x7c\x00")), want)
}

func TestReadsAnotherWriter(t *testing.T) {
	want := mat.NewDense(2, 3, []float64{0.1, -2, 3e300, 4, 5, 6})
	var b bytes.Buffer
	if err := npyio.Write(&b, want); err != nil {
		t.Fatal(err)
	}
	wantMatrix(t, "whole", b.Bytes(), want)
	for n := len(Magic); n < b.Len(); n++ {
		if _, err := read(b.Bytes()[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("cut to %d bytes: got %v", n, err)
		}
	}
}

func TestRefuses(t *testing.T) {
	doubles := func(shape string, n int) []byte { return file(1, "'<f8'", "False", shape, make([]byte, 8*n)) }
	for want, raw := range map[string][]byte{
		"not a .npy file":   []byte("1,2,3\n"),
		"numpy.save":        []byte("PK\x03\x04 and so on"),
		"version 9":         file(9, "'<f8'", "False", "(1,)", nil),
		"claims to be":      []byte(Magic + "\x02\x00\xff\xff\xff\xff"),
		"array is empty":    doubles("(0, 3)", 0),
		"3 dimensions":      doubles("(1, 2, 2)", 4),
		"0 dimensions":      doubles("()", 1),
		"shape is (-1, 2)":  doubles("(-1, 2)", 2),
		"only 8 bytes":      doubles("(2147483647, 2147483647)", 1),
		"just one":          doubles("(2,)", 3),
		`type "<c16"`:       file(1, "'<c16'", "False", "(1,)", make([]byte, 16)),
		`type "|O"`:         file(1, "'|O'", "False", "(1,)", nil),
		"records":           file(1, "[('a', '<f8')]", "False", "(1,)", make([]byte, 8)),
		"it needs descr, f": file(1, "'<f8'", "Maybe", "(1,)", make([]byte, 8)),
	} {
		if _, err := read(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
