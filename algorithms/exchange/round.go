package exchange

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/internal/linalg"
	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/internal/portable"
)

// role is what a point of the pool is doing.
type role uint8

const (
	idle role = iota
	// A free point has its least-squares weight.
	free
	// A held point has the weight of the floor.
	held
	// A tabu point was dropped to leave a local optimum, and may not yet return.
	tabu
)

// round is a support, a pool around it, and the moves within that pool. Its
// storage serves one round after another.
type round struct {
	tableau tableau
	rule    constraint.WeightRule
	support support
	// The pool starts with the free points in the order of their slots, anchors
	// last, and then the held points.
	points []int
	roles  []role
	// anchors holds each total's anchor, and freeIn its number of free points.
	anchors, freeIn []int
	// feasible holds, by slot, weights that obey the rule and are no worse than
	// those before the last move. They equal the least-squares ones between moves.
	feasible []float64
	// lower is L, the Cholesky factor of the free directions at the start.
	lower   linalg.Cholesky
	scratch scratch
}

func (r *round) anchorOf(point int) int {
	if len(r.anchors) == 0 {
		return none
	}
	return r.anchors[r.rule.Group(point)]
}

func (r *round) directions(points []int) []direction {
	directions := make([]direction, len(points))
	for j, point := range points {
		directions[j] = direction{point, r.anchorOf(point)}
	}
	return directions
}

// pointIn returns the point that occupies a slot.
func (r *round) pointIn(slot int) int { return r.points[r.tableau.occupant[slot]] }

// chooseAnchors makes the heaviest point of each total its anchor, and only free point.
func (r *round) chooseAnchors(w sparse.Weights) {
	totals := len(r.rule.Totals)
	r.anchors = slices.Repeat([]int{none}, totals)
	r.freeIn = slices.Repeat([]int{1}, totals)
	heaviest := make([]float64, totals)
	for i, point := range w.Points {
		if g := r.rule.Group(point); totals > 0 && w.Values[i] > heaviest[g] {
			r.anchors[g], heaviest[g] = point, w.Values[i]
		}
	}
}

// factor starts a round from feasible weights, and finds the least-squares ones.
func (r *round) factor(ctx context.Context, w sparse.Weights) {
	t := &r.tableau
	r.chooseAnchors(w)
	var above, atFloor []int
	var values []float64
	for i, point := range w.Points {
		switch {
		case point == r.anchorOf(point):
		case w.Values[i] > r.rule.Floor:
			above, values = append(above, point), append(values, w.Values[i])
		default:
			atFloor = append(atFloor, point)
		}
	}
	var kept []bool
	kept, r.lower = t.space.factor(ctx, r.directions(above))
	r.points, r.feasible = r.points[:0], r.feasible[:0]
	for i, point := range above {
		if kept[i] {
			r.points, r.feasible = append(r.points, point), append(r.feasible, values[i])
		} else if r.rule.Floor > 0 {
			atFloor = append(atFloor, point)
		}
	}
	// The fit starts with the held points at the floor, and the rest of each total on its anchor.
	floors := slices.Repeat([]float64{r.rule.Floor}, len(atFloor))
	carried := r.subtractFromTotals(slices.Clone(r.rule.Totals), atFloor, floors)
	offset := sparse.FromPairs(slices.Concat(r.anchors, atFloor), slices.Concat(carried, floors))
	t.weight, t.loss = t.space.fitTarget(offset)
	r.lower.SolveTransposed(t.weight)
	t.weight = append(t.weight, r.subtractFromTotals(slices.Clone(carried), r.points, t.weight)...)
	r.feasible = append(r.feasible, r.subtractFromTotals(carried, r.points, r.feasible)...)

	for _, point := range r.points {
		r.countFree(point, 1)
	}
	r.points = append(append(r.points, r.anchors...), atFloor...)
	r.roles = slices.Repeat([]role{held}, len(r.points))
	t.occupant = t.occupant[:0]
	for slot := range t.weight {
		r.roles[slot] = free
		t.occupant = append(t.occupant, slot)
	}
	r.support.reset(r.points)
}

// subtractFromTotals takes the points' weights from their totals.
func (r *round) subtractFromTotals(totals []float64, points []int, weights []float64) []float64 {
	for i, point := range points {
		if len(totals) > 0 {
			totals[r.rule.Group(point)] -= weights[i]
		}
	}
	return totals
}

func (r *round) countFree(point, change int) {
	if len(r.freeIn) > 0 {
		r.freeIn[r.rule.Group(point)] += change
	}
}

// isLastFree reports whether a slot's point is the only free one toward its total, which then fixes its weight.
func (r *round) isLastFree(slot int) bool {
	return len(r.freeIn) > 0 && r.freeIn[r.rule.Group(r.pointIn(slot))] == 1
}

