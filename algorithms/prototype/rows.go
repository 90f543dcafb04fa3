package prototype

import (
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

const (
	// tileRows is the side of the squares in which pairs of rows are visited.
	tileRows = 512
	// largestValue keeps squared distances finite.
	largestValue = 1e140
)

// checkRows returns the number of rows of x, if distances among them are defined.
func checkRows(name string, x *mat.Dense) (int, error) {
	if x == nil || x.IsEmpty() {
		return 0, fmt.Errorf("there are no rows in %s", name)
	}
	n, _ := x.Dims()
	for i := range n {
		if err := checkRow(name, i, x.RawRowView(i)); err != nil {
			return 0, err
		}
	}
	return n, nil
}

func checkRow(name string, i int, row []float64) error {
	for j, value := range row {
		if !(math.Abs(value) <= largestValue) {
			return fmt.Errorf("entry (%d, %d) of %s is %g, but must be a number within ±%g", i, j, name, value, largestValue)
		}
	}
	return nil
}

func checkLabels(labels []int, n int) error {
	if len(labels) != n {
		return fmt.Errorf("there are %d labels for %d rows", len(labels), n)
	}
	return nil
}

// byClass lists the rows of each class, in order of first appearance.
func byClass(labels []int) [][]int {
	var classes [][]int
	numbers := map[int]int{}
	for i, label := range labels {
		c := numberOf(numbers, label)
		if c == len(classes) {
			classes = append(classes, nil)
		}
		classes[c] = append(classes[c], i)
	}
	return classes
}

// tiles yields the bounds of consecutive tiles of 0 … n−1.
func tiles(n int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for low := 0; low < n; low += tileRows {
			if !yield(low, min(n, low+tileRows)) {
				return
			}
		}
	}
}

func gather(x *mat.Dense, rows []int) *mat.Dense {
	chosen := mat.NewDense(len(rows), x.RawMatrix().Cols, nil)
	for i, row := range rows {
		chosen.SetRow(i, x.RawRowView(row))
	}
	return chosen
}

// shifted subtracts origin from every row of x, in place. Distances come from
// ‖a‖² + ‖b‖² − 2a·b, which cancels far from the origin; moving the origin to
// one of the rows mends that and, unlike the mean, keeps whole numbers exact.
func shifted(x *mat.Dense, origin []float64) *mat.Dense {
	for i := range x.RawMatrix().Rows {
		floats.Sub(x.RawRowView(i), origin)
	}
	return x
}

func rowRange(x *mat.Dense, low, high int) *mat.Dense {
	return x.Slice(low, high, 0, x.RawMatrix().Cols).(*mat.Dense)
}

// reshape gives a scratch matrix a new shape, and reuses its memory.
func reshape(m *mat.Dense, rows, columns int) {
	if r, c := m.Dims(); r != rows || c != columns {
		m.Reset()
		m.ReuseAs(rows, columns)
	}
}

// squaredDistances sets dst[i][j] to ‖a_i − b_j‖².
func squaredDistances(dst, a, b *mat.Dense) {
	aNorms, bNorms := squaredNorms(a), squaredNorms(b)
	reshape(dst, len(aNorms), len(bNorms))
	simd.MulTrans(dst, a, b)
	for i, aNorm := range aNorms {
		row := dst.RawRowView(i)
		for j, bNorm := range bNorms {
			row[j] = aNorm + bNorm - 2*row[j]
		}
	}
}

func squaredNorms(x *mat.Dense) []float64 {
	norms := make([]float64, x.RawMatrix().Rows)
	for i := range norms {
		norms[i] = simd.Dot(x.RawRowView(i), x.RawRowView(i))
	}
	return norms
}
