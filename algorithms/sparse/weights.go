// Package sparse holds the sparse vector in which every method gives its answer.
package sparse

import (
	"cmp"

	"github.com/pith/pith/internal/indices"
)

// Weights is a sparse vector: point Points[i] has weight Values[i], and every
// other point has none. Points ascend.
type Weights struct {
	Points []int
	Values []float64
}

// FromDense returns the non-zero entries of v.
func FromDense(v []float64) Weights {
	var w Weights
	for i, value := range v {
		w.appendNonZero(i, value)
	}
	return w
}

// FromPairs returns the non-zero weights among those of distinct points in any order.
func FromPairs(points []int, values []float64) Weights {
	order := indices.Ordered(len(points), func(a, b int) int { return cmp.Compare(points[a], points[b]) })
	var w Weights
	for _, i := range order {
		w.appendNonZero(points[i], values[i])
	}
	return w
}

// Dense returns the weights of all n points.
func (w Weights) Dense(n int) []float64 {
	v := make([]float64, n)
	for i, point := range w.Points {
		v[point] = w.Values[i]
	}
	return v
}

// Compact returns a copy of w without its zero weights.
func (w Weights) Compact() Weights {
	var kept Weights
	for i, point := range w.Points {
		kept.appendNonZero(point, w.Values[i])
	}
	return kept
}

// AddScaled returns w + alpha·other, without zero weights.
func (w Weights) AddScaled(alpha float64, other Weights) Weights {
	var sum Weights
	i := 0
	for j, point := range other.Points {
		for ; i < len(w.Points) && w.Points[i] < point; i++ {
			sum.appendNonZero(w.Points[i], w.Values[i])
		}
		value := float64(alpha * other.Values[j])
		if i < len(w.Points) && w.Points[i] == point {
			value += w.Values[i]
			i++
		}
		sum.appendNonZero(point, value)
	}
	for ; i < len(w.Points); i++ {
		sum.appendNonZero(w.Points[i], w.Values[i])
	}
	return sum
}

func (w *Weights) appendNonZero(point int, value float64) {
	if value != 0 {
		w.Points = append(w.Points, point)
		w.Values = append(w.Values, value)
	}
}
