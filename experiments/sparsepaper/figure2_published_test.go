package sparsepaper

import (
	"bytes"
	"encoding/csv"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/interp"
)

var sparseResults = flag.String("sparse-results", "../../results", "compare the results in this folder with the published figure 2")

// The limits are 5 to 7% of the height of each published plot.
func TestSparseDistanceFromPublished(t *testing.T) {
	for _, c := range []struct {
		experiment, figure string
		limit              float64
	}{{"sparse-l2", "2a", 0.001}, {"sparse-kl", "2b", 0.15}} {
		for _, method := range []string{"iht", "iht-after-greedy"} {
			var xs, ys []float64
			for _, point := range published(c.figure, method) {
				xs, ys = append(xs, point.X), append(ys, point.Y)
			}
			var theirs interp.PiecewiseLinear
			if err := theirs.Fit(xs, ys); err != nil {
				t.Fatal(err)
			}
			ours := meanGaps(t, c.experiment, method)
			delete(ours, 0) // The published curves begin after the start.
			squares := 0.0
			for x, mean := range ours {
				difference := mean - theirs.Predict(x)
				squares += difference * difference
			}
			rms := math.Sqrt(squares / float64(len(ours)))
			t.Logf("%s, %s: RMS distance %.2g", c.experiment, method, rms)
			if !(rms <= c.limit) {
				t.Errorf("%s, %s: the distance is above %g", c.experiment, method, c.limit)
			}
		}
	}
}

// meanGaps reads a method's stored mean gap at each iteration.
func meanGaps(t *testing.T, experiment, method string) map[float64]float64 {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(*sparseResults, experiment, "summary.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	means := map[float64]float64{}
	for _, row := range rows[1:] {
		field := func(name string) string { return row[slices.Index(rows[0], name)] }
		if field("case") != "paper" || field("method") != method || field("metric") != sparseGap {
			continue
		}
		x, errX := strconv.ParseFloat(field("x"), 64)
		mean, errMean := strconv.ParseFloat(field("mean"), 64)
		if errX != nil || errMean != nil {
			t.Fatalf("bad row %q", row)
		}
		means[x] = mean
	}
	return means
}
