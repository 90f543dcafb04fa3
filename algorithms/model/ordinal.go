package model

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/internal/simd"
)

// maxOrderedClasses is far more than a rating has.
const maxOrderedClasses = 100

var ordinalFamily = Family{
	Name: "ordinal", Response: Ordered, Link: Logit, build: newOrdinal,
	Code: Code{Stan: "ordered_logistic_lpmf(y[n] | eta[n], cut)", PyMC: "pm.OrderedLogistic.dist(eta=eta, cutpoints=cut)", Brms: "cumulative()"},
}

func newOrdinal(d Data, o Options) (Model, error) {
	if d.Classes < 3 || d.Classes > maxOrderedClasses {
		return nil, fmt.Errorf("an ordinal model needs 3 to %d levels, but the response has %d", maxOrderedClasses, d.Classes)
	}
	r := newRegression(ordinal(d.Classes), d, o)
	for below := 1; below < d.Classes; below++ { // At the start, all classes are as likely.
		r.extras = append(r.extras, math.Log(float64(below)/float64(d.Classes-below)))
	}
	r.extrasEach, r.firstExtra = 2, func(y float64) int { return min(max(int(y)-1, 0), d.Classes-3) }
	return r, nil
}

// ordinal is the number of classes in the cumulative logit model, P(y ≤ c) = σ(cut[c] − η).
// A row's predictors are η and two neighbouring cut points. Between the cuts a < b,
// its log-likelihood is log σ(η − a) + log σ(b − η) + log(1 − e^(a − b)). The first
// and the last class have one cut each, and one of those terms.
type ordinal int

func (f ordinal) atDraws(cuts [][]float64, draws int) rowLikelihood {
	// A normal draw may swap the cuts around a rare class. Taking their distance keeps it finite.
	gaps, below, above := simd.NewMatrix(int(f), draws), make([]float64, draws), make([]float64, draws)
	for class := 1; class < len(cuts); class++ {
		for s, upper := range cuts[class] {
			gaps.Row(class)[s] = math.Log(-math.Expm1(-math.Abs(upper - cuts[class-1][s])))
		}
	}
	return func(eta [][]float64, y, _ float64) {
		class := int(y)
		clear(above)
		clear(below)
		if class > 0 {
			simd.LogSigmoid(floats.SubTo(above, eta[0], cuts[class-1]))
		}
		if class < len(cuts) {
			simd.LogSigmoid(floats.SubTo(below, cuts[class], eta[0]))
		}
		floats.Add(floats.AddTo(eta[0], above, below), gaps.Row(class))
	}
}

func (f ordinal) expand(s *strip) {
	for i, y := range s.y {
		s.value[i] = 0
		for a := range s.slope {
			s.slope[a][i] = 0
			for _, curvature := range s.curvature[a] {
				curvature[i] = 0
			}
		}
		switch int(y) {
		case 0:
			addCut(s, i, 1, 1)
		case int(f) - 1:
			addCut(s, i, 2, -1)
		default:
			addCut(s, i, 1, -1)
			addCut(s, i, 2, 1)
			addGap(s, i)
		}
	}
}

// addCut adds the term log σ(side·(cut − η)), where the cut is the given predictor.
func addCut(s *strip, i, cut int, side float64) {
	t := side * (s.eta[cut][i] - s.eta[0][i])
	slope, curvature := side*sigmoid(-t), sigmoid(t)*sigmoid(-t)
	s.value[i] += logSigmoid(t)
	s.slope[0][i] -= slope
	s.slope[cut][i] += slope
	s.curvature[0][0][i] += curvature
	s.curvature[cut][0][i] -= curvature
	s.curvature[cut][cut][i] += curvature
}

// addGap adds the term log(1 − e^(a − b)), which is NaN for cuts out of order.
func addGap(s *strip, i int) {
	gap := s.eta[2][i] - s.eta[1][i]
	slope := 1 / math.Expm1(gap)
	curvature := slope * (1 + slope)
	s.value[i] += math.Log(-math.Expm1(-gap))
	s.slope[1][i] -= slope
	s.slope[2][i] += slope
	s.curvature[1][1][i] += curvature
	s.curvature[2][1][i] -= curvature
	s.curvature[2][2][i] += curvature
}
