package design

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

const (
	// A feature is redundant if earlier ones leave less than this share of its squares.
	unexplained = 1e-10
	// A source must supply at least this share of a redundant feature's length.
	involved = 1e-4
)

// Redundancy says that a feature is a linear combination of earlier ones.
type Redundancy struct {
	Feature int
	Sources []int
}

// Redundancies lists the features that add nothing to those before them.
func (m *Matrix) Redundancies(ctx context.Context) ([]Redundancy, error) {
	gram, err := m.gram(ctx)
	if err != nil {
		return nil, err
	}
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
		if pivot[j] > unexplained*squares[j] {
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
	return found, nil
}

// gram returns XᵀX.
func (m *Matrix) gram(ctx context.Context) (kernel.Matrix[float64], error) {
	const block = 512
	sum := kernel.Reduce(m.rows, block, m.width*m.width, func(sum []float64, low, high int) {
		var product kernel.Gram
		x, rows := mat.NewDense(block, m.width, nil), make([]int, block)
		for ; low < high && ctx.Err() == nil; low += block {
			rows = rows[:min(block, high-low)]
			for i := range rows {
				rows[i] = low + i
			}
			some := x.Slice(0, len(rows), 0, m.width).(*mat.Dense)
			m.Rows(some, rows)
			product.Add(sum, kernel.View(some), nil)
		}
	})
	return kernel.Matrix[float64]{Rows: m.width, Cols: m.width, Stride: m.width, Data: sum}, ctx.Err()
}
