package sparsepaper

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/pith/pith/algorithms/lattice"
	"github.com/pith/pith/experiments/internal/numeric"
	"github.com/pith/pith/internal/portable"
)

// weightedL2 is F[p] = ½ Σ w(x)(p(x) − q(x))² on a small binary lattice. Its slices
// are indexed by a cell's bits.
type weightedL2 struct {
	lattice         lattice.Lattice
	n               int
	weights, target []float64
}

// newWeightedL2 draws weights that span [1, ratio], and a target that has this share
// of its mass on k planted coordinates and the rest on all cells.
func newWeightedL2(n, k int, share, ratio float64, rng *rand.Rand) (weightedL2, error) {
	l, err := binaryLattice(n)
	if err != nil {
		return weightedL2{}, err
	}
	weights, target, planted := make([]float64, 1<<n), make([]float64, 1<<n), make([]float64, 1<<n)
	support := cellBits(binaryCell(n, rng.Perm(n)[:k]))
	for x := range weights {
		weights[x], target[x] = rng.Float64(), 1-rng.Float64()
		if x&^support == 0 {
			planted[x] = 0.5 + rng.Float64()
		}
	}
	low, high := slices.Min(weights), slices.Max(weights)
	for x, w := range weights {
		weights[x] = 1 + (ratio-1)*(w-low)/(high-low)
	}
	floats.Scale((1-share)/portable.Sum(target), target)
	portable.AddScaled(target, share/portable.Sum(planted), planted)
	return weightedL2{l, n, weights, target}, nil
}

func cellBits(cell []int) (bits int) {
	for i, level := range cell {
		bits |= level << i
	}
	return bits
}

func (f weightedL2) dense(p lattice.Distribution) []float64 {
	values := make([]float64, len(f.target))
	for cell, probability := range p.Cells() {
		values[cellBits(cell)] = probability
	}
	return values
}

func (f weightedL2) at(p []float64) (loss float64) {
	for x, q := range f.target {
		loss += float64(f.weights[x] * (p[x] - q) * (p[x] - q) / 2)
	}
	return loss
}

func (f weightedL2) distance(p lattice.Distribution, other []float64) float64 {
	return portable.Distance(f.dense(p), other)
}

func (f weightedL2) Value(p lattice.Distribution) (float64, error) { return f.at(f.dense(p)), nil }

func (f weightedL2) Derivative(p lattice.Distribution) (lattice.Function, error) {
	values := f.dense(p)
	return f.lattice.Tabulate(func(cell []int) float64 {
		x := cellBits(cell)
		return f.weights[x] * (values[x] - f.target[x])
	})
}

// constants returns α and β, the extremes of the diagonal Hessian, and L, the largest
// norm of the derivative at any distribution. That norm is convex, so a point mass
// attains it.
func (f weightedL2) constants() theorem4Constants {
	atZero, rise := 0.0, math.Inf(-1)
	for x, q := range f.target {
		w := f.weights[x]
		atZero += float64(w * w * q * q)
		rise = max(rise, w*w*(1-2*q))
	}
	return theorem4Constants{alpha: slices.Min(f.weights), beta: slices.Max(f.weights), lipschitz: math.Sqrt(atZero + rise)}
}

// optimum tries every support. On each, the best p is q + λ/w, where λ ≥ 0 makes up
// the missing mass.
func (f weightedL2) optimum(k int) []float64 {
	var best []float64
	minLoss, p := math.Inf(1), make([]float64, len(f.target))
	for _, coordinates := range combin.Combinations(f.n, k) {
		support := cellBits(binaryCell(f.n, coordinates))
		missing, room := 1.0, 0.0
		for x, q := range f.target {
			if x&^support == 0 {
				missing, room = missing-q, room+1/f.weights[x]
			}
		}
		for x, q := range f.target {
			if p[x] = 0; x&^support == 0 {
				p[x] = q + missing/room/f.weights[x]
			}
		}
		if loss := f.at(p); loss < minLoss {
			best, minLoss = slices.Clone(p), loss
		}
	}
	return best
}

// spikedStart is uniform on a random support, but for a spike on its last cell.
func (f weightedL2) spikedStart(ctx context.Context, k int, spike float64, rng *rand.Rand) (lattice.Distribution, error) {
	support := cellBits(binaryCell(f.n, rng.Perm(f.n)[:k]))
	start, err := f.lattice.Tabulate(func(cell []int) float64 {
		x := cellBits(cell)
		return float64(math.Ldexp(1-spike, -k)*numeric.Indicator(x&^support == 0)) + float64(spike*numeric.Indicator(x == support))
	})
	if err != nil {
		return lattice.Distribution{}, err
	}
	// It is sparse already, so projecting changes only its type.
	return lattice.ProjectExact(ctx, start, k)
}
