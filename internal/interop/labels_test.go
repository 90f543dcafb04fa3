//go:build interop

package interop

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/internal/emit"
)

var languages = []struct {
	name string
	fit  func(t *testing.T, stem string) fit
}{
	{"stan", fitStan},
	{"pymc", func(t *testing.T, stem string) fit { return script[fit](t, "run_pymc.py", stem+".py") }},
	{"brms", fitBrms},
	{"r", func(t *testing.T, stem string) fit { return script[fit](t, "run_r.R", stem+".R") }},
}

// Each coefficient has a row to itself, so the posterior is known in closed form.
func TestAwkwardLabelsStayText(t *testing.T) {
	labels := []string{`a"b;$(c)`, "two\nlines\r", "*/ /*", `back\`, "coding: utf-16", "#include none.stan", "`é\u2028\U0001F600'''", "=1+1"}
	p := len(labels)
	m := emit.Model{
		Family: emit.Linear, PriorScale: 2, NoiseScales: []float64{3}, X: mat.NewDense(p, p, nil),
		Response: emit.Coding{Column: labels[4] + labels[1]},
	}
	var want fit
	for j, label := range labels {
		y, weight := float64(j-3), float64(j+1)
		m.X.Set(j, j, 1)
		m.Y, m.Weights = append(m.Y, y), append(m.Weights, weight)
		m.Coefficients = append(m.Coefficients, emit.Coding{Name: label, Column: label, Level: label})
		precision := weight/9 + 1.0/4
		want.Mode, want.SD = append(want.Mode, weight*y/9/precision), append(want.SD, 1/math.Sqrt(precision))
	}
	for _, language := range languages {
		t.Run(language.name, func(t *testing.T) {
			files, err := emit.Files(language.name, m)
			must(t, err)
			stem := filepath.Join(t.TempDir(), "my.model")
			for suffix, content := range files {
				must(t, os.WriteFile(stem+suffix, content, 0o644))
			}
			got := language.fit(t, stem)
			wantFit(t, got, want, exactly)
			if language.name != "stan" && !slices.Equal(got.Names, labels) {
				t.Errorf("the names are %q, want %q", got.Names, labels)
			}
		})
	}
}
