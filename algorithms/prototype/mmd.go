package prototype

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/portable"
)

// Result is a set of weighted prototypes.
type Result struct {
	// Weights are positive and sum to one.
	Weights sparse.Weights
	// MMD2 is their loss under the kernel that chose them.
	MMD2   float64
	Status solver.Status
}

// Even returns equal weights, summing to one, on the given points.
func Even(points []int) sparse.Weights {
	return sparse.Weights{
		Points: slices.Sorted(slices.Values(points)),
		Values: slices.Repeat([]float64{1 / float64(len(points))}, len(points)),
	}
}

// MMD2 returns the squared maximum mean discrepancy between all the rows and
// the prototypes w, whose weights must lie on the simplex.
func (k *Kernel) MMD2(w sparse.Weights) (float64, error) {
	if err := k.checkWeights(w); err != nil {
		return 0, err
	}
	return k.loss(w), nil
}

func (k *Kernel) loss(w sparse.Weights) float64 {
	loss := k.grandMean
	for c, s := range k.split(w) {
		if len(s.rows) == 0 {
			continue
		}
		b := k.blocks[c]
		product := make([]float64, len(s.rows))
		if b.stored == nil {
			among := block{x: gather(b.x, s.rows)}
			among.combine(product, share{indices.UpTo(len(s.rows)), s.weights}, k.gamma)
		} else {
			simd.MulVec(product, b.among(s.rows, k.gamma), s.weights)
		}
		for i, row := range s.rows {
			loss += float64(s.weights[i] * (product[i] - 2*k.means[b.points[row]]))
		}
	}
	return max(loss, 0)
}

// lossBound returns the loss, or on a pool a bound on it.
func (k *Kernel) lossBound(ctx context.Context, w sparse.Weights) float64 {
	if k.guide != nil {
		return k.guide.bound(ctx, w)
	}
	return k.loss(w)
}

func (k *Kernel) checkSize(size int) error {
	if size < 1 || size > k.Len() {
		return fmt.Errorf("the size is %d, but must be from 1 to the number of rows, %d", size, k.Len())
	}
	return nil
}

func (k *Kernel) checkWeights(w sparse.Weights) error {
	if err := checkPoints(w.Points, k.Len()); err != nil {
		return err
	}
	if len(w.Values) != len(w.Points) {
		return fmt.Errorf("there are %d weights for %d prototypes", len(w.Values), len(w.Points))
	}
	for i, point := range w.Points {
		if i > 0 && point <= w.Points[i-1] {
			return fmt.Errorf("prototype %d follows %d, but they must ascend without repeats", point, w.Points[i-1])
		}
		if !(w.Values[i] >= 0) {
			return fmt.Errorf("prototype %d has weight %g, but must have zero or more", point, w.Values[i])
		}
	}
	const tolerance = 1e-6 // passes weights that were stored in single precision
	if total := portable.Sum(w.Values); math.Abs(total-1) > tolerance {
		return fmt.Errorf("the weights sum to %g, but must sum to 1", total)
	}
	return nil
}

func checkPoints(points []int, n int) error {
	if len(points) == 0 {
		return errors.New("there are no prototypes")
	}
	for _, point := range points {
		if point < 0 || point >= n {
			return fmt.Errorf("prototype %d is not one of the rows 0 to %d", point, n-1)
		}
	}
	return nil
}
