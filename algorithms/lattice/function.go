package lattice

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/portable"
)

// Function is an immutable real function on a lattice. It stores some cells one
// by one and the others as a few constants.
type Function struct {
	lattice Lattice
	// listed ascends by key.
	listed []listing
	// A cell that is not listed takes the value of the first layer that holds it,
	// or else rest. The layers' supports are strictly nested, smallest first.
	// Projecting onto T turns S₁ ⊂ S₂ … into S₁∩T ⊆ S₂∩T … ⊆ T, so the form lasts
	// through any number of IHT steps, with at most k + 1 layers.
	layers []layer
	rest   float64
}

type listing struct {
	key   key
	value float64
}

type layer struct {
	support []int
	value   float64
}

// Entry is the value of a function at one cell.
type Entry struct {
	Cell  []int
	Value float64
}

// Function returns the function that has these entries and is rest elsewhere.
func (l Lattice) Function(entries []Entry, rest float64) (Function, error) {
	if len(l.levels) == 0 {
		return Function{}, errNoLattice
	}
	if !portable.Finite(rest) {
		return Function{}, fmt.Errorf("the value of the other cells is %g, but must be finite", rest)
	}
	values := make(map[key]float64, len(entries))
	for _, e := range entries {
		if err := l.checkCell(e.Cell); err != nil {
			return Function{}, err
		}
		if !portable.Finite(e.Value) {
			return Function{}, fmt.Errorf("the value of cell %v is %g, but must be finite", e.Cell, e.Value)
		}
		k := keyOf(e.Cell)
		if _, repeated := values[k]; repeated {
			return Function{}, fmt.Errorf("cell %v is given twice", e.Cell)
		}
		values[k] = e.Value
	}
	return Function{lattice: l, listed: listings(values), rest: rest}, nil
}

// Empirical returns the share of the samples that falls in each cell. The
// sequence may reuse its slice.
func (l Lattice) Empirical(samples iter.Seq[[]int]) (Function, error) {
	if len(l.levels) == 0 {
		return Function{}, errNoLattice
	}
	counts, total := map[key]float64{}, 0
	for cell := range samples {
		total++
		if err := l.checkCell(cell); err != nil {
			return Function{}, fmt.Errorf("sample %d: %w", total, err)
		}
		counts[keyOf(cell)]++
	}
	if total == 0 {
		return Function{}, errors.New("there are no samples")
	}
	listed := listings(counts)
	for i := range listed {
		listed[i].value /= float64(total)
	}
	return Function{lattice: l, listed: listed}, nil
}

// Tabulate stores value(cell) for every cell, and so refuses a lattice of more
// than 2²² cells. The slice is reused between calls.
func (l Lattice) Tabulate(value func(cell []int) float64) (Function, error) {
	if len(l.levels) == 0 {
		return Function{}, errNoLattice
	}
	listed, err := l.list(indices.UpTo(len(l.levels)), value)
	if err != nil {
		return Function{}, err
	}
	f := Function{lattice: l, listed: listed}
	if !f.everywhere(portable.Finite) {
		return Function{}, errors.New("a tabulated value is not finite")
	}
	return f, nil
}

// list evaluates value on all of X_S.
func (l Lattice) list(support []int, value func(cell []int) float64) ([]listing, error) {
	count := l.count(support)
	if count > maxListed {
		return nil, fmt.Errorf("%.3g cells would be stored one by one, but the limit is %d", count, maxListed)
	}
	listed := make([]listing, 0, int(count))
	for cell := range l.cells(support) {
		k := keyOf(cell)
		listed = append(listed, listing{k, value(cell)})
	}
	slices.SortFunc(listed, byKey)
	return listed, nil
}

func listings(values map[key]float64) []listing {
	listed := make([]listing, 0, len(values))
	for k, value := range values {
		listed = append(listed, listing{k, value})
	}
	slices.SortFunc(listed, byKey)
	return listed
}

