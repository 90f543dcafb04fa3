package coreset

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/internal/fault"
)

// drawSpace is the space of any model: a row's features are its log-likelihoods at
// some draws, less their mean, and scaled so that a squared length is a variance.
// Its code is the feature vector itself.
type drawSpace struct {
	count int
	// logLikelihoods sets dst[i][s] to that of row rows[i] at draw s.
	logLikelihoods func(dst *mat.Dense, rows []int)
}

func modelDraws(m model.Model, draws *mat.Dense) drawSpace {
	return drawSpace{draws.RawMatrix().Rows, func(dst *mat.Dense, rows []int) { m.LogLikelihoods(dst, rows, draws) }}
}

func (s drawSpace) shape() (code, features int) { return s.count, s.count }

func (s drawSpace) encode(codes matrix, rows []int) error {
	s.logLikelihoods(mat.NewDense(codes.Rows, codes.Cols, codes.Data[:codes.Rows*codes.Cols]), rows)
	return centre(codes, rows)
}

// centre takes each row's log-likelihoods at some draws, and subtracts their mean and scales them.
func centre(codes matrix, rows []int) error {
	count := float64(codes.Cols)
	scale := 1 / math.Sqrt(max(count-1, 1))
	ones := slices.Repeat([]float64{1}, codes.Cols)
	for i, row := range rows {
		values := codes.Row(i)
		mean := simd.Dot(values, ones) / count
		if math.IsNaN(mean) || math.IsInf(mean, 0) {
			return fault.Failure(fmt.Errorf("the log-likelihood of row %d is not finite at every draw", row+1))
		}
		simd.Axpy(values, -mean, ones)
		floats.Scale(scale, values)
	}
	return nil
}

// measure cannot part the curvature from the slope, and takes ‖φ‖², whose mean is about the leverage.
func (drawSpace) measure(code []float64) (square, leverage float64) {
	square = simd.Dot(code, code)
	return square, square
}

func (drawSpace) add(vector []float64, codes matrix, weights []float64) {
	codes.AddAll(vector, weights)
}

func (drawSpace) products(dst []float64, codes matrix, vector []float64) { codes.Pass(dst, vector) }

func (drawSpace) gram(l *simd.Algebra, dst, codes matrix) {
	l.MulTrans(dst, codes, codes, simd.Symmetric)
}
