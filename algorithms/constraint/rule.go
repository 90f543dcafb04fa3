package constraint

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/simplex"
	"github.com/pith/pith/algorithms/sparse"
)

// WeightRule restricts the weights further than to being non-negative. The zero
// value adds nothing.
type WeightRule struct {
	// Floor, if positive, makes counts exact: Rank points hold weight, each at
	// least this much.
	Floor float64
	// Totals, if set, fixes the sum of the weights in each group.
	Totals []float64
	// Groups gives each point's index into Totals. It may be nil for one total.
	Groups []int
}

// IsZero reports whether the rule adds nothing.
func (r WeightRule) IsZero() bool { return r.Floor == 0 && len(r.Totals) == 0 }

// Group returns the index of the total toward which a point's weight counts.
func (r WeightRule) Group(point int) int {
	if r.Groups == nil {
		return 0
	}
	return r.Groups[point]
}

// Enforce replaces the values of w by the nearest that obey the rule, on the
// same points. Those must be able to carry the totals.
func (r WeightRule) Enforce(w sparse.Weights) {
	if len(r.Totals) == 0 {
		for i, value := range w.Values {
			w.Values[i] = max(value, r.Floor)
		}
		return
	}
	members := make([][]float64, len(r.Totals))
	for i, point := range w.Points {
		members[r.Group(point)] = append(members[r.Group(point)], w.Values[i])
	}
	for g, values := range members {
		r.share(values, r.Totals[g])
	}
	for i, point := range w.Points {
		g := r.Group(point)
		w.Values[i], members[g] = members[g][0], members[g][1:]
	}
}

// share projects values onto {w ≥ floor, Σw = total}.
func (r WeightRule) share(values []float64, total float64) {
	if len(values) == 0 {
		return
	}
	simplex.Project(values, max(0, total-float64(r.Floor*float64(len(values)))))
	for i := range values {
		values[i] += r.Floor
	}
}

// capacity returns how many points at the floor fit in a total, at most limit.
func (r WeightRule) capacity(total float64, limit int) int {
	if r.Floor == 0 {
		return limit
	}
	return int(min(float64(limit), total/r.Floor*(1+1e-12)))
}

func (r WeightRule) check(n int) error {
	if !(r.Floor >= 0) || math.IsInf(r.Floor, 0) {
		return fmt.Errorf("the floor is %g, but must be finite and not negative", r.Floor)
	}
	for _, total := range r.Totals {
		if !(total > 0) || math.IsInf(total, 0) {
			return fmt.Errorf("a total weight is %g, but must be finite and positive", total)
		}
	}
	if r.Groups == nil {
		if len(r.Totals) > 1 {
			return fmt.Errorf("%d totals need each point's group", len(r.Totals))
		}
		return nil
	}
	if len(r.Totals) == 0 {
		return errors.New("the weight rule has groups but no totals")
	}
	if len(r.Groups) != n {
		return fmt.Errorf("the totals have groups for %d points, but the constraint is on %d", len(r.Groups), n)
	}
	sizes, err := Sizes(r.Groups, len(r.Totals))
	if empty := slices.Index(sizes, 0); empty >= 0 {
		return fmt.Errorf("group %d has a total weight but no points", empty)
	}
	return err
}

// Rule returns the rule on the weights. Its slices must not be changed.
func (c *Constraint) Rule() WeightRule { return c.rule }

// With returns c under a rule on the weights, or says why no weights could obey both.
func (c *Constraint) With(rule WeightRule) (*Constraint, error) {
	if !c.rule.IsZero() {
		return nil, errors.New("the constraint already has a weight rule")
	}
	if err := rule.check(c.n); err != nil {
		return nil, err
	}
	ruled := *c
	ruled.rule = WeightRule{rule.Floor, slices.Clone(rule.Totals), slices.Clone(rule.Groups)}
	if len(rule.Totals) > 0 {
		if err := ruled.planTotals(); err != nil {
			return nil, err
		}
	}
	return &ruled, nil
}
