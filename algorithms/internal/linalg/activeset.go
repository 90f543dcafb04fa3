package linalg

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

// ActiveSet solves non-negative least squares, min ‖Xᵀw − y‖ over w ≥ 0, by the method of Lawson
// and Hanson. It holds positive weights that are the least-squares fit on their own points.
type ActiveSet struct {
	x             simd.Matrix
	norms, target []float64
	isExact       func(length float64) bool

	basis   *QR
	points  []int
	weights []float64
}

// NewActiveSet returns the empty set, given the length of each row of x.
// isExact says whether a residual of some length is zero to rounding.
func NewActiveSet(x simd.Matrix, norms, target []float64, isExact func(length float64) bool) *ActiveSet {
	return &ActiveSet{x: x, norms: norms, target: target, isExact: isExact, basis: NewQR(x.Cols, 1e-13)}
}

func (s *ActiveSet) residual() []float64 {
	fit := make([]float64, s.x.Cols)
	s.x.AddRows(fit, s.points, s.weights)
	return floats.SubTo(fit, s.target, fit)
}

// Weights returns a copy of the weights.
func (s *ActiveSet) Weights() sparse.Weights {
	return sparse.FromPairs(s.points, s.weights)
}

// Optimise finds the best weights on the candidates, which must include the
// points held. It reports whether the fit improved, and stops early if the context ends.
func (s *ActiveSet) Optimise(ctx context.Context, candidates []int) (improved bool) {
	correlation := make([]float64, len(candidates))
	residual := s.residual()
	for ctx.Err() == nil {
		length := simd.Norm(residual)
		if s.isExact(length) {
			break
		}
		s.x.DotsOf(correlation, candidates, residual)
		for i, point := range candidates {
			correlation[i] /= cmp.Or(s.norms[point], 1)
		}
		for {
			best := floats.MaxIdx(correlation)
			if !(correlation[best] > 1e-14*length) {
				return improved
			}
			correlation[best] = 0
			if !slices.Contains(s.points, candidates[best]) && s.enter(candidates[best]) {
				break
			}
		}
		// In exact arithmetic every entry helps; demanding it rules out cycles.
		residual = s.residual()
		if !(simd.Norm(residual) < length) {
			break
		}
		improved = true
	}
	return improved
}

// enter adds a point, and walks toward the least-squares weights, dropping each
// point whose weight reaches zero on the way.
func (s *ActiveSet) enter(point int) bool {
	if !s.basis.Add(s.x.Row(point)) {
		return false
	}
	goal := s.basis.Solve(s.target)
	if !(goal[len(goal)-1] > 0) {
		s.basis.Truncate(len(s.points))
		return false
	}
	s.points, s.weights = append(s.points, point), append(s.weights, 0)
	for {
		blocker, reach := -1, 2.0
		for i, w := range s.weights {
			if share := w / cmp.Or(w-goal[i], 1); goal[i] <= 0 && share < reach {
				blocker, reach = i, share
			}
		}
		if blocker < 0 {
			s.weights = goal
			return true
		}
		for i, w := range s.weights {
			s.weights[i] = max(0, w+float64(reach*(goal[i]-w)))
		}
		s.basis.Remove(blocker)
		s.points, s.weights = slices.Delete(s.points, blocker, blocker+1), slices.Delete(s.weights, blocker, blocker+1)
		goal = s.basis.Solve(s.target)
	}
}
