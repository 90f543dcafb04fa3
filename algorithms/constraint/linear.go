package constraint

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/linalg"
)

// Linear allows at most k points whose rows of features are linearly
// independent. A row with less than 10⁻⁹ of its length outside the span of
// others depends on them.
func Linear(features *mat.Dense, k int) (*Constraint, error) {
	if features == nil || features.IsEmpty() {
		return nil, errors.New("the features have no rows")
	}
	rows := mat.DenseCopyOf(features)
	n, cols := rows.Dims()
	for i := range n {
		row := rows.RawRowView(i)
		largest := floats.Norm(row, math.Inf(1))
		for j, value := range row {
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, fmt.Errorf("the features have %g in row %d, column %d (counting from 1)", value, i+1, j+1)
			}
			if value != 0 {
				row[j] /= largest
			}
		}
	}
	return newMatroid(&Constraint{kind: "linear", n: n}, k, func() adder {
		basis := linalg.NewQR(cols, 1e-9)
		return func(point int) bool { return basis.Add(rows.RawRowView(point)) }
	})
}
