package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
	"github.com/pith/pith/internal/indices"
)

const (
	// A feature is redundant if earlier ones leave less than this share of its squares.
	unexplained = 1e-10
	// A source must supply at least this share of a redundant feature's length.
	involved = 1e-4
	// A table longer than this is first tried on a pilot of its rows, where a larger share must be left.
	longRows, plainlyUnexplained = 100_000, 1e-4
)

// Redundancy says that a feature is a linear combination of earlier ones.
type Redundancy struct {
	Feature int
	Sources []int
}

// Redundancies lists the features that add nothing to those before them.
func (m *Matrix) Redundancies(ctx context.Context) ([]Redundancy, error) {
	// Features that are plainly independent on some rows are so on all.
	if m.rows > longRows {
		pilot := indices.Spread(m.rows, longRows/4)
		if found := m.redundancies(m.gram(ctx, len(pilot), func(i int) int { return pilot[i] }), plainlyUnexplained); found == nil {
			return nil, ctx.Err()
		}
	}
	return m.redundancies(m.gram(ctx, m.rows, func(i int) int { return i }), unexplained), ctx.Err()
}

// redundancies uses up XᵀX, and lists the features of whose squares less than a share is unexplained.
func (m *Matrix) redundancies(gram kernel.Matrix, share float64) []Redundancy {
	squares := make([]float64, m.width)
	for j := range squares {
		squares[j] = gram.Row(j)[j]
	}
	// Gauss–Jordan elimination in column order: when column j's turn comes, it holds
	// its regression on the independent columns before it, and at j the residual squares.
	var independent []int
	var found []Redundancy
	for j := range m.width {
		pivot := gram.Row(j)
		if pivot[j] > share*squares[j] {
			for i := range m.width {
				if row := gram.Row(i); i != j {
					floats.AddScaled(row[j:], -row[j]/pivot[j], pivot[j:])
				}
			}
			independent = append(independent, j)
			continue
		}
		r := Redundancy{Feature: j}
		for _, i := range independent {
			coefficient := gram.Row(i)[j] / gram.Row(i)[i]
			if math.Abs(coefficient)*math.Sqrt(squares[i]/squares[j]) > involved {
				r.Sources = append(r.Sources, i)
			}
		}
		found = append(found, r)
	}
	return found
}

// gram returns XᵀX over some rows. It means nothing once the context has ended.
func (m *Matrix) gram(ctx context.Context, count int, row func(i int) int) kernel.Matrix {
	const block = 512
	sum := kernel.Reduce(count, block, m.width*m.width, func(sum []float64, low, high int) {
		var product kernel.Gram
		x, rows := mat.NewDense(block, m.width, nil), make([]int, block)
		for ; low < high && ctx.Err() == nil; low += block {
			rows = rows[:min(block, high-low)]
			for i := range rows {
				rows[i] = row(low + i)
			}
			some := x.Slice(0, len(rows), 0, m.width).(*mat.Dense)
			m.Rows(some, rows)
			product.Add(sum, kernel.View(some), nil)
		}
	})
	return kernel.Matrix{Rows: m.width, Cols: m.width, Stride: m.width, Data: sum}
}
