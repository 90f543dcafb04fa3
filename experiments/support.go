package experiments

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/exp/constraints"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/algorithms/sparse"
	"github.com/pith/pith/harness"
	"github.com/pith/pith/internal/portable"
)

// Who makes a claim.
const (
	byCoresetPaper = "coreset paper"
	bySparsePaper  = "sparse paper"
	byControl      = "control"
)

// theorem is the target of a theorem, which claims decide on generated problems.
func theorem(paper, number string, claims ...string) harness.Target {
	return harness.Target{Paper: paper, Number: number, Theorem: true, Data: "generated", Claims: claims}
}

// briefed gives claims their briefs, by name.
func briefed(claims []harness.Claim, briefs map[string]string) []harness.Claim {
	for i, claim := range claims {
		claims[i].Brief = briefs[claim.Name]
	}
	return claims
}

// positive refuses a parameter that is empty or not above zero.
func positive[T constraints.Integer | constraints.Float](key string, values ...T) error {
	if len(values) == 0 {
		return fmt.Errorf("%s is empty", key)
	}
	for _, value := range values {
		if number := float64(value); !(number > 0) || math.IsInf(number, 0) {
			return fmt.Errorf("%s has %v, but must be positive and finite", key, value)
		}
	}
	return nil
}

// between refuses a parameter outside its limits.
func between[T constraints.Integer | constraints.Float](key string, value, least, most T) error {
	if value < least || value > most || math.IsNaN(float64(value)) {
		return fmt.Errorf("%s is %v, but must be from %v to %v", key, value, least, most)
	}
	return nil
}

// isShare refuses a parameter that is not above 0 and at most 1.
func isShare(key string, value float64) error {
	return cmp.Or(positive(key, value), atMost(key, value, 1))
}

// ascending refuses a list that is not positive and strictly rising.
func ascending[T constraints.Integer | constraints.Float](key string, values []T) error {
	for i := 1; i < len(values); i++ {
		if values[i] <= values[i-1] {
			return fmt.Errorf("%s must rise, but has %v after %v", key, values[i], values[i-1])
		}
	}
	return positive(key, values...)
}

// atMost refuses a parameter above its limit.
func atMost[T constraints.Integer | constraints.Float](key string, value, limit T) error {
	if value > limit {
		return fmt.Errorf("%s is %v, but can be at most %v", key, value, limit)
	}
	return nil
}

const (
	// maxNumbers is the most that one array of a trial may hold: 4 GiB of float64.
	maxNumbers = 1 << 29
	// maxLength bounds each side of a matrix, since a solver keeps some ten vectors as long.
	maxLength = maxNumbers / 8
	// maxCount bounds what costs only time: no run gets so far, and sums of it cannot overflow.
	maxCount = 1_000_000_000_000
)

// counts refuses a parameter that is not from 1 to maxCount.
func counts(key string, value int) error {
	return cmp.Or(positive(key, value), atMost(key, int64(value), maxCount))
}

// fitsMemory refuses two parameters that are too large as the sides of a matrix.
func fitsMemory(rowsKey string, rows int, columnsKey string, columns int) error {
	return cmp.Or(
		atMost(rowsKey, rows, maxLength), atMost(columnsKey, columns, maxLength),
		atMost(rowsKey+" × "+columnsKey, int64(rows)*int64(columns), maxNumbers),
	)
}

func normalMatrix(rng *rand.Rand, rows, cols int) *mat.Dense {
	data := make([]float64, rows*cols)
	for i := range data {
		data[i] = portable.Normal(rng)
	}
	return mat.NewDense(rows, cols, data)
}

// combine returns Xᵀw.
func combine(x *mat.Dense, w sparse.Weights) []float64 {
	_, cols := x.Dims()
	fit := make([]float64, cols)
	for i, point := range w.Points {
		portable.AddScaled(fit, w.Values[i], x.RawRowView(point))
	}
	return fit
}

func rowSum(x *mat.Dense) []float64 {
	rows, _ := x.Dims()
	return combine(x, sparse.FromDense(slices.Repeat([]float64{1}, rows)))
}

// misfit returns ‖Xᵀw − y‖, so that no solver grades itself.
func misfit(x *mat.Dense, w sparse.Weights, y []float64) float64 {
	return portable.Distance(combine(x, w), y)
}

// history returns the weights that a method holds at the start and after each iteration.
func history(ctx context.Context, solve solver.Func, p solver.Problem, s solver.Settings) ([]sparse.Weights, error) {
	var all []sparse.Weights
	_, err := solve(ctx, p, remember(&all, s))
	for _, w := range all {
		err = cmp.Or(err, p.Constraint.Check(w))
	}
	return all, cmp.Or(err, ctx.Err())
}

// remember returns settings that append every iteration's weights to all.
func remember(all *[]sparse.Weights, s solver.Settings) solver.Settings {
	s.Observe = func(_ solver.Progress, w sparse.Weights) { *all = append(*all, w) }
	return s
}

func scoreEach(all []sparse.Weights, score func(sparse.Weights) float64) []float64 {
	scores := make([]float64, len(all))
	for i, w := range all {
		scores[i] = score(w)
	}
	return scores
}
