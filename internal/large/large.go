// Package large allocates big arrays of numbers.
package large

import (
	"unsafe"

	"golang.org/x/exp/constraints"
)

// hugePage is the size of one on most systems.
const hugePage = 2 << 20

// Make returns n zeros. Where it can, it asks for huge pages, with which the
// array is quicker both to fill and to sweep.
func Make[T constraints.Float | constraints.Integer](n int) []T {
	values := make([]T, n)
	if size := n * int(unsafe.Sizeof(T(0))); size >= 2*hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size)
		advise(bytes[-uintptr(unsafe.Pointer(&bytes[0]))%hugePage:])
	}
	return values
}
