package constraint

import (
	"errors"
	"fmt"
	"math"

	"github.com/pith/pith/algorithms/sparse"
)

// ruleSlack is the share of a floor or a total by which rounding may miss it.
const ruleSlack = 1e-6

// Check says why weights are not feasible, or returns nil if they are.
func (c *Constraint) Check(w sparse.Weights) error {
	if len(w.Points) != len(w.Values) {
		return fmt.Errorf("there are %d weights for %d points", len(w.Values), len(w.Points))
	}
	held := 0
	for i, point := range w.Points {
		switch value := w.Values[i]; {
		case point < 0 || point >= c.n:
			return fmt.Errorf("point %d has weight, but the points are 0 to %d", point, c.n-1)
		case i > 0 && point <= w.Points[i-1]:
			return fmt.Errorf("point %d follows point %d, but the points must ascend", point, w.Points[i-1])
		case !(value >= 0) || math.IsInf(value, 0):
			return fmt.Errorf("point %d has weight %g, but that must be finite and not negative", point, value)
		case value < c.rule.Floor*(1-ruleSlack):
			return fmt.Errorf("point %d has weight %g, which is below the floor of %g", point, value, c.rule.Floor)
		case value > 0:
			held++
		}
	}
	switch {
	case held > c.rank:
		return fmt.Errorf("%d points hold weight, but at most %d may", held, c.rank)
	case held < c.rank && c.rule.Floor > 0:
		return fmt.Errorf("%d points hold weight, but under a floor exactly %d must", held, c.rank)
	case !c.Allows(w.Compact().Points):
		return errors.New("the " + c.kind + " constraint does not allow these points together")
	}
	return c.rule.checkTotals(w)
}

func (r WeightRule) checkTotals(w sparse.Weights) error {
	if len(r.Totals) == 0 {
		return nil
	}
	sums := make([]float64, len(r.Totals))
	for i, point := range w.Points {
		sums[r.Group(point)] += w.Values[i]
	}
	for g, total := range r.Totals {
		if math.Abs(sums[g]-total) > ruleSlack*total {
			return fmt.Errorf("the weights of group %d sum to %g, but must sum to %g", g, sums[g], total)
		}
	}
	return nil
}
