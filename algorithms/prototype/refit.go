package prototype

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/top"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

const (
	// ridge keeps repeated rows solvable, and raises MMD² by no more than itself.
	ridge = 1e-11
	// A point enters if its half-gradient is this far below the multiplier.
	entryTolerance = 1e-13
	// maxEntering limits the points that enter a block in one round.
	maxEntering = 32
)

// Refit returns the weights on the simplex that minimise MMD² on the given
// points, which may come in any order. Points that get no weight are left out.
// If the context ends, the result is no worse than equal weights.
//
// It is an active-set method (Nocedal and Wright, 2006, section 16.5).
// Only the sum of the weights joins the classes of
// a local kernel, so the time is cubic in the prototypes of a class, not in all.
func Refit(ctx context.Context, k *Kernel, points []int) (Result, error) {
	even := Even(points)
	if err := k.checkWeights(even); err != nil {
		return Result{}, err
	}
	best := Result{Weights: even, MMD2: k.loss(even), Status: solver.Converged}
	f := newActiveSet(ctx, k, even)
	f.prune(ctx)
	previous := math.Inf(1)
	for ctx.Err() == nil {
		loss, entered := f.enter()
		if !entered || !(loss < previous) {
			break
		}
		previous = loss
		f.descend(ctx)
	}
	if ctx.Err() != nil {
		best.Status = solver.Interrupted
	}
	if w := f.weights(k.Len()); len(w.Points) > 0 {
		if loss := k.loss(w); loss < best.MMD2 {
			best.Weights, best.MMD2 = w, loss
		}
	}
	return best, nil
}

// activeSet is the state of the active-set method, with a face for each block.
type activeSet []*face

// face holds the candidates of a block and, of those, the free ones: the ones
// whose weight is not held at zero.
type face struct {
	points  []int
	gram    *mat.Dense
	means   []float64
	free    []int
	weights []float64
	factor  linalg.Cholesky
	// u = K⁻¹b and v = K⁻¹1 on the free points, unless stale.
	u, v  []float64
	stale bool
}

func newActiveSet(ctx context.Context, k *Kernel, w sparse.Weights) activeSet {
	var f activeSet
	for c, s := range k.split(w) {
		if len(s.rows) == 0 {
			continue
		}
		b := k.blocks[c]
		a := &face{gram: b.among(s.rows, k.gamma)}
		for i, row := range s.rows {
			if ctx.Err() != nil {
				return nil
			}
			a.points, a.means = append(a.points, b.points[row]), append(a.means, k.means[b.points[row]])
			a.release(i)
		}
		f = append(f, a)
	}
	return f
}

// release frees candidate j, at weight zero.
func (a *face) release(j int) {
	a.free = append(a.free, j)
	a.weights = append(a.weights, 0)
	a.stale = true
	entries, row := a.gram.RawRowView(j), make([]float64, len(a.free))
	for i, other := range a.free {
		row[i] = entries[other]
	}
	row[len(row)-1] += ridge
	a.factor.Extend(row, ridge)
}

// hold fixes the i-th free point at zero.
func (a *face) hold(i int) {
	a.free = slices.Delete(a.free, i, i+1)
	a.weights = slices.Delete(a.weights, i, i+1)
	a.stale = true
	a.factor.Remove(i)
}

// multiplier returns the ν for which u + νv sums to one. Signs aside, those are
// the best weights on the free points.
func (f activeSet) multiplier() float64 {
	var uSum, vSum float64
	for _, a := range f {
		if a.stale {
			a.u, a.v, a.stale = a.u[:0], a.v[:0], false
			for _, j := range a.free {
				a.u, a.v = append(a.u, a.means[j]), append(a.v, 1)
			}
			a.factor.Solve(a.u)
			a.factor.Solve(a.v)
		}
		uSum, vSum = uSum+portable.Sum(a.u), vSum+portable.Sum(a.v)
	}
	return (1 - uSum) / vSum
}

// prune finds a good first face: it holds all the points whose best weight is
// negative, again and again until there are none.
func (f activeSet) prune(ctx context.Context) {
	for held := true; held && ctx.Err() == nil; {
		held = false
		nu := f.multiplier()
		for _, a := range f {
			for i := range slices.Backward(a.u) {
				a.weights[i] = a.u[i] + float64(nu*a.v[i])
				if a.weights[i] < 0 {
					a.hold(i)
					held = true
				}
			}
		}
	}
}

// descend moves to the best weights on the free points, and holds each point
// that reaches zero on the way.
func (f activeSet) descend(ctx context.Context) {
	for ctx.Err() == nil {
		nu := f.multiplier()
		var blocking *face
		index, length := 0, 1.0
		for _, a := range f {
			for i, w := range a.weights {
				if target := a.u[i] + float64(nu*a.v[i]); target < 0 && w/(w-target) < length {
					blocking, index, length = a, i, w/(w-target)
				}
			}
		}
		for _, a := range f {
			for i, w := range a.weights {
				a.weights[i] = max(0, w+float64(length*(a.u[i]+float64(nu*a.v[i])-w)))
			}
		}
		if blocking == nil {
			return
		}
		blocking.hold(index)
	}
}

// enter frees the held points that would lower the loss fastest. It returns the
// loss, less its constant, and whether there were any.
func (f activeSet) enter() (loss float64, entered bool) {
	nu := f.multiplier()
	for _, a := range f {
		gains := make([]float64, len(a.points))
		simd.Combine(gains, a.gram, a.free, a.weights)
		for i, j := range a.free {
			loss += float64(a.weights[i] * (gains[j] + float64(ridge*a.weights[i]) - 2*a.means[j]))
			gains[j] = math.Inf(1)
		}
		for j, product := range gains {
			gains[j] = nu + a.means[j] - product
		}
		for _, j := range top.Above(gains, maxEntering, entryTolerance) {
			a.release(j)
			entered = true
		}
	}
	return loss, entered
}

func (f activeSet) weights(n int) sparse.Weights {
	dense := make([]float64, n)
	for _, a := range f {
		for i, j := range a.free {
			dense[a.points[j]] = a.weights[i]
		}
	}
	w := sparse.FromDense(dense)
	floats.Scale(1/portable.Sum(w.Values), w.Values)
	return w
}
