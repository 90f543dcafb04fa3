package npy

import (
	"bytes"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func readStack(raw []byte) (*mat.Dense, error) {
	x, _, err := ReadStack(bytes.NewReader(raw), int64(len(raw)), 1<<30)
	return x, err
}

func TestStackInBothOrders(t *testing.T) {
	const layers, rows, columns = 2, 3, 4
	want := mat.NewDense(layers*rows, columns, nil)
	data := map[string][]byte{"False": make([]byte, layers*rows*columns), "True": make([]byte, layers*rows*columns)}
	for l := range layers {
		for i := range rows {
			for j := range columns {
				v := byte(100*l + 10*i + j)
				want.Set(l*rows+i, j, float64(v))
				data["False"][(l*rows+i)*columns+j], data["True"][(j*rows+i)*layers+l] = v, v
			}
		}
	}
	for fortran, values := range data {
		if got, err := readStack(file(1, "'|u1'", fortran, "(2, 3, 4)", values)); err != nil || !mat.Equal(got, want) {
			t.Errorf("Fortran order %s: got %v and error %v", fortran, got, err)
		}
	}
}

func TestFalseClaimsAllocateLittle(t *testing.T) {
	for _, shape := range []string{"(4000, 4000)", "(10, 1000, 1000)", "(4294967296, 4294967296, 1)", "(3, 6148914691236517206, 1)"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readStack(file(1, "'<f8'", "False", shape, make([]byte, 16)))
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; err == nil || spent > 1<<20 {
			t.Errorf("%s: error %v after allocating %d bytes", shape, err, spent)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(file(1, "'<f8'", "False", "(2,)", make([]byte, 16)))
	f.Add(file(2, "'>i2'", "True", "(2, 3)", make([]byte, 12)))
	f.Add(file(3, "'|b1'", "True", "(2, 3, 2)", make([]byte, 12)))
	f.Add(file(1, "'<f4'", "False", "(4294967296, 4294967296, 1)", nil))
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, parse := range []func([]byte) (*mat.Dense, error){read, readStack} {
			if m, err := parse(raw); err == nil {
				if rows, columns := m.Dims(); rows*columns == 0 || rows*columns > len(raw) {
					t.Fatalf("%d × %d values from %d bytes", rows, columns, len(raw))
				}
			}
		}
	})
}
