package lattice

import (
	"cmp"
	"errors"
	"slices"

	"github.com/pith/pith/internal/portable"
)

// none stands for no coordinate.
const none = -1

// group is a number of cells that share a value.
type group struct {
	value, count float64
}

// sweep grows a support T one coordinate at a time, and gives the values of a
// function on X_T as groups in descending order. The cells are sorted once; a
// candidate coordinate then costs one merge. Loading again reuses the memory.
type sweep struct {
	tally
	f Function
	// cells holds, descending, the listed cells that fit in a support.
	cells []sweptCell
	// holders lists, for each coordinate, the cells in which it is non-zero.
	holders [][]int32
	// firstRegion is, for each coordinate, the first layer that holds it.
	firstRegion []int
	// descending orders the regions by their constants.
	descending []int

	support []int
	// inside holds the listed cells of X_T.
	inside []group
	// span[r] is |X_{T∩S_r}|, and taken[r] counts region r's listed cells in X_T.
	span, taken []float64

	entering, constants, fresh, merged []group
	unlisted                           []float64
}

type sweptCell struct {
	listing
	// missing counts the cell's non-zero coordinates that are not in T.
	region, missing int32
}

// load prepares for supports of at most size coordinates, and empties T.
func (s *sweep) load(f Function, size int) error {
	if !f.everywhere(portable.Finite) {
		return errors.New("the function is not finite on every cell")
	}
	s.f = f
	n, regions := len(f.lattice.levels), len(f.layers)+1
	s.firstRegion = resized(s.firstRegion, n)
	s.holders = resized(s.holders, n)
	for i := range n {
		s.firstRegion[i], s.holders[i] = len(f.layers), s.holders[i][:0]
	}
	for r, layer := range slices.Backward(f.layers) {
		for _, i := range layer.support {
			s.firstRegion[i] = r
		}
	}

	s.cells = s.cells[:0]
	for _, cell := range f.listed {
		if cell.key.nonZeros() <= size {
			s.cells = append(s.cells, sweptCell{listing: cell})
		}
	}
	slices.SortFunc(s.cells, func(a, b sweptCell) int { return cmp.Compare(b.value, a.value) })
	for c := range s.cells {
		cell := &s.cells[c]
		for at := range cell.key.nonZeros() {
			i := cell.key.coordinate(at)
			s.holders[i] = append(s.holders[i], int32(c))
			cell.region = max(cell.region, int32(s.firstRegion[i]))
		}
	}

	s.descending = resized(s.descending, regions)
	for r := range s.descending {
		s.descending[r] = r
	}
	slices.SortFunc(s.descending, func(a, b int) int { return cmp.Compare(s.f.constant(b), s.f.constant(a)) })
	s.span, s.taken, s.unlisted = resized(s.span, regions), resized(s.taken, regions), resized(s.unlisted, regions)
	s.clear()
	return nil
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// clear empties T, which leaves the origin as the only cell.
func (s *sweep) clear() {
	s.support, s.inside = s.support[:0], s.inside[:0]
	for r := range s.span {
		s.span[r], s.taken[r] = 1, 0
	}
	for c := range s.cells {
		cell := &s.cells[c]
		cell.missing = int32(cell.key.nonZeros())
		if cell.missing == 0 {
			s.inside = append(s.inside, group{cell.value, 1})
			s.taken[0]++
		}
	}
}

// add puts coordinate i into T.
func (s *sweep) add(i int) {
	s.support = append(s.support, i)
	s.entering = s.entering[:0]
	for _, c := range s.holders[i] {
		cell := &s.cells[c]
		if cell.missing--; cell.missing == 0 {
			s.entering = append(s.entering, group{cell.value, 1})
			s.taken[cell.region]++
		}
	}
	s.inside, s.merged = merge(s.merged, s.inside, s.entering), s.inside
	for r := s.firstRegion[i]; r < len(s.span); r++ {
		s.span[r] *= float64(s.f.lattice.levels[i])
	}
}

// groups returns the values on X_T, with the extra coordinate in T unless it is
// none. They last until the next call of any method.
func (s *sweep) groups(extra int) []group {
	inner := 0.0
	for r, outer := range s.span {
		if extra != none && r >= s.firstRegion[extra] {
			outer *= float64(s.f.lattice.levels[extra])
		}
		s.unlisted[r], inner = outer-inner-s.taken[r], outer
	}
	s.entering = s.entering[:0]
	if extra != none {
		for _, c := range s.holders[extra] {
			if cell := &s.cells[c]; cell.missing == 1 {
				s.entering = append(s.entering, group{cell.value, 1})
				s.unlisted[cell.region]--
			}
		}
	}
	s.constants = s.constants[:0]
	for _, r := range s.descending {
		if s.unlisted[r] > 0 {
			s.constants = append(s.constants, group{s.f.constant(r), s.unlisted[r]})
		}
	}
	s.fresh = merge(s.fresh, s.entering, s.constants)
	s.merged = merge(s.merged, s.inside, s.fresh)
	return s.merged
}

// distribution returns transform(f) on X_T.
func (s *sweep) distribution(transform func(float64) float64) Distribution {
	support := slices.Clone(s.support)
	slices.Sort(support)
	return Distribution{s.f.restrict(support, transform), support}
}

// merge overwrites dst with two descending lists, in descending order.
func merge(dst, a, b []group) []group {
	dst = resized(dst, len(a)+len(b))
	i, j := 0, 0
	for i < len(a) && j < len(b) {
		if a[i].value >= b[j].value {
			dst[i+j] = a[i]
			i++
		} else {
			dst[i+j] = b[j]
			j++
		}
	}
	copy(dst[i+j:], a[i:])
	copy(dst[i+j:], b[j:])
	return dst
}
