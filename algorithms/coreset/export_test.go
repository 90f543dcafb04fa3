package coreset

import (
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/model"
)

// Dense returns a family's model of data in memory.
func Dense(name string, x *mat.Dense, y []float64, o model.Options) (model.Model, error) {
	family, err := model.LookupFamily(name)
	if err != nil {
		return nil, err
	}
	return family.New(model.InMemory(x, y), o)
}

// LogLikelihoods returns a model's, with a row for each draw.
func LogLikelihoods(m model.Model, draws *mat.Dense) *mat.Dense {
	n, _ := m.Dims()
	values := mat.NewDense(n, draws.RawMatrix().Rows, nil)
	m.LogLikelihoods(values, model.AllRows(n).Points, draws)
	return mat.DenseCopyOf(values.T())
}
