package coreset

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/internal/simplex"
)

const (
	// Calibration costs the square of the features for each row, where a round costs the square of the rows.
	maxCalibrated = 1500
	// Below this size a round is as quick, and also chooses the rows.
	minCalibrated = 1000
)

// calibrates reports whether the coreset has so many more rows than features
// that its weights are better found through the features.
func (s *search) calibrates() bool {
	_, features := s.space.shape()
	return features <= maxCalibrated && s.size >= max(2*features, minCalibrated)
}

// calibration finds the best weights for the rows of a state. It runs Newton's
// method on the dual variable ν = (target − Aᵀw)/ρ, where A holds the features. Any ν
// gives weights by projecting u + u·Aν within each stratum, so all are feasible.
type calibration struct {
	*search
	at       *state
	features matrix
}

func (s *search) calibrate(at *state) *state {
	c := calibration{search: s, at: at, features: newMatrix(len(at.entries), len(s.target))}
	trace := 0.0
	for _, e := range at.entries {
		square, _ := s.space.measure(e.code)
		trace += s.strata[e.stratum].even() * square
	}
	simd.Parallel(len(at.entries), blockRows, func(low, high int) {
		for i := low; i < high; i++ {
			s.space.add(c.features.Row(i), s.codesOf(at.entries[i:i+1]), []float64{1})
		}
	})
	// The second bound keeps Newton's system solvable under enormous weights.
	ridge := max(s.ridge, 1e-13*trace)
	dual, scores := make([]float64, len(s.target)), make([]float64, len(at.entries))
	// A stiff ridge first settles which weights are at their floors.
	for _, stiffness := range []float64{1e4, 1e2, 1} {
		c.descend(dual, scores, ridge*stiffness, 1e-9*stiffness)
	}
	entries := slices.Clone(at.entries)
	for i, weight := range c.weigh(scores) {
		entries[i].weight = weight
	}
	return s.evaluate(entries)
}

// weigh returns the weights for the scores Aν.
func (c calibration) weigh(scores []float64) []float64 {
	weights := make([]float64, len(scores))
	for i, e := range c.at.entries {
		weights[i] = c.strata[e.stratum].even()*scores[i] - e.floor
	}
	rest := weights
	for g, stratum := range c.strata {
		simplex.Project(rest[:stratum.slots], max(c.at.spare[g], 0))
		rest = rest[stratum.slots:]
	}
	for i, e := range c.at.entries {
		weights[i] += e.floor
	}
	return weights
}

// descend updates ν and its scores until the duality gap is within a share of the loss.
func (c calibration) descend(dual, scores []float64, ridge, tolerance float64) {
	// Rounds of exchange take over where the floors settle more slowly than this.
	const maxSteps = 20
	for steps := 0; steps < maxSteps && c.ctx.Err() == nil; steps++ {
		weights, gradient := c.weigh(scores), make([]float64, len(dual))
		c.features.AddAll(gradient, weights)
		floats.SubTo(gradient, c.target, gradient)
		simd.Axpy(gradient, -ridge, dual)
		if simd.Dot(gradient, gradient) <= tolerance*(ridgePenalty+ridge*ridge*simd.Dot(dual, dual)) {
			return
		}
		inverse := c.inverseFactor(weights, ridge)
		whitened, direction, along := make([]float64, len(dual)), make([]float64, len(dual)), make([]float64, len(scores))
		inverse.Pass(whitened, gradient)
		inverse.AddAll(direction, whitened)
		c.features.Pass(along, direction)

		level := simd.Dot(direction, c.target) - ridge*simd.Dot(direction, dual)
		curvature := ridge * simd.Dot(direction, direction)
		moved := make([]float64, len(scores))
		step := lineSearch(func(step float64) float64 {
			return level - step*curvature - simd.Dot(along, c.weigh(floats.AddScaledTo(moved, scores, step, along)))
		})
		simd.Axpy(dual, step, direction)
		simd.Axpy(scores, step, along)
	}
}

// lineSearch returns where a falling slope reaches zero, or 1 if that is sooner.
func lineSearch(slope func(step float64) float64) float64 {
	const halvings = 40
	if slope(1) >= 0 {
		return 1
	}
	low, high := 0.0, 1.0
	for range halvings {
		if middle := (low + high) / 2; slope(middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}

// inverseFactor returns L⁻¹ for L·Lᵀ = ρI + Σ u·(a − ā)(a − ā)ᵀ. The sum is over
// the rows above their floors, each centred on those of its stratum.
func (c calibration) inverseFactor(weights []float64, ridge float64) matrix {
	d := c.features.Cols
	var free []int
	means, counts := newMatrix(len(c.strata), d), make([]float64, len(c.strata))
	for i, e := range c.at.entries {
		if weights[i] > e.floor {
			free = append(free, i)
			floats.Add(means.Row(e.stratum), c.features.Row(i))
			counts[e.stratum]++
		}
	}
	hessian := matrix{Rows: d, Cols: d, Stride: d}
	hessian.Data = simd.Reduce(len(free), blockRows, d*d, func(sum []float64, low, high int) {
		var gram simd.Gram
		centred, even := newMatrix(blockRows, d), make([]float64, blockRows)
		for block := range slices.Chunk(free[low:high], blockRows) {
			if c.ctx.Err() != nil {
				return
			}
			for n, i := range block {
				g := c.at.entries[i].stratum
				floats.AddScaledTo(centred.Row(n), c.features.Row(i), -1/counts[g], means.Row(g))
				even[n] = c.strata[g].even()
			}
			gram.Add(sum, centred.Slice(0, len(block)), even)
		}
	})
	for j := range d {
		hessian.Row(j)[j] += ridge
	}
	c.algebra.InvertFactor(hessian, slices.Repeat([]float64{ridge}, d))
	return hessian
}
