package loglik

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/model"
)

// products gives row i the log-likelihood i·θ.
type products struct{ model.Model }

func (products) LogLikelihoods(dst *mat.Dense, rows []int, draws *mat.Dense) {
	dst.Apply(func(i, s int, _ float64) float64 { return float64(rows[i]) * draws.At(s, 0) }, dst)
}

func TestSumAddsCentredVectors(t *testing.T) {
	// 45 draws use each stage of mean, and 200 rows end within a batch.
	const rows, count = 200, 45
	draws := mat.NewDense(count, 1, floats.Span(make([]float64, count), 0, count-1))
	w := model.AllRows(rows)
	floats.Scale(2, w.Values)
	got, err := Sum(products{}, w, draws)
	if err != nil {
		t.Fatal(err)
	}
	for s, value := range got {
		if want := float64(rows * (rows - 1) * (s - count/2)); value != want {
			t.Errorf("the sum at draw %d is %v, want %v", s, value, want)
		}
	}
}

func TestVectorsNamesARowThatIsNotFinite(t *testing.T) {
	_, err := Vectors(products{}, []int{0, 2}, mat.NewDense(2, 1, []float64{math.MaxFloat64, 0}))
	if err == nil || !strings.Contains(err.Error(), "row 3") {
		t.Errorf("got %v", err)
	}
}
