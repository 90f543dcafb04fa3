package prototype

import (
	"context"
	"math"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/progress"
)

// Greedy is the forward selection of Kim, Khanna and Koyejo (2016): it adds the
// row that leaves the least MMD² under equal weights, the lowest on a tie. That
// is Global Greedy on a global kernel and Local Greedy on a local one.
//
// It returns the rows in the order chosen, so every prefix is the answer for its
// own size; [Even] gives their weights. If the context ends, it returns the
// rows so far, at least one, with [solver.Interrupted].
func Greedy(ctx context.Context, k *Kernel, size int) ([]int, solver.Status, error) {
	if err := k.checkSize(size); err != nil {
		return nil, "", err
	}
	order := make([]int, 0, size)
	// overlap[j] is Σ K_sj over the chosen s, or infinite once j is chosen.
	overlap := make([]float64, k.Len())
	rows := newRowMaker(k)
	for {
		// K_jj is 1 for every j, so it drops out of the comparison.
		best, bestGain, weight := 0, math.Inf(-1), 1/float64(len(order)+1)
		for j, mean := range k.means {
			if gain := mean - float64(weight*overlap[j]); gain > bestGain {
				best, bestGain = j, gain
			}
		}
		order = append(order, best)
		switch {
		case len(order) == size:
			return order, solver.SizeReached, nil
		case ctx.Err() != nil:
			return order, solver.Interrupted, nil //nolint:nilerr // an interruption is a status
		}
		progress.Report(ctx, "herding", float64(len(order))/float64(size))
		points, row := rows.row(best)
		for p, point := range points {
			overlap[point] += row[p]
		}
		overlap[best] = math.Inf(1)
	}
}
