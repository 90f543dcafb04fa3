package constraint

import (
	"math"
	"slices"

	"github.com/pith/pith/algorithms/sparse"
)

// Project returns the feasible weights nearest to v, exactly unless
// [Constraint.Approximate] says otherwise.
//
// Without a weight rule it keeps the best allowed set of positive entries. Under
// a rule it takes the best base by signed value and enforces the rule there. In a
// matroid that base is, rank by rank, at least as large as any other, and a
// larger entry never costs more, so no other base is nearer.
func (c *Constraint) Project(v []float64) (sparse.Weights, error) {
	if err := c.checkVector(v); err != nil {
		return sparse.Weights{}, err
	}
	var points []int
	switch {
	case c.search != nil:
		points = c.search(v)
	case c.isMatroid():
		points = c.choose(v, !c.rule.IsZero())
	default:
		points = c.choose(c.savings(v), !c.rule.IsZero())
	}
	w := gather(v, points)
	c.rule.Enforce(w)
	return w.Compact(), nil
}

// Approximate reports whether Project may return feasible weights that are not
// the nearest: for totals under crossing partitions, and for group totals where
// the groups' counts can vary under anything but a uniform or bounds constraint.
func (c *Constraint) Approximate() bool { return c.approximate }

func (c *Constraint) isMatroid() bool {
	_, isGreedy := c.family.(greedy)
	return isGreedy || c.family == nil
}

// savings returns by how much choosing each point lowers the squared distance,
// v² − (w − v)² with w = max(v, floor), on a scale where nothing overflows.
func (c *Constraint) savings(v []float64) []float64 {
	if len(v) == 0 {
		return nil
	}
	_, exponent := math.Frexp(max(slices.Max(v), -slices.Min(v), c.rule.Floor))
	scale := math.Ldexp(1, -max(exponent, -1000))
	saved := make([]float64, len(v))
	for i, value := range v {
		w := float64(max(value, c.rule.Floor) * scale)
		saved[i] = w * (2*float64(value*scale) - w)
	}
	return saved
}

func gather(v []float64, points []int) sparse.Weights {
	w := sparse.Weights{Points: points, Values: make([]float64, len(points))}
	for i, point := range points {
		w.Values[i] = v[point]
	}
	return w
}
