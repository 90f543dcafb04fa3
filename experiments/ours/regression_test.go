package ours

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/model"
)

func TestRANDVisitsAgreesWithStatsmodels(t *testing.T) {
	data, err := randVisits()
	if err != nil {
		t.Fatal(err)
	}
	m, err := data.modelWith(model.Options{PriorScale: 1e8})
	if err != nil {
		t.Fatal(err)
	}
	fit, err := model.Fit(t.Context(), m, model.AllRows(len(data.y)))
	if err != nil {
		t.Fatal(err)
	}
	// Intercept, logc, xage, linc, disea, physlm, female, idp, and good, fair and poor health.
	want := []float64{
		0.9027363479751033, -0.1458340266419703, 0.03219902444397893, 0.16475579789280909, 0.19352499097524026, 0.0878549817735137,
		0.1872663051089087, -0.11082537184847345, -0.023382306953928327, 0.0995083031013912, 0.33399243104871856,
	}
	if got := fit.Mode(); !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("the coefficients are %v, want %v", got, want)
	}
}
