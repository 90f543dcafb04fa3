package prototype

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/portable"
)

const (
	// gradualShrinkSteps lets the support fall by about 1% a step or less, so
	// that the weights have time to follow.
	gradualShrinkSteps = 500
	// gradualSettleSteps fit the weights at the final size.
	gradualSettleSteps = 50
	// gradualMomentum speeds up the kernel's many flat directions.
	gradualMomentum = 0.9
	// gradualJitter breaks the ties among the even weights of the start.
	gradualJitter = 0.01
	// gradualRefresh is the number of steps between bounds on λ, which falls
	// slowly with the support.
	gradualRefresh = 25
	// gradualPowers is enough power iterations for a bound that only sets a step.
	gradualPowers = 4
)

// GradualThresholding minimises MMD² by hard thresholding with a sparsity that
// shrinks geometrically, over 500 steps, from all n rows to the size wanted;
// 50 more steps follow at that size. From nearly even weights, drawn from seed,
// a step is
//
//	y = w + 0.9·(w − previous w), on the support of w
//	w ← the sparse simplex projection of y − (K·y − b)/λ
//
// where λ bounds the largest eigenvalue of K on the support.
//
// It returns a result for each size, with at most that many prototypes. The
// sizes are solved independently, but share each pass over a stored kernel, so
// one call is much faster than several. An unfinished iterate has too many
// prototypes, so if the context ends it returns the context's error.
func GradualThresholding(ctx context.Context, k *Kernel, sizes []int, seed uint64) ([]Result, error) {
	if len(sizes) == 0 {
		return nil, errors.New("there are no sizes")
	}
	start := jitteredWeights(k.Len(), seed)
	paths := make([]gradualPath, len(sizes))
	for i, size := range sizes {
		if err := k.checkSize(size); err != nil {
			return nil, err
		}
		paths[i] = gradualPath{size: size, weights: start, previous: start.Dense(k.Len())}
	}
	ahead := mat.NewDense(len(paths), k.Len(), nil)
	products := mat.NewDense(len(paths), k.Len(), nil)
	var eigenvalues []float64
	for step := range gradualShrinkSteps + gradualSettleSteps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if step%gradualRefresh == 0 {
			eigenvalues = k.eigenvalueBounds(paths)
		}
		for i := range paths {
			paths[i].extrapolate(ahead.RawRowView(i))
		}
		k.multiplyRows(products, ahead)
		progress := min(1, float64(step+1)/gradualShrinkSteps)
		for i := range paths {
			stepped := ahead.RawRowView(i)
			simd.Axpy(stepped, -1/eigenvalues[i], products.RawRowView(i))
			simd.Axpy(stepped, 1/eigenvalues[i], k.means)
			paths[i].threshold(stepped, progress)
		}
	}
	results := make([]Result, len(paths))
	for i, path := range paths {
		results[i] = Result{Weights: path.weights, MMD2: k.loss(path.weights), Status: solver.SizeReached}
	}
	return results, nil
}

func jitteredWeights(n int, seed uint64) sparse.Weights {
	rng := rand.New(rand.NewPCG(seed, 0))
	values := make([]float64, n)
	for i := range values {
		values[i] = 1 + float64(gradualJitter*portable.Normal(rng))
	}
	floats.Scale(1/portable.Sum(values), values)
	return sparse.Weights{Points: indices.UpTo(n), Values: values}
}

// gradualPath is the iterate on its way to one size.
type gradualPath struct {
	size    int
	weights sparse.Weights
	// previous is the iterate before, with an entry for every row.
	previous  []float64
	projector projector
}

// extrapolate sets dst to the weights plus their momentum, and remembers the weights.
func (p *gradualPath) extrapolate(dst []float64) {
	clear(dst)
	for i, point := range p.weights.Points {
		weight := p.weights.Values[i]
		dst[point] = weight + float64(gradualMomentum*(weight-p.previous[point]))
	}
	clear(p.previous)
	for i, point := range p.weights.Points {
		p.previous[point] = p.weights.Values[i]
	}
}

// threshold projects z at the sparsity n·(size/n)^progress.
func (p *gradualPath) threshold(z []float64, progress float64) {
	n := float64(len(z))
	p.projector.size = int(math.Round(n * portable.Pow(float64(p.size)/n, progress)))
	p.weights = *p.projector.project(z)
}

// eigenvalueBounds bounds the largest eigenvalue of K on the support of each path.
// K has no negative entry, so max (K·v)_i/v_i is an upper bound for any positive v
// (Collatz and Wielandt), and power iteration tightens it.
func (k *Kernel) eigenvalueBounds(paths []gradualPath) []float64 {
	vectors := mat.NewDense(len(paths), k.Len(), nil)
	products := mat.NewDense(len(paths), k.Len(), nil)
	for i, path := range paths {
		for _, point := range path.weights.Points {
			vectors.Set(i, point, 1)
		}
	}
	bounds := make([]float64, len(paths))
	for range gradualPowers {
		k.multiplyRows(products, vectors)
		clear(bounds)
		for i, path := range paths {
			vector, product := vectors.RawRowView(i), products.RawRowView(i)
			for _, point := range path.weights.Points {
				bounds[i] = max(bounds[i], product[point]/vector[point])
				vector[point] = product[point]
			}
		}
	}
	return bounds
}

// multiplyRows sets each row of dst to K times the same row of vectors.
func (k *Kernel) multiplyRows(dst, vectors *mat.Dense) {
	count, _ := vectors.Dims()
	// The blocks are all stored, or none is.
	if count == 1 || k.blocks[0].stored == nil {
		for i := range count {
			k.multiply(dst.RawRowView(i), sparse.FromDense(vectors.RawRowView(i)))
		}
		return
	}
	var part, product mat.Dense
	for _, b := range k.blocks {
		reshape(&part, count, len(b.points))
		reshape(&product, len(b.points), count)
		for i := range count {
			from, to := vectors.RawRowView(i), part.RawRowView(i)
			for p, point := range b.points {
				to[p] = from[point]
			}
		}
		simd.MulTrans(&product, b.stored, &part)
		from := product.RawMatrix()
		for i := range count {
			to := dst.RawRowView(i)
			for p, point := range b.points {
				to[point] = from.Data[p*from.Stride+i]
			}
		}
	}
}