// load adds candidates to the pool, and builds the tableau with the given number of slots.
// It returns false, and leaves no usable tableau, if the context ends.
func (r *round) load(ctx context.Context, candidates []int, slots int) bool {
	t, pool := &r.tableau, &r.tableau.pool
	r.points = append(r.points, candidates...)
	r.roles = append(r.roles, make([]role, len(candidates))...)
	size, rank, used := len(r.points), len(r.lower), len(t.occupant)
	t.occupant = append(t.occupant, slices.Repeat([]int{none}, slots-used)...)
	t.weight = append(t.weight, make([]float64, slots-used)...)
	r.feasible = append(r.feasible, make([]float64, slots-used)...)
	pool.correlation = resized(pool.correlation, size)
	pool.pivot = resized(pool.pivot, size)
	pool.noise = resized(pool.noise, size)
	reshape(&pool.coordinates, size+slots, rank)
	t.space.load(ctx, r.directions(r.points), pool)

	// W is L⁻¹ and a column for each anchor, which loses what its group gains.
	w := invert(ctx, r.lower, slots)
	for i := range rank {
		r.subtractFromTotals(w.Row(i)[rank:used], r.points[:i+1], w.Row(i))
	}
	t.build(ctx, w, used)
	if ctx.Err() != nil {
		return false
	}
	if len(r.anchors) > 0 {
		// A candidate's own weight also comes from its anchor.
		for j, point := range r.points {
			t.table.Row(j)[rank+r.rule.Group(point)]++
		}
	}
	r.scratch.resize(size, slots)
	r.restoreFeasibility()
	return true
}

// invert returns L⁻¹, padded with zeros to the given number of columns.
func invert(ctx context.Context, lower linalg.Cholesky, cols int) simd.Matrix {
	// In a large triangle, a block of rows takes the part of all the rows before it as one product.
	block := largeSupport
	if len(lower) > largeSupport {
		block = tileRows
	}
	w := simd.NewMatrix(len(lower), cols)
	var done simd.Packed
	var left simd.Matrix
	for first := 0; first < len(lower) && ctx.Err() == nil; first += block {
		rows := lower[first:min(first+block, len(lower))]
		reshape(&left, len(rows), first)
		for i, row := range rows {
			copy(left.Row(i), row)
		}
		done.Pack(w.Slice(0, first).Columns(0, first))
		done.Multiply(w.Slice(first, first+len(rows)).Columns(0, first), left, false)
		for i := first; i < first+len(rows); i++ {
			w.Slice(first, i).Columns(0, i).AddAll(w.Row(i), lower[i][first:])
			w.Row(i)[i] = -1
			floats.Scale(-1/lower[i][i], w.Row(i)[:i+1])
		}
	}
	return w
}

// restoreFeasibility walks from the feasible weights to the least-squares ones,
// holding each point that reaches the floor. The loss falls all the way. It is the
// inner loop of Lawson and Hanson's non-negative least squares (1974).
func (r *round) restoreFeasibility() {
	t, floor := &r.tableau, r.rule.Floor
	for {
		blocker, step := none, 2.0 // beyond the whole way, which is 1
		for slot, w := range t.weight {
			if w < floor && t.occupant[slot] != none && !r.isLastFree(slot) {
				room := max(0, r.feasible[slot]-floor)
				if share := room / (room + floor - w); share < step {
					blocker, step = slot, share
				}
			}
		}
		if blocker == none {
			copy(r.feasible, t.weight)
			return
		}
		floats.Scale(1-step, r.feasible)
		simd.Axpy(r.feasible, step, t.weight)
		r.leave(blocker, floor)
	}
}

// leave takes a point out of its slot, to the floor or to zero.
func (r *round) leave(slot int, weight float64) {
	j := r.tableau.occupant[slot]
	r.tableau.fix(slot, weight)
	r.countFree(r.points[j], -1)
	r.feasible[slot], r.roles[j] = 0, held
	if weight == 0 {
		r.roles[j] = idle
		r.support.remove(r.points[j])
	}
}

// weights returns the least-squares weights, made to obey the rule exactly. If
// rounding on nearly dependent points has spoilt them, it returns the fallback.
func (r *round) weights(fallback sparse.Weights) sparse.Weights {
	var points []int
	var values []float64
	for slot, j := range r.tableau.occupant {
		if j == none {
			continue
		}
		weight := max(r.tableau.weight[slot], r.rule.Floor, 0)
		if r.isLastFree(slot) {
			// A total's only point stays, even if rounding has taken its weight.
			weight = max(weight, math.SmallestNonzeroFloat64)
		}
		points, values = append(points, r.points[j]), append(values, weight)
	}
	for j, role := range r.roles {
		if role == held {
			points, values = append(points, r.points[j]), append(values, r.rule.Floor)
		}
	}
	if !(portable.Sum(values) < tooLarge) {
		return fallback
	}
	w := sparse.FromPairs(points, values)
	r.rule.Enforce(w)
	return w.Compact()
}
