package model

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

// Expansion gives each row's log-likelihood to second order, as a sum over a few
// linear predictors. Near θ it is a constant plus, for each predictor,
//
//	slope·(direction·δ) − ½·curvature·(direction·δ)²
//
// for a small step δ. Predictors that interact are first rotated so that they do not.
type Expansion struct {
	// Predictors is how many each row has.
	Predictors int
	// At sets entry i·Predictors + a of the slopes and curvatures, and that row of the
	// directions, to predictor a of row rows[i]. Several goroutines may call it at once.
	At func(directions *mat.Dense, slopes, curvatures []float64, rows []int, theta []float64)
}

// Expand returns the expansion of a built-in model. A caller's own has none,
// even if it wraps one, since it may have changed the likelihood.
func Expand(m Model) (e Expansion, ok bool) {
	switch m := m.(type) {
	case *Regression:
		return Expansion{Predictors: 1, At: m.expand}, true
	case *Gaussian:
		return Expansion{Predictors: 1, At: m.expand}, true
	}
	return Expansion{}, false
}

func (r *Regression) expand(directions *mat.Dense, slopes, curvatures []float64, rows []int, theta []float64) {
	r.data.X.Rows(directions, rows)
	eta, y := make([]float64, len(rows)), make([]float64, len(rows))
	kernel.View(directions).Dots(eta, theta)
	if r.data.Offset != nil {
		r.data.Offset(y, rows)
		floats.Add(eta, y)
	}
	r.data.Y(y, rows)
	r.likelihood.expand(eta, slopes, curvatures, y)
}

// expand takes the gradient as the direction. It leaves out the curvature, which
// is the same for every row, and so is kept by any weights of the right total.
func (g *Gaussian) expand(directions *mat.Dense, slopes, curvatures []float64, rows []int, theta []float64) {
	g.data.X.Rows(directions, rows)
	for i := range rows {
		gradient := directions.RawRowView(i)
		for j, scale := range g.noise {
			gradient[j] = (gradient[j] - theta[j]) / (scale * scale)
		}
		slopes[i], curvatures[i] = 1, 0
	}
}
