// Package active solves non-negative least squares by the active-set method of
// Lawson and Hanson, from a warm start and with an updated factorisation.
package active

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/qr"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

// Set holds positive weights that are the least-squares fit on their own points.
type Set struct {
	f       *frame.Frame
	basis   *qr.Basis
	points  []int
	weights []float64
}

// New returns the empty set.
func New(f *frame.Frame) *Set {
	return &Set{f: f, basis: qr.New(f.X.Cols, 1e-13)}
}

// Weights returns a copy of the weights.
func (s *Set) Weights() sparse.Weights {
	return sparse.FromPairs(s.points, s.weights)
}

// Optimise finds the best weights on the candidates, which must include the
// points held. It reports whether the fit improved, and stops early if the context ends.
func (s *Set) Optimise(ctx context.Context, candidates []int) (improved bool) {
	correlation := make([]float64, len(candidates))
	residual := s.f.Residual(sparse.Weights{Points: s.points, Values: s.weights})
	for ctx.Err() == nil {
		length := simd.Norm(residual)
		if s.f.Relative(length) <= frame.ExactFit {
			break
		}
		s.f.X.DotsOf(correlation, candidates, residual)
		for i, point := range candidates {
			correlation[i] /= cmp.Or(s.f.Norms[point], 1)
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
		residual = s.f.Residual(sparse.Weights{Points: s.points, Values: s.weights})
		if !(simd.Norm(residual) < length) {
			break
		}
		improved = true
	}
	return improved
}

// enter adds a point, and walks toward the least-squares weights, dropping each
// point whose weight reaches zero on the way.
func (s *Set) enter(point int) bool {
	if !s.basis.Add(s.f.X.Row(point)) {
		return false
	}
	goal := s.basis.Solve(s.f.Target)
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
		goal = s.basis.Solve(s.f.Target)
	}
}
