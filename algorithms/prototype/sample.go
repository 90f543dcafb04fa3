package prototype

import (
	"math/rand/v2"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/sparse"
)

// Sample draws size distinct rows at random and weights them equally. Under a
// local kernel each class gets its proportional quota, rounded by largest
// remainder; a tie goes to the class that appears first.
func Sample(k *Kernel, size int, rng *rand.Rand) (sparse.Weights, error) {
	if err := k.checkSize(size); err != nil {
		return sparse.Weights{}, err
	}
	sizes := make([]int, len(k.blocks))
	for c, b := range k.blocks {
		sizes[c] = len(b.points)
	}
	quotas, err := constraint.Proportional(sizes, size, 0)
	if err != nil {
		return sparse.Weights{}, err
	}
	points := make([]int, 0, size)
	for c, b := range k.blocks {
		for _, p := range rng.Perm(len(b.points))[:quotas[c]] {
			points = append(points, b.points[p])
		}
	}
	return Even(points), nil
}
