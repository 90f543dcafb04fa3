// Package lattice finds sparse distributions on a lattice of integer cells.
//
// A support S is a set of coordinates, and X_S is the set of cells that are zero
// outside S. A distribution is k-sparse if all its mass lies in one X_S with
// |S| ≤ k. [IHT], [Greedy], [Search] and [Exact] minimise a [Functional] over
// these distributions, after Zhang, Khanna, Kyrillidis and Koyejo, "Learning Sparse
// Distributions using Iterative Hard Thresholding" (NeurIPS 2019).
//
// A [Function] lists the cells that are special and counts the others, so work
// and memory follow the data and not the size of the lattice.
package lattice

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

const (
	// maxIndex bounds the coordinates and the levels, which a key holds in 16 bits.
	maxIndex = 1 << 16
	// maxListed bounds the cells that are ever enumerated into memory.
	maxListed = 1 << 22
	// maxCounted bounds the cells of a support, so that 1/count² does not underflow.
	maxCounted = 1e150
)

var errNoLattice = errors.New("the lattice has no coordinates")

// Lattice is the set of cells x with 0 ≤ x[i] < levels[i].
type Lattice struct {
	levels []int
}

// New returns the lattice whose coordinates have these numbers of levels.
func New(levels ...int) (Lattice, error) {
	if len(levels) < 1 || len(levels) > maxIndex {
		return Lattice{}, fmt.Errorf("a lattice needs 1 to %d coordinates, not %d", maxIndex, len(levels))
	}
	for i, m := range levels {
		if m < 1 || m > maxIndex {
			return Lattice{}, fmt.Errorf("coordinate %d has %d levels, but needs 1 to %d", i, m, maxIndex)
		}
	}
	return Lattice{slices.Clone(levels)}, nil
}

// Levels returns the number of levels of each coordinate.
func (l Lattice) Levels() []int { return slices.Clone(l.levels) }

func (l Lattice) match(other Lattice) error {
	if len(l.levels) == 0 || len(other.levels) == 0 {
		return errNoLattice
	}
	if !slices.Equal(l.levels, other.levels) {
		return fmt.Errorf("the lattices differ: one has levels %v and the other %v", l.levels, other.levels)
	}
	return nil
}

// count returns |X_S|.
func (l Lattice) count(support []int) float64 {
	count := 1.0
	for _, i := range support {
		count *= float64(l.levels[i])
	}
	return count
}

// supportSize returns the number of coordinates in a support of at most k.
func (l Lattice) supportSize(k int) (int, error) {
	n := len(l.levels)
	if n == 0 {
		return 0, errNoLattice
	}
	if k < 0 {
		return 0, fmt.Errorf("the size is %d, but cannot be negative", k)
	}
	k = min(k, n)
	count := 1.0
	for _, m := range slices.Sorted(slices.Values(l.levels))[n-k:] {
		count *= float64(m)
	}
	if count > maxCounted {
		return 0, fmt.Errorf("a support of %d coordinates can have more than %g cells; choose a smaller size", k, maxCounted)
	}
	return k, nil
}

// cells yields X_S, last coordinate fastest, in one reused slice.
func (l Lattice) cells(support []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		cell, lent := make([]int, len(l.levels)), make([]int, len(l.levels))
		for {
			copy(lent, cell)
			if !yield(lent) {
				return
			}
			at := len(support) - 1
			for ; at >= 0 && cell[support[at]] == l.levels[support[at]]-1; at-- {
				cell[support[at]] = 0
			}
			if at < 0 {
				return
			}
			cell[support[at]]++
		}
	}
}

func (l Lattice) checkCell(cell []int) error {
	if len(cell) != len(l.levels) {
		return fmt.Errorf("a cell has %d coordinates, but the lattice has %d", len(cell), len(l.levels))
	}
	for i, level := range cell {
		if level < 0 || level >= l.levels[i] {
			return fmt.Errorf("coordinate %d of a cell is %d, but its levels are 0 to %d", i, level, l.levels[i]-1)
		}
	}
	return nil
}

// key names a cell by its non-zero coordinates, ascending: two bytes for the
// coordinate and two for its level.
type key string

func keyOf(cell []int) key {
	bytes := make([]byte, 0, 64)
	for i, level := range cell {
		if level != 0 {
			bytes = append(bytes, byte(i>>8), byte(i), byte(level>>8), byte(level))
		}
	}
	return key(bytes)
}

func (k key) nonZeros() int { return len(k) / 4 }

// coordinate returns the i-th non-zero coordinate.
func (k key) coordinate(i int) int { return int(k[4*i])<<8 | int(k[4*i+1]) }

// within reports whether the cell is in X_S, for an ascending support.
func (k key) within(support []int) bool {
	matched := 0
	for _, i := range support {
		if matched < k.nonZeros() && k.coordinate(matched) == i {
			matched++
		}
	}
	return matched == k.nonZeros()
}
