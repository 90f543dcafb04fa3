package model

import (
	"errors"
	"fmt"
	"math"
)

// maxNominalClasses keeps the search affordable: the product of two rows' features costs its square.
const maxNominalClasses = 20

var multinomialFamily = Family{
	Name: "multinomial", Response: Nominal, Link: Logit, build: newMultinomial,
	Code: Code{
		Stan: "categorical_logit_lpmf(y[n] | append_row(0, eta[n]'))",
		PyMC: "pm.Categorical.dist(logit_p=pm.math.concatenate([np.zeros((len(y), 1)), eta], axis=1))", Brms: "categorical()",
	},
}

func newMultinomial(d Data, o Options) (Model, error) {
	r := newRegression(multinomial{}, d, o)
	r.sets = d.Classes - 1
	switch {
	case d.Classes < 2 || d.Classes > maxNominalClasses:
		return nil, fmt.Errorf("a multinomial model needs 2 to %d levels, but the response has %d", maxNominalClasses, d.Classes)
	case r.coefficients() > maxCoefficients:
		return nil, fmt.Errorf("%d coefficients, over all levels, are too many: the limit is %d", r.coefficients(), maxCoefficients)
	case d.Offset != nil:
		return nil, errors.New("a multinomial model has no one predictor to which an offset could be added")
	}
	return r, nil
}

// multinomial has a predictor for each class but the first, whose own is 0. The
// log-likelihood is η[y] − log Σ e^η.
type multinomial struct{}

// logLikelihood takes entry i of each predictor, and also returns log Σ e^η.
func (multinomial) logLikelihood(eta [][]float64, i int, y float64) (value, logSum float64) {
	largest := 0.0
	for _, predictor := range eta {
		largest = max(largest, predictor[i])
	}
	sum := math.Exp(-largest)
	for _, predictor := range eta {
		sum += math.Exp(predictor[i] - largest)
	}
	logSum = largest + math.Log(sum)
	if y == 0 {
		return -logSum, logSum
	}
	return eta[int(y)-1][i] - logSum, logSum
}

func (f multinomial) atDraws([][]float64, int) rowLikelihood {
	return func(eta [][]float64, y, _ float64) {
		for s := range eta[0] {
			eta[0][s], _ = f.logLikelihood(eta, s, y)
		}
	}
}

func (f multinomial) expand(s *strip) {
	chances := make([]float64, len(s.eta))
	for i, y := range s.y {
		value, logSum := f.logLikelihood(s.eta, i, y)
		s.value[i] = value
		for a := range chances {
			chances[a] = math.Exp(s.eta[a][i] - logSum)
			s.slope[a][i] = -chances[a]
			for b := range a {
				s.curvature[a][b][i] = -chances[a] * chances[b]
			}
			s.curvature[a][a][i] = chances[a] * (1 - chances[a])
		}
		if y > 0 {
			s.slope[int(y)-1][i]++
		}
	}
}
