package prototype

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/iht"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// IHTSettings tune [IHT]. A zero field takes its default.
type IHTSettings struct {
	// Start is the first iterate; by default a [Sample] drawn from Seed.
	Start sparse.Weights
	Seed  uint64
	// Iterations is the number of steps; by default 1000.
	Iterations int
	// The step doubles while the prototypes stay the same and MMD² falls by less
	// than the share StuckBelow of itself; by default 0.001, or 0.01
	// under Retry.
	StuckBelow float64
	// MaxDoublings bounds the step's growth; by default 20.
	MaxDoublings int
	// Retry tries the doubled steps from one iterate, accepts only the first that
	// brings in a new prototype, and then returns to the first step. Without it
	// every doubled step is accepted, and their instability compounds.
	Retry bool
}

// The defaults of [IHTSettings]. The two shares were chosen on held-out training
// images of the USPS digits.
const (
	defaultIterations   = 1000
	defaultMaxDoublings = 20
	defaultStuckBelow   = 1e-3
	defaultRetryBelow   = 1e-2
)

// maxDoublings keeps a doubled step far from overflow.
const maxDoublings = 100

// IHT minimises MMD² over weights on the simplex with at most size prototypes,
// by the Distribution IHT of Zhang, Khanna, Kyrillidis and Koyejo (2019). The
// first step is 1/(2λ), where λ is the largest eigenvalue of the kernel among
// the start's prototypes. It returns the best iterate, also if the context ends.
// Weights have about five digits; [Refit] gives the exact ones.
func IHT(ctx context.Context, k *Kernel, size int, s IHTSettings) (Result, error) {
	start, err := s.start(k, size)
	if err != nil {
		return Result{}, err
	}
	if !(s.StuckBelow >= 0) || math.IsInf(s.StuckBelow, 0) {
		return Result{}, fmt.Errorf("the share below which IHT is stuck is %g, but must be finite and not negative", s.StuckBelow)
	}
	if s.MaxDoublings < 0 || s.MaxDoublings > maxDoublings {
		return Result{}, fmt.Errorf("the limit on doublings is %d, but must be from 0 to %d", s.MaxDoublings, maxDoublings)
	}
	mmd := &objective{kernel: k, product: make([]float64, k.Len()), stepped: make([]float64, k.Len())}
	projection := &projector{size: size}
	out, err := iht.Loop[*sparse.Weights, []float64]{
		Objective:  mmd,
		Project:    projection.project,
		Rule:       s.rule(1/(2*k.largestEigenvalue(start)), mmd, projection),
		Iterations: cmp.Or(s.Iterations, defaultIterations),
	}.Run(ctx, &start)
	if err != nil {
		return Result{}, err
	}
	return Result{Weights: *out.Best.Point, MMD2: out.Best.Value, Status: out.Status}, nil
}

// rule returns the step rule that the settings ask for.
func (s IHTSettings) rule(firstStep float64, mmd *objective, projection *projector) iht.Rule[*sparse.Weights] {
	doubling := iht.Doubling{First: firstStep, MaxDoublings: cmp.Or(s.MaxDoublings, defaultMaxDoublings)}
	if s.Retry {
		doubling.StuckBelowShare = cmp.Or(s.StuckBelow, defaultRetryBelow)
		return retryRule{Doubling: doubling, objective: mmd, projector: projection}.next
	}
	doubling.StuckBelowShare = cmp.Or(s.StuckBelow, defaultStuckBelow)
	return iht.DoublingStep(doubling, samePrototypes)
}

// start returns a copy of the first iterate, without its zeros.
func (s IHTSettings) start(k *Kernel, size int) (sparse.Weights, error) {
	if len(s.Start.Points) == 0 && len(s.Start.Values) == 0 {
		return Sample(k, size, rand.New(rand.NewPCG(s.Seed, 0)))
	}
	if err := k.checkSize(size); err != nil {
		return sparse.Weights{}, err
	}
	if err := k.checkWeights(s.Start); err != nil {
		return sparse.Weights{}, fmt.Errorf("the start: %w", err)
	}
	start := sparse.FromDense(s.Start.Dense(k.Len()))
	if len(start.Points) > size {
		return sparse.Weights{}, fmt.Errorf("the start has %d prototypes, but the size is %d", len(start.Points), size)
	}
	return start, nil
}

// objective is MMD². An iterate's value and gradient share one product K·w.
type objective struct {
	kernel           *Kernel
	multiplied       *sparse.Weights
	product, stepped []float64
}

func (o *objective) multiply(w *sparse.Weights) {
	if o.multiplied != w {
		o.kernel.multiply(o.product, *w)
		o.multiplied = w
	}
}

func (o *objective) Value(w *sparse.Weights) float64 {
	o.multiply(w)
	loss := o.kernel.grandMean
	for i, point := range w.Points {
		loss += float64(w.Values[i] * (o.product[point] - 2*o.kernel.means[point]))
	}
	return max(loss, 0)
}

// Descend follows the gradient 2(K·w − b).
func (o *objective) Descend(w *sparse.Weights, step float64) []float64 {
	o.multiply(w)
	for j, mean := range o.kernel.means {
		o.stepped[j] = 2 * step * (mean - o.product[j])
	}
	for i, point := range w.Points {
		o.stepped[point] += w.Values[i]
	}
	return o.stepped
}

// largestEigenvalue estimates it for the kernel among the points of w, by power
// iteration on each block. The entries are positive, so an even start is not
// orthogonal to the eigenvector.
func (k *Kernel) largestEigenvalue(w sparse.Weights) float64 {
	const powers = 30
	largest := 1.0
	for c, s := range k.split(w) {
		if len(s.rows) == 0 {
			continue
		}
		gram := k.blocks[c].among(s.rows, k.gamma)
		v, next := slices.Repeat([]float64{1}, len(s.rows)), make([]float64, len(s.rows))
		for range powers {
			floats.Scale(1/portable.Norm(v), v)
			simd.MulVec(next, gram, v)
			v, next = next, v
		}
		largest = max(largest, portable.Norm(v))
	}
	return largest
}
