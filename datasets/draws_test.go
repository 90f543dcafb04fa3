package datasets_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets"
)

func TestReadDraws(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"a.csv":      "log_lik.1,log_lik.2\n1,2\n",
		"b.csv":      "log_lik.2,log_lik.1\n4,3\n6,5\n",
		"narrow.csv": "log_lik.1\n1\n",
		"draws.npy":  array("|u1", "(3, 2)", "\x01\x02\x03\x04\x05\x06"),
		"chains.NPY": array("|u1", "(3, 1, 2)", "\x01\x02\x03\x04\x05\x06"),
		"flat.npy":   array("|u1", "(2,)", "\x01\x02"),
		"inf.npy":    array("<f4", "(1, 2)", "\x00\x00\x00\x00\x00\x00\x80\xff"),
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, paths := range []string{"a.csv b.csv", "draws.npy", "chains.NPY"} {
		got, _, err := datasets.ReadDraws(strings.Fields(paths), datasets.DrawsOptions{})
		if err != nil || !mat.Equal(got, mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6})) {
			t.Errorf("%s: got %v and error %v", paths, got, err)
		}
	}
	for paths, want := range map[string]string{
		"":                 "no file",
		"none.csv":         "none.csv",
		"a.csv ./a.csv":    "given twice",
		"a.csv narrow.csv": "narrow.csv has 1 columns of log_lik, but a.csv has 2",
		"a.csv draws.npy":  "must come alone",
		"flat.npy":         "not 2 or 3",
		"inf.npy":          "row 2 at draw 1 is -Inf",
	} {
		if _, _, err := datasets.ReadDraws(strings.Fields(paths), datasets.DrawsOptions{Variable: "log_lik"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", paths, err, want)
		}
	}
}

func array(kind, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s}\n", kind, shape)
	return fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s%s", len(header), header, data)
}

func TestWarmUpAndSkippedDraws(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("out", 0o700); err != nil {
		t.Fatal(err)
	}
	generated := func(fit, rows string) string {
		return "# method = generate_quantities\n#   generate_quantities\n#     fitted_params = " + fit + "\nlog_lik.1\n" + strings.ReplaceAll(rows, " ", "\n") + "\n"
	}
	for name, content := range map[string]string{
		"out/my fit.csv": "# method = sample (Default)\n# num_warmup = 3\n# save_warmup = 1\n# thin = 2\nlp__,mu\n0,0\n0,0\n# Adaptation terminated\n0,0\n0,0\n0,0\n",
		"out/cold.csv":   "# save_warmup = 0 (Default)\nlp__,mu\n0,0\n0,0\n",
		"out/beside.csv": generated("my fit.csv", "-inf 2 3 4 5"),
		"out/above.csv":  generated("out/my fit.csv", "1 2 3 4 5"),
		"out/moved.csv":  generated("gone/my fit.csv", "1 2 3 4 5"),
		"out/cut.csv":    generated("my fit.csv", "3 4 5"),
		"out/old.csv":    "# stan_version_major = 2\n# stan_version_minor = 26\n" + generated("my fit.csv", "1 2 3"),
		"out/none.csv":   generated("cold.csv", "1 2"),
		"out/other.csv":  generated("my fit.csv", "1 2"),
		"out/lost.csv":   generated("gone.csv", "1 2 3"),
		"chains.npy":     array("|u1", "(2, 3, 1)", "\x01\x02\x03\x04\x05\x06"),
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		paths string
		skip  int
		want  []float64 // nil for an error
		says  string
	}{
		{"out/beside.csv", 0, []float64{3, 4, 5}, "dropped 2"},
		{"out/above.csv out/moved.csv", 0, []float64{3, 4, 5, 3, 4, 5}, "dropped 4"},
		{"out/beside.csv", 3, []float64{4, 5}, "dropped 2"},
		{"out/cut.csv", 0, []float64{3, 4, 5}, ""},
		{"out/old.csv", 0, []float64{3}, "dropped 2"},
		{"out/none.csv", 0, []float64{1, 2}, ""},
		{"out/other.csv", 0, []float64{1, 2}, "it has 2 draws"},
		{"out/lost.csv", 0, []float64{1, 2, 3}, "[LogLikSkip]"},
		{"out/lost.csv out/none.csv", 1, []float64{2, 3, 2}, ""},
		{"chains.npy", 1, []float64{2, 3, 5, 6}, ""},
		{"chains.npy", 3, nil, "[LogLikSkip] is 3"},
		{"out/lost.csv", 3, nil, "[LogLikSkip] is 3"},
		{"out/lost.csv", -1, nil, "negative"},
	} {
		draws, notes, err := datasets.ReadDraws(strings.Fields(c.paths), datasets.DrawsOptions{Skip: c.skip})
		var got []float64
		said := fmt.Sprint(err)
		if err == nil {
			got, said = mat.Col(nil, 0, draws), strings.Join(notes, "\n")
		}
		if !slices.Equal(got, c.want) || !strings.Contains(said, c.says) || (c.says == "") != (said == "") {
			t.Errorf("%s less %d: got %v and %q, want %v and %q", c.paths, c.skip, got, said, c.want, c.says)
		}
	}
}
