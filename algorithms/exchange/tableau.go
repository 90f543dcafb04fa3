package exchange

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

const (
	// batch is how many rank-one updates of the table wait to be applied as one product.
	batch = 24
	// An updated d below this share of its earlier values has lost too many digits.
	cancellation = 1e-10
)

// tableau is least squares on the free points, swept through a pool. Each free
// point has a slot. With G the Gram matrix, S the free points and H = G_SS⁻¹:
//
//	T = G_·S H        how the free weights give way to each candidate
//	E = G − T G_S·    the candidates' inner products outside the span of S
//
// Freeing or fixing a point changes T, H and E by rank one: it is the sweep
// operator (Goodnight, 1979).
type tableau struct {
	space space
	pool  pool
	loss  float64
	// By slot: the least-squares weight, the diagonal of H, and the pool index or none.
	weight, inverseDiagonal []float64
	occupant                []int

	// table is T above H, less the waiting updates: the products of the rows of left and right.
	table       simd.Matrix
	left, right simd.Matrix
	// E is the loaded one plus Σ signs[t]·history[t]·history[t]ᵀ.
	history simd.Matrix
	signs   []float64
	// forecasts says whether the pool is so large that columns are computed ahead.
	forecasts bool
	forecast  forecast

	packed         simd.Packed
	leftTransposed simd.Matrix
	factors        []float64
}

func (t *tableau) size() int { return len(t.pool.correlation) }

// build sets T and H from the pool's coordinates A, and forgets all updates. W turns
// coordinates into weights by slot, so T = A·W and H = Wᵀ·W: one product, with Wᵀ below A.
func (t *tableau) build(ctx context.Context, w simd.Matrix, usedSlots int) {
	size, slots := t.size(), len(t.occupant)
	transposed := t.pool.coordinates.Slice(size, size+slots)
	clear(transposed.Data)
	for i := range w.Rows {
		for slot, value := range w.Row(i)[:usedSlots] {
			transposed.Data[slot*transposed.Stride+i] = value
		}
	}
	reshape(&t.table, size+slots, slots)
	t.packed.Pack(w)
	product(ctx, t.table, t.pool.coordinates, &t.packed)
	for j, pivot := range t.pool.pivot {
		t.pool.noise[j] = max(t.pool.noise[j], cancellation*pivot)
	}
	t.inverseDiagonal = resized(t.inverseDiagonal, slots)
	for slot := range slots {
		t.inverseDiagonal[slot] = t.table.Row(size + slot)[slot]
	}
	reshape(&t.left, batch, size+slots)
	reshape(&t.right, batch, slots)
	reshape(&t.history, 0, size)
	t.left.Rows, t.right.Rows, t.signs = 0, 0, t.signs[:0]
	t.forecasts = size*t.space.shape().columnCost > cachedEntries
	if t.forecasts {
		t.forecast.reset(size)
	}
}

// row sets dst to row j of T.
func (t *tableau) row(dst []float64, j int) {
	copy(dst, t.table.Row(j))
	t.right.AddAll(dst, t.gather(t.left, j))
}

// inverseRow sets dst to a slot's row of H.
func (t *tableau) inverseRow(dst []float64, slot int) { t.row(dst, t.size()+slot) }

// gather returns a column of m, which is valid until the next call.
func (t *tableau) gather(m simd.Matrix, col int) []float64 {
	t.factors = resized(t.factors, m.Rows)
	for i := range t.factors {
		t.factors[i] = m.Data[i*m.Stride+col]
	}
	return t.factors
}

// column sets dst to column j of E.
func (t *tableau) column(dst []float64, j int) {
	done := 0
	if t.forecasts {
		done = t.forecastColumn(dst, j)
	} else {
		t.space.column(dst, j)
	}
	later := t.history.Slice(done, t.history.Rows)
	factors := t.gather(later, j)
	floats.Mul(factors, t.signs[done:])
	later.AddAll(dst, factors)
}

