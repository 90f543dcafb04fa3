package coresetpaper

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/constraint"
)

// familyRule says whether a set of at most k points is allowed. It follows the
// family's definition and shares no code with the library, which it checks.
type familyRule func(set []int) bool

// constraintFamilies each draw a constraint of rank k on n ≥ 3k points, for
// k ≥ 2. All but the last are matroids.
var constraintFamilies = []struct {
	name string
	draw func(rng *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error)
}{
	{"uniform", drawUniformFamily},
	{"partition", drawPartitionFamily},
	{"laminar", drawLaminarFamily},
	{"bounds", drawBoundsFamily},
	{"transversal", drawTransversalFamily},
	{"graphic", drawGraphicFamily},
	{"linear", drawLinearFamily},
	{"crossing", drawCrossingFamily},
}

// dealGroups puts point i in group i mod count.
func dealGroups(n, count int) []int {
	groups := make([]int, n)
	for i := range groups {
		groups[i] = i % count
	}
	return groups
}

func countInGroup(set, groups []int, group int) int {
	count := 0
	for _, point := range set {
		if groups[point] == group {
			count++
		}
	}
	return count
}

func withinCaps(set, groups, caps []int) bool {
	return !slices.ContainsFunc(set, func(point int) bool { return countInGroup(set, groups, groups[point]) > caps[groups[point]] })
}

func drawUniformFamily(_ *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	c, err := constraint.Uniform(n, k)
	return c, func([]int) bool { return true }, err
}

// drawPartitionFamily shares k evenly among three groups.
func drawPartitionFamily(_ *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	groups, quotas := dealGroups(n, 3), []int{(k + 2) / 3, (k + 1) / 3, k / 3}
	c, err := constraint.Partition(groups, quotas)
	return c, func(set []int) bool { return withinCaps(set, groups, quotas) }, err
}

// drawLaminarFamily caps three regions at ⌈k/2⌉, and each half of a region at ⌈k/4⌉ or ⌈k/2⌉.
func drawLaminarFamily(_ *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	half, quarter := (k+1)/2, (k+3)/4
	regions, regionCaps := dealGroups(n, 3), []int{half, half, half}
	parts, partCaps := dealGroups(n, 6), []int{quarter, quarter, quarter, half, half, half}
	var caps []constraint.Cap
	for _, limit := range slices.Concat(regionCaps, partCaps) {
		caps = append(caps, constraint.Cap{Most: limit})
	}
	for point := range n {
		for _, at := range []int{regions[point], len(regionCaps) + parts[point]} {
			caps[at].Points = append(caps[at].Points, point)
		}
	}
	c, err := constraint.Laminar(n, caps, k)
	return c, func(set []int) bool { return withinCaps(set, regions, regionCaps) && withinCaps(set, parts, partCaps) }, err
}

// drawBoundsFamily allows the sets that leave room for every group's lower bound.
func drawBoundsFamily(_ *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	groups, lower, upper := dealGroups(n, 3), []int{k / 2, k / 4, 0}, []int{k - 1, k / 2, k / 2}
	c, err := constraint.Bounds(groups, lower, upper, k)
	return c, func(set []int) bool {
		needed := 0
		for group, minimum := range lower {
			needed += max(countInGroup(set, groups, group), minimum)
		}
		return needed <= k && withinCaps(set, groups, upper)
	}, err
}

// drawTransversalFamily lets each point fill one of k slots, and half of them a second.
func drawTransversalFamily(rng *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	slots := make([][]int, n)
	for i := range slots {
		slots[i] = []int{i % k}
		if rng.IntN(2) == 0 {
			slots[i] = append(slots[i], (i+1+rng.IntN(k-1))%k)
		}
	}
	var seats func(set []int, taken uint) bool
	seats = func(set []int, taken uint) bool {
		return len(set) == 0 || slices.ContainsFunc(slots[set[0]], func(slot int) bool {
			return taken&(1<<slot) == 0 && seats(set[1:], taken|1<<slot)
		})
	}
	c, err := constraint.Transversal(slots, k)
	return c, func(set []int) bool { return seats(set, 0) }, err
}

// drawGraphicFamily adds random edges to a path through k + 1 vertices.
func drawGraphicFamily(rng *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	edges := make([][2]int, n)
	for i := range edges {
		if edges[i] = [2]int{i, i + 1}; i >= k {
			edges[i] = [2]int(rng.Perm(k + 1))
		}
	}
	// Edges have no cycle exactly when their incidence vectors are independent.
	incidence := mat.NewDense(n, k+1, nil)
	for i, edge := range edges {
		incidence.Set(i, edge[0], 1)
		incidence.Set(i, edge[1], -1)
	}
	c, err := constraint.Graphic(edges, k)
	return c, independentRows(incidence), err
}

// drawLinearFamily adds vectors with two entries of ±1 to a basis of k dimensions.
func drawLinearFamily(rng *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	features := mat.NewDense(n, k, nil)
	for i := range n {
		if i < k {
			features.Set(i, i, 1)
			continue
		}
		for _, j := range rng.Perm(k)[:2] {
			features.Set(i, j, float64(2*rng.IntN(2)-1))
		}
	}
	c, err := constraint.Linear(features, k)
	return c, independentRows(features), err
}

// independentRows needs rows of integers, whose Gram determinant is 0 or at least 1.
func independentRows(rows *mat.Dense) familyRule {
	var gram mat.SymDense
	gram.SymOuterK(1, rows)
	return func(set []int) bool {
		if len(set) == 0 {
			return true
		}
		var block mat.SymDense
		block.SubsetSym(&gram, set)
		return mat.Det(&block) > 0.5
	}
}

// drawCrossingFamily allows one point from each row and column of a k × k table.
// The first k points lie on its diagonal.
func drawCrossingFamily(rng *rand.Rand, n, k int) (*constraint.Constraint, familyRule, error) {
	rows, columns, ones := dealGroups(n, k), dealGroups(n, k), slices.Repeat([]int{1}, k)
	for i := k; i < n; i++ {
		columns[i] = rng.IntN(k)
	}
	c, err := constraint.Crossing(constraint.Margin{Groups: rows, Caps: ones}, constraint.Margin{Groups: columns, Caps: ones}, k)
	return c, func(set []int) bool { return withinCaps(set, rows, ones) && withinCaps(set, columns, ones) }, err
}
