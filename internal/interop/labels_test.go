//go:build interop

package interop

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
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
	labels := []string{`a"b;$(c)`, "two\nlines", "*/ /*", `back\`, "coding: utf-16", "#include none.stan", "`é\u2028\U0001F600'''", "=1+1"}
	slices.Sort(labels)
	response := "coding: utf-16 */ \"y"
	records := [][]string{{response, "label", "w", "health"}}
	var want fit
	// The responses have a mean square of 1, so that scaling leaves them as they are.
	for j, label := range labels {
		y, weight := float64(j%2*2-1), float64(j+1)
		records = append(records, []string{strconv.Itoa(int(y)), label, strconv.Itoa(j + 1), "one"})
		precision := weight/9 + 1.0/4
		// A table's reader takes a line break in a label for a blank.
		want.Names = append(want.Names, "label="+strings.NewReplacer("\n", " ", "\u2028", " ").Replace(label))
		want.Mode, want.SD = append(want.Mode, weight*y/9/precision), append(want.SD, 1/math.Sqrt(precision))
	}
	var text strings.Builder
	must(t, csv.NewWriter(&text).WriteAll(records))
	table := filepath.Join(t.TempDir(), "t.csv")
	must(t, os.WriteFile(table, []byte(text.String()), 0o644))
	for _, language := range languages {
		t.Run(language.name, func(t *testing.T) {
			o := coreset(t, table, "--size 8 --model linear --noise-scale 3 --prior-scale 2 --weights w --header yes --emit "+language.name, "--formula", "`"+response+"` ~ 0 + label")
			got := language.fit(t, o.stem)
			wantFit(t, got, want, exactly)
			if language.name != "stan" && !slices.Equal(got.Names, want.Names) {
				t.Errorf("the names are %q, want %q", got.Names, want.Names)
			}
		})
	}
}