// nextUpdate returns room for a rank-one update, after applying a full batch.
func (t *tableau) nextUpdate() (left, right []float64) {
	if t.left.Rows == batch {
		t.packed.Pack(t.right)
		reshape(&t.leftTransposed, t.table.Rows, batch)
		simd.Parallel(t.table.Rows, t.packed.BlockRows(), func(low, high int) {
			for u := range batch {
				for j, value := range t.left.Row(u)[low:high] {
					t.leftTransposed.Data[(low+j)*t.leftTransposed.Stride+u] = value
				}
			}
			t.packed.Multiply(t.table.Slice(low, high), t.leftTransposed.Slice(low, high), true)
		})
		t.left.Rows, t.right.Rows = 0, 0
	}
	return t.left.Slice(0, batch).Row(t.left.Rows), t.right.Slice(0, batch).Row(t.right.Rows)
}

// commit completes an update in which E gains sign·e·eᵀ, for the e at the head of left.
func (t *tableau) commit(left []float64, sign float64) {
	t.left.Rows++
	t.right.Rows++
	reshape(&t.history, t.history.Rows+1, t.history.Cols)
	copy(t.history.Row(t.history.Rows-1), left)
	t.signs = append(t.signs, sign)
	pivot, noise := t.pool.pivot, t.pool.noise[:len(t.pool.pivot)]
	for j, e := range left[:len(pivot)] {
		pivot[j] += float64(sign * e * e)
		if least := cancellation * pivot[j]; least > noise[j] {
			noise[j] = least
		}
	}
}

// free gives candidate j an empty slot and its least-squares weight, starting from the given one.
func (t *tableau) free(j, slot int, weight float64) {
	left, right := t.nextUpdate()
	e, d := left[:t.size()], t.pool.pivot[j]
	t.column(e, j)
	t.row(right, j)
	e[j], right[slot] = d, -1
	step := t.pool.correlation[j] / d
	t.loss -= float64(step * t.pool.correlation[j])
	t.weight[slot], t.occupant[slot] = weight, j
	simd.Axpy(t.weight, -step, right)
	simd.Axpy(t.pool.correlation, -step, e)
	for s, value := range right {
		t.inverseDiagonal[s] += value * value / d
		left[t.size()+s] = -value
	}
	floats.Scale(-1/d, right)
	t.commit(left, -1/d)
}

// fix empties a slot, and holds its point at the given weight.
func (t *tableau) fix(slot int, weight float64) {
	left, right := t.nextUpdate()
	t.inverseRow(right, slot)
	for j := range left {
		at := j*t.table.Stride + slot
		left[j], t.table.Data[at] = t.table.Data[at], 0
	}
	t.left.AddAll(left, t.gather(t.right, slot))
	h, excess := right[slot], t.weight[slot]-weight
	t.loss += excess * excess / h
	simd.Axpy(t.weight, -excess/h, right)
	simd.Axpy(t.pool.correlation, excess/h, left)
	for s, value := range right {
		t.inverseDiagonal[s] -= value * value / h
	}
	floats.Scale(-1/h, right)
	t.commit(left, 1/h)
	// The slot's entries cancel to rounding error, which its next occupant must not inherit.
	clear(t.table.Row(t.size() + slot))
	for u := range t.left.Rows {
		t.left.Row(u)[t.size()+slot], t.right.Row(u)[slot] = 0, 0
	}
	t.weight[slot], t.inverseDiagonal[slot], t.occupant[slot] = 0, 0, none
}

// shift changes the weight of candidate j, which is not free, given its column of E and its row of T.
func (t *tableau) shift(j int, change float64, column, row []float64) {
	t.loss -= gain(change, t.pool.correlation[j], t.pool.pivot[j])
	simd.Axpy(t.weight, -change, row)
	simd.Axpy(t.pool.correlation, -change, column)
}
