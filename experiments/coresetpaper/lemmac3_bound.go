package coresetpaper

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/experiments/internal/numeric"
)

// isometry holds α and β, the least and greatest ‖Xᵀw‖²/‖w‖² over vectors of some sparsity.
type isometry struct{ alpha, beta float64 }

// enumerateIsometry takes the extreme eigenvalues of the Gram matrix on every
// support of the given size. By interlacing, smaller supports add nothing.
func enumerateIsometry(x *mat.Dense, size int) (isometry, error) {
	n, _ := x.Dims()
	size = min(size, n)
	var gram, block mat.SymDense
	var eigen mat.EigenSym
	gram.SymOuterK(1, x)
	extremes := isometry{alpha: math.Inf(1)}
	for _, support := range combin.Combinations(n, size) {
		block.SubsetSym(&gram, support)
		if !eigen.Factorize(&block, false) {
			return isometry{}, errors.New("the eigenvalues of a Gram matrix did not converge")
		}
		values := eigen.RawValues()
		extremes = isometry{min(extremes.alpha, values[0]), max(extremes.beta, values[size-1])}
	}
	return extremes, nil
}

// witnessIsometry bounds α from above and β from below, for a size of at least
// two, by two vectors: the difference of the last two points, and the sum of the first.
func witnessIsometry(x *mat.Dense, size int) isometry {
	n, cols := x.Dims()
	size = min(size, n)
	sum := numeric.RowSum(x.Slice(0, size, 0, cols).(*mat.Dense))
	apart := floats.Distance(x.RawRowView(n-1), x.RawRowView(n-2), 2)
	quotients := []float64{apart * apart / 2, floats.Dot(sum, sum) / float64(size)}
	return isometry{floats.Min(quotients), floats.Max(quotients)}
}

// contraction holds the constants of lemma C.3, at sparsities 2k, 3k and 4k.
type contraction struct{ double, triple, quadruple isometry }

func enumerateContraction(x *mat.Dense, k int) (contraction, error) {
	double, err2 := enumerateIsometry(x, 2*k)
	triple, err3 := enumerateIsometry(x, 3*k)
	quadruple, err4 := enumerateIsometry(x, 4*k)
	return contraction{double, triple, quadruple}, cmp.Or(err2, err3, err4)
}

// rate returns ρ. It rises with each β and falls with each α, so witnesses bound it from below.
func (c contraction) rate(step float64) float64 {
	return 2*max(2*step*c.double.beta-1, 1-2*step*c.double.alpha) + 2*step*(c.quadruple.beta-c.quadruple.alpha)
}

// balancedStep returns the step at which the two terms of ρ's maximum meet.
func (c contraction) balancedStep() float64 { return 1 / (c.double.alpha + c.double.beta) }

// minRate returns the infimum of ρ over all steps. It is linear up to the
// balanced step, and rises after it.
func (c contraction) minRate() float64 { return min(c.rate(0), c.rate(c.balancedStep())) }

// statedGain returns the factor of ‖ε‖ in the lemma's statement.
func (c contraction) statedGain() float64 { return 2 * c.triple.beta * math.Sqrt(c.double.beta) }

// derivedGain returns the factor of ‖ε‖ in the last line of its proof.
func (c contraction) derivedGain(step float64) float64 { return 4 * step * math.Sqrt(c.double.beta) }

// lemmaInstance is a problem with its optimum w*. It is an [iht.Objective],
// because the lemma speaks of every iterate and [iht.Solver] shows only the best.
type lemmaInstance struct {
	solver.Problem
	optimum sparse.Weights
}

func (in lemmaInstance) Value(w sparse.Weights) float64 {
	distance := numeric.Misfit(in.Vectors, w, in.Target)
	return distance * distance
}

func (in lemmaInstance) Descend(w sparse.Weights, step float64) []float64 {
	residual := numeric.WeightedSum(in.Vectors, w)
	floats.Sub(residual, in.Target)
	v := w.Dense(in.Constraint.Len())
	for i := range v {
		v[i] -= 2 * step * floats.Dot(in.Vectors.RawRowView(i), residual)
	}
	return v
}

// noise returns ‖ε‖ = ‖Xᵀw* − y‖.
func (in lemmaInstance) noise() float64 { return numeric.Misfit(in.Vectors, in.optimum, in.Target) }

// distances returns ‖w − w*‖ at the start and after each step of vanilla IHT.
func (in lemmaInstance) distances(ctx context.Context, start sparse.Weights, step float64, iterations int) ([]float64, error) {
	var all []float64
	var failure error
	_, err := iht.Loop[sparse.Weights, []float64]{
		Objective: in, Rule: iht.FixedStep[sparse.Weights](step), Iterations: iterations,
		Project: func(v []float64) sparse.Weights {
			w, err := in.Constraint.Project(v)
			failure = cmp.Or(failure, err)
			return w
		},
		Observe: func(current iht.Iterate[sparse.Weights]) solver.Status {
			all = append(all, floats.Norm(current.Point.AddScaled(-1, in.optimum).Values, 2))
			return ""
		},
	}.Run(ctx, start)
	return all, cmp.Or(failure, err, ctx.Err())
}

// Both designs have 12 points, and allow one from each half.
const designPoints = 12

func designProblem(x *mat.Dense) (lemmaInstance, error) {
	halves := make([]int, designPoints)
	for i := range halves {
		halves[i] = 2 * i / designPoints
	}
	planted := sparse.Weights{Points: []int{1, 9}, Values: []float64{3, 2}}
	partition, err := constraint.Partition(halves, []int{1, 1})
	return lemmaInstance{solver.Problem{Vectors: x, Target: numeric.WeightedSum(x, planted), Constraint: partition}, planted}, err
}

// exactDesign gives each point a coordinate of its own and one that all share,
// so that α = 1 and β = 1 + s·shared² at sparsity s ≥ 2.
func exactDesign(shared float64) (lemmaInstance, error) {
	x := mat.NewDense(designPoints, designPoints+1, nil)
	for i := range designPoints {
		x.Set(i, i, 1)
		x.Set(i, designPoints, shared)
	}
	return designProblem(x)
}

// lemmaCounterexample returns Φ = scale·I₂, y = scale·(1, 0.9), k = 1 and a step
// that leaves the optimum (1, 0) for (0, 1.08), whatever the scale.
func lemmaCounterexample(scale float64) (in lemmaInstance, step float64, err error) {
	in.Vectors, in.Target = mat.NewDense(2, 2, []float64{scale, 0, 0, scale}), []float64{scale, 0.9 * scale}
	in.optimum = sparse.FromDense([]float64{1, 0})
	in.Constraint, err = constraint.Uniform(2, 1)
	return in, 0.6 / (scale * scale), err
}
