package prototype

import (
	"context"
	"math"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/progress"
)

const (
	// Swaps end after this many sweeps, or once a sweep moves less than this share of the prototypes.
	maxHerdSweeps, settledShare = 12, 0.02
	// A swap must gain more than rounding could.
	minSwapGain = 1e-14
)

// herd is a set of prototypes whose weights are equal within each group.
type herd struct {
	kernel  *Kernel
	rows    *rowMaker
	members [][]int
	// By prototype: its point, cell and weight.
	points, cells []int
	weights       []float64
	// fitted is K·w, and taken marks the prototypes.
	fitted []float64
	taken  []bool
}

// newHerd is kernel herding (Chen, Welling and Smola, 2010) within the cells' counts. Cells
// that have no choice go first, and the others take turns, so that all fill at the same pace.
func newHerd(ctx context.Context, k *Kernel, c cells) (*herd, error) {
	h := &herd{kernel: k, rows: newRowMaker(k), members: c.members(), fitted: make([]float64, k.Len()), taken: make([]bool, k.Len())}
	groupCounts := c.groupCounts()
	size, filled, total := c.size(), make([]int, len(c.counts)), 0.0
	for len(h.points) < size && ctx.Err() == nil {
		progress.Report(ctx, "herding", float64(len(h.points))/float64(size))
		next, least := 0, math.Inf(1)
		for cell, count := range c.counts {
			share := (float64(filled[cell]) + 0.5) / float64(count)
			if count == len(h.members[cell]) {
				share = 0
			}
			if filled[cell] < count && share < least {
				next, least = cell, share
			}
		}
		group := c.rule.Group(h.members[next][0])
		weight := c.rule.Totals[group] / float64(groupCounts[group])
		filled[next]++
		total += weight
		point, _ := h.best(next, 1/total)
		h.points, h.cells, h.weights = append(h.points, point), append(h.cells, next), append(h.weights, weight)
		h.add(point, weight)
	}
	return h, ctx.Err()
}

// best returns the free point of a cell with the greatest b − scale·K·w. K has the
// same diagonal everywhere, so that is the one whose addition leaves the least MMD².
func (h *herd) best(cell int, scale float64) (best int, gain float64) {
	gain = math.Inf(-1)
	means, fitted := h.kernel.means, h.fitted
	for _, point := range h.members[cell] {
		if own := means[point] - float64(scale*fitted[point]); own > gain && !h.taken[point] {
			best, gain = point, own
		}
	}
	return best, gain
}

// add gives a point a weight, or takes it away if the weight is negative.
func (h *herd) add(point int, weight float64) {
	h.taken[point] = weight > 0
	points, row := h.rows.row(point)
	if len(points) == len(h.fitted) {
		simd.Axpy(h.fitted, weight, row)
		return
	}
	for p, other := range points {
		h.fitted[other] += float64(weight * row[p])
	}
}

// swap replaces each prototype in turn by the best point of its cell, and sweeps until few move.
func (h *herd) swap(ctx context.Context) error {
	for sweep := range maxHerdSweeps {
		moved := 0
		for i, point := range h.points {
			if err := ctx.Err(); err != nil {
				return err
			}
			progress.Report(ctx, choosing, (float64(sweep)+float64(i)/float64(len(h.points)))/maxHerdSweeps)
			h.add(point, -h.weights[i])
			if best, gain := h.best(h.cells[i], 1); gain > h.kernel.means[point]-h.fitted[point]+minSwapGain {
				h.points[i] = best
				moved++
			}
			h.add(h.points[i], h.weights[i])
		}
		if float64(moved) <= settledShare*float64(len(h.points)) {
			break
		}
	}
	return nil
}

func (h *herd) result() sparse.Weights { return sparse.FromPairs(h.points, h.weights) }