func byKey(a, b listing) int { return cmp.Compare(a.key, b.key) }

// Lattice returns the domain of f.
func (f Function) Lattice() Lattice { return f.lattice }

// At returns the value of f at a cell.
func (f Function) At(cell ...int) (float64, error) {
	if err := f.lattice.checkCell(cell); err != nil {
		return 0, err
	}
	return f.at(keyOf(cell)), nil
}

func (f *Function) at(k key) float64 {
	if i, found := slices.BinarySearchFunc(f.listed, listing{key: k}, byKey); found {
		return f.listed[i].value
	}
	return f.constant(f.region(k))
}

// region returns the first layer that holds the cell, or len(layers) for the rest.
func (f *Function) region(k key) int {
	r := len(f.layers)
	for r > 0 && k.within(f.layers[r-1].support) {
		r--
	}
	return r
}

func (f *Function) constant(region int) float64 {
	if region == len(f.layers) {
		return f.rest
	}
	return f.layers[region].value
}

// unlisted returns how many cells take each region's constant. The last count
// may be +Inf.
func (f *Function) unlisted() []float64 {
	counts := make([]float64, len(f.layers)+1)
	inner := 0.0
	for r, layer := range f.layers {
		outer := f.lattice.count(layer.support)
		counts[r], inner = outer-inner, outer
	}
	all := 1.0
	for _, m := range f.lattice.levels {
		all *= float64(m)
	}
	counts[len(f.layers)] = all - inner
	for _, cell := range f.listed {
		counts[f.region(cell.key)]--
	}
	return counts
}

// everywhere reports whether the value of every cell passes the test.
func (f *Function) everywhere(test func(float64) bool) bool {
	for _, cell := range f.listed {
		if !test(cell.value) {
			return false
		}
	}
	var counts []float64
	for r := range len(f.layers) + 1 {
		if test(f.constant(r)) {
			continue
		}
		if counts == nil {
			counts = f.unlisted()
		}
		if counts[r] > 0 {
			return false
		}
	}
	return true
}

// Sum returns the sum of f over the lattice.
func (f Function) Sum() float64 {
	sum := 0.0
	for _, cell := range f.listed {
		sum += cell.value
	}
	for r, count := range f.unlisted() {
		if value := f.constant(r); count > 0 && value != 0 {
			sum += float64(count * value)
		}
	}
	return sum
}

// restrict returns the function that is transform(f) on X_S and zero elsewhere.
func (f *Function) restrict(support []int, transform func(float64) float64) Function {
	out := Function{lattice: f.lattice, layers: make([]layer, 0, len(f.layers)+1)}
	push := func(support []int, value float64) {
		last := len(out.layers) - 1
		switch {
		case last >= 0 && len(out.layers[last].support) == len(support):
			// The layer before covers this one.
		case last >= 0 && out.layers[last].value == value:
			out.layers[last].support = support
		default:
			out.layers = append(out.layers, layer{support, value})
		}
	}
	for _, layer := range f.layers {
		push(intersection(layer.support, support), transform(layer.value))
	}
	push(support, transform(f.rest))
	out.listed = make([]listing, 0, int(min(float64(len(f.listed)), f.lattice.count(support))))
	for _, cell := range f.listed {
		if !cell.key.within(support) {
			continue
		}
		if value := transform(cell.value); value != out.constant(out.region(cell.key)) {
			out.listed = append(out.listed, listing{cell.key, value})
		}
	}
	return out
}

// intersection takes and returns ascending supports, and may return a itself.
func intersection(a, b []int) []int {
	if subset(a, b) {
		return a
	}
	return slices.DeleteFunc(slices.Clone(a), func(i int) bool {
		_, shared := slices.BinarySearch(b, i)
		return !shared
	})
}

func subset(a, b []int) bool {
	for _, i := range b {
		if len(a) > 0 && a[0] == i {
			a = a[1:]
		}
	}
	return len(a) == 0
}
