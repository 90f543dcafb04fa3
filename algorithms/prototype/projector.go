package prototype

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simplex"
	"github.com/pith/pith/algorithms/internal/top"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// weightBits is the precision of an iterate, relative to an even weight. A
// doubled step is unstable, and blows up whatever error is left along the top
// eigenvectors. Were that the machine's rounding error, the prototypes would
// differ between machines; rounding far above it makes them almost always agree.
const weightBits = 18

// projector is the sparse simplex projection, rounded to weightBits. It is faster when the
// largest entries change little between calls, as they do in IHT.
type projector struct {
	size int
	// kept holds the last call's largest entries, in ascending order of index.
	kept    []int
	negated []float64
}

func (p *projector) project(z []float64) *sparse.Weights {
	p.selectLargest(z)
	values := make([]float64, len(p.kept))
	for i, point := range p.kept {
		values[i] = z[point]
	}
	simplex.Project(values, 1)
	w := &sparse.Weights{Points: make([]int, 0, len(values)), Values: values[:0]}
	units := math.Ldexp(float64(p.size), weightBits)
	for i, value := range values {
		value = math.RoundToEven(value * units)
		if value > 0 {
			w.Points, w.Values = append(w.Points, p.kept[i]), append(w.Values, value)
		}
	}
	floats.Scale(1/portable.Sum(w.Values), w.Values)
	return w
}

// selectLargest gathers the entries that are no less than the least of those kept
// before, which must include the largest, and drops the surplus.
func (p *projector) selectLargest(z []float64) {
	if p.kept == nil {
		p.kept = top.Largest(z, p.size)
		return
	}
	threshold := math.Inf(1)
	for _, point := range p.kept {
		threshold = min(threshold, z[point])
	}
	p.gather(z, threshold)
	surplus := len(p.kept) - p.size
	if surplus > p.size {
		p.kept = top.Largest(z, p.size)
		return
	}
	for _, i := range top.Largest(p.negated, surplus) {
		p.kept[i] = -1
	}
	p.kept = slices.DeleteFunc(p.kept, func(point int) bool { return point < 0 })
	slices.Reverse(p.kept)
}

// gather keeps the entries that reach a threshold. Going backwards makes the
// higher index the one to drop on a tie.
func (p *projector) gather(z []float64, threshold float64) {
	kept, negated := slices.Grow(p.kept[:0], len(z))[:len(z)], slices.Grow(p.negated[:0], len(z))[:len(z)]
	count := 0
	for j := len(z) - 1; j >= 0; j-- {
		// Writing every entry spares the processor a branch that it cannot predict.
		kept[count], negated[count] = j, -z[j]
		if z[j] >= threshold {
			count++
		}
	}
	p.kept, p.negated = kept[:count], negated[:count]
}
