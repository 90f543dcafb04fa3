package prototype

import (
	"slices"

	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/sparse"
)

// retryRule chooses the steps of [IHT] under [IHTSettings.Retry].
type retryRule struct {
	iht.Doubling
	objective *objective
	projector *projector
}

// next is an [iht.Rule]. It takes the first step unless the iteration is stuck.
func (r retryRule) next(previous, current iht.Iterate[*sparse.Weights]) (*sparse.Weights, float64) {
	if !r.stuck(previous, current) {
		return current.Point, r.First
	}
	return current.Point, r.escapeStep(current.Point)
}

// stuck reports whether the last step kept the prototypes and gained little.
func (r retryRule) stuck(previous, current iht.Iterate[*sparse.Weights]) bool {
	atStart := previous.Point == current.Point
	if atStart || !samePrototypes(previous.Point, current.Point) {
		return false
	}
	return previous.Value-current.Value < r.StuckBelowShare*previous.Value
}

// escapeStep returns the shortest doubling of the first step that brings in a
// new prototype, or the first step if none does. All the tries share the
// gradient at w, so each costs only a projection.
func (r retryRule) escapeStep(w *sparse.Weights) float64 {
	step := r.First
	for range r.MaxDoublings {
		step *= 2
		tried := r.projector.project(r.objective.Descend(w, step))
		if !isSubset(tried.Points, w.Points) {
			return step
		}
	}
	return r.First
}

func samePrototypes(a, b *sparse.Weights) bool {
	return slices.Equal(a.Points, b.Points)
}

// isSubset reports whether every member of part is in whole. Both ascend.
func isSubset(part, whole []int) bool {
	found := 0
	for _, member := range whole {
		if found < len(part) && part[found] == member {
			found++
		}
	}
	return found == len(part)
}
