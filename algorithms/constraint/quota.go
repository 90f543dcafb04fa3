package constraint

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/pith/pith/internal/portable"
)

// Proportional shares k points among groups of the given sizes by largest
// remainder; equal remainders favour the earlier group. Each group gets at least
// minimum points, or all that it has.
func Proportional(sizes []int, k, minimum int) ([]int, error) {
	return apportion(sizes, sizes, k, minimum)
}

// ProportionalTo is [Proportional] for groups whose claims are their positive
// total weights, and not their sizes.
func ProportionalTo(weights []float64, sizes []int, k, minimum int) ([]int, error) {
	total := portable.Sum(weights)
	if len(weights) != len(sizes) || len(weights) == 0 || !(slices.Min(weights) > 0) || math.IsInf(total, 0) {
		return nil, fmt.Errorf("each of the %d groups needs a positive, finite weight", len(sizes))
	}
	// Scaling by a power of two keeps whole weights, and so their ties, exact.
	_, exponent := math.Frexp(total)
	claims := make([]int, len(weights))
	for g, weight := range weights {
		claims[g] = max(1, int(math.Ldexp(weight, bits.UintSize-4-exponent)))
	}
	return apportion(sizes, claims, k, minimum)
}

// Equal shares k points evenly among groups of the given sizes. A group that is
// too small gives all its points, and the spare slots go to the others. Each
// group gets at least minimum points, or all that it has.
func Equal(sizes []int, k, minimum int) ([]int, error) {
	return apportion(sizes, slices.Repeat([]int{1}, len(sizes)), k, minimum)
}

// apportion pins the groups whose fair share falls outside their bounds, and
// shares what is left among the others in proportion to their claims.
func apportion(sizes, claims []int, k, minimum int) ([]int, error) {
	if minimum < 0 {
		return nil, fmt.Errorf("the minimum per group is %d, but cannot be negative", minimum)
	}
	lower := make([]int, len(sizes))
	for g, size := range sizes {
		if size < 0 {
			return nil, fmt.Errorf("group %d has size %d", g, size)
		}
		lower[g] = min(size, minimum)
	}
	if err := checkBetween(k, lower, sizes); err != nil {
		return nil, err
	}
	quotas, remainders := make([]int, len(sizes)), make([]int, len(sizes))
	var open []int
	for g, size := range sizes {
		if size > 0 {
			open = append(open, g)
		}
	}
	for {
		whole := 0
		for _, g := range open {
			whole += claims[g]
		}
		// spare is what would be left if the full groups had their sizes, and the others their minimum.
		spare := k
		var full, short []int
		for _, g := range open {
			quotas[g], remainders[g] = mulDiv(k, claims[g], whole)
			if quotas[g] >= sizes[g] {
				full = append(full, g)
				spare -= sizes[g]
				continue
			}
			if quotas[g] < lower[g] {
				short = append(short, g)
			}
			spare -= lower[g]
		}
		// Full groups are pinned first, since the points that they cannot take may lift
		// others past the minimum, unless that leaves too few for every minimum.
		pinned, bounds := full, sizes
		if len(full) == 0 || spare < 0 {
			pinned, bounds = short, lower
		}
		if len(pinned) == 0 {
			break
		}
		for _, g := range pinned {
			quotas[g] = bounds[g]
			k -= bounds[g]
		}
		open = slices.DeleteFunc(open, func(g int) bool {
			_, found := slices.BinarySearch(pinned, g)
			return found
		})
	}
	for _, g := range open {
		k -= quotas[g]
	}
	slices.SortStableFunc(open, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, g := range open[:k] {
		quotas[g]++
	}
	return quotas, nil
}

// checkBetween refuses a size outside Σ lower … Σ upper.
func checkBetween(k int, lower, upper []int) error {
	if err := checkSize(k); err != nil {
		return err
	}
	if least := sum(lower); k < least {
		return &SizeError{k, least, fmt.Sprintf("the %d groups need %d points between them", len(lower), least)}
	}
	if most := sum(upper); k > most {
		return &SizeError{k, most, fmt.Sprintf("the groups can give only %d points", most)}
	}
	return nil
}

// Balanced reports whether counts of k points in all, drawn from groups of n
// points in all, have ⌊k·sizes[g]/n⌋ ≤ counts[g] ≤ ⌈k·sizes[g]/n⌉ for every g.
// It computes in integers. Counts that cannot be such a draw are not balanced.
func Balanced(counts, sizes []int) bool {
	if len(counts) != len(sizes) {
		return false
	}
	for g, count := range counts {
		if count < 0 || count > sizes[g] {
			return false
		}
	}
	k, n := sum(counts), sum(sizes)
	for g, count := range counts {
		floor, remainder := mulDiv(k, sizes[g], max(n, 1))
		if count < floor || count > floor+min(remainder, 1) {
			return false
		}
	}
	return true
}

// mulDiv divides a·b by whole ≥ b without overflow.
func mulDiv(a, b, whole int) (quotient, remainder int) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(high, low, uint64(whole))
	return int(q), int(r)
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}
