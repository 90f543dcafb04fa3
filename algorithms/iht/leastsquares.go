package iht

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/frame"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
)

// point is a weight vector w with its residual y − Xᵀw.
type point struct {
	sparse.Weights
	residual []float64
}

// leastSquares is the objective ‖Xᵀw − y‖² and the projection onto the constraint.
type leastSquares struct {
	*frame.Frame
	debias bool
	// pull is X·residual = −∇F/2 at the point pulled.
	pull    []float64
	pulled  *point
	scratch []float64
	// err is the first failure of a projection.
	err error
}

func newLeastSquares(f *frame.Frame, debias bool) *leastSquares {
	return &leastSquares{Frame: f, debias: debias, pull: make([]float64, f.X.Rows), scratch: make([]float64, f.X.Rows)}
}

func (q *leastSquares) Value(p *point) float64 { return simd.Dot(p.residual, p.residual) }

func (q *leastSquares) pullAt(p *point) []float64 {
	if q.pulled != p {
		q.Pass(q.pull, p.residual)
		q.pulled = p
	}
	return q.pull
}

func (q *leastSquares) Descend(p *point, step float64) []float64 {
	floats.ScaleTo(q.scratch, 2*step, q.pullAt(p))
	for i, at := range p.Points {
		q.scratch[at] += p.Values[i]
	}
	return q.scratch
}

func (q *leastSquares) project(v []float64) *point {
	w, err := q.Constraint.Project(v)
	q.err = cmp.Or(q.err, err)
	if q.debias && len(w.Points) > 0 {
		direction := make([]float64, len(w.Points))
		q.X.DotsOf(direction, w.Points, q.Residual(w))
		simd.Axpy(w.Values, q.halfLineSearch(w.Points, direction), direction)
		q.Constraint.Rule().Enforce(w)
		w = w.Compact()
	}
	return &point{w, q.Residual(w)}
}

// safeStep returns 1/(2‖X‖²), finding the norm by power iteration on XᵀX.
func safeStep(ctx context.Context, f *frame.Frame) float64 {
	const rounds, precision = 100, 1e-9
	rng := rand.New(rand.NewPCG(1, 1))
	v, image := make([]float64, f.X.Cols), make([]float64, f.X.Rows)
	for j := range v {
		v[j] = rng.Float64() + 0.5
	}
	longest, estimate := slices.Max(f.Norms), 0.0
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		floats.Scale(1/simd.Norm(v), v)
		f.Pass(image, v)
		clear(v)
		f.X.AddAll(v, image)
		f.Passes++
		previous := estimate
		estimate = simd.Norm(v)
		if math.Abs(estimate-previous) <= precision*estimate {
			break
		}
	}
	return 1 / (2 * cmp.Or(max(estimate, longest*longest), 1))
}
