package cmdstan

import (
	"bytes"
	"compress/gzip"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	header = "lp__,log_lik.2,log_lik_new.1,log_lik.1\n"
	body   = "-9,-2,nan,-1\n-8,-4e0,inf,-3\n"
	junk   = "0,-inf,0,nan\n"
	saved  = "# method = sample (Default)\n#   num_warmup = 3\n#   save_warmup = true\n"
)

func zipped(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.String()
}

var readable = map[string]string{
	"plain":            header + body,
	"comments":         "# save_warmup = false (Default)\n" + header + "# Adaptation terminated\n# 1, 2\n" + body + "# \n\n# Elapsed",
	"CRLF and BOM":     "\ufeff" + strings.ReplaceAll("# x\n"+header+body, "\n", "\r\n"),
	"gzip":             zipped(header + body),
	"warm-up":          saved + header + junk + junk + junk + "# Adaptation terminated\n" + body,
	"thinned, no mark": saved + "#   thin = 2\n" + header + junk + junk + body,
	"warm-up cut out":  saved + header + "# Adaptation terminated\n" + body,
	"fixed parameters": saved + "# algorithm = fixed_param\n" + header + body,
	"RStan":            "# warmup=1\n# save_warmup=1\n" + header + junk + body,
	"variational":      "# method = variational\n" + header + junk + body,
	"quoted matrix":    `"S[1,1]","log_lik[2]","S[1,2]","log_lik[1]"` + "\n" + body,
	"bare array":       "S[1,1,1],log_lik[2],S[1, 1, 2],log_lik[1]\n" + body,
	"resaved":          header + `#NUM!,"-2",0,"-1"` + "\n# 1, 2, 3, 4\n-8,-4,0,-3\n",
	"unnamed columns":  ",log_lik.2,,log_lik.1\n" + body,
	"brackets":         `"lp__","log_lik[2]","a","log_lik[1]"` + "\n" + body,
}

var refused = map[string]string{
	"no header line":                                   "# only\n",
	"no draws follow the header":                       header,
	"no draws follow the warm-up":                      saved + header + junk,
	`line 2: log_lik.2 is "-inf"`:                      header + junk,
	`log_lik.1 is "NaN"`:                               header + "0,0,0,NaN\n",
	`log_lik.1 is ""`:                                  header + "0,0,0,\n",
	"line 4: 3 values, but":                            header + body + "1,2,3\n",
	"line 4: the file stops":                           header + body + "1,2,3,-4.1",
	"unexpected EOF":                                   strings.TrimSuffix(zipped(header+body), "\x00"),
	"a second header":                                  header + body + header + body,
	`log_lik.1 (the file has ["ll"], and [LogLikName]`: "lp__,ll.1,ll.2\n",
	"log_lik.2 is missing":                             "log_lik.1,log_lik.999999999\n",
	"log_lik.1 appears twice":                          "log_lik.1,log_lik.1\n",
	`"log_lik.1.1", but`:                               "log_lik.1.1\n",
	`"log_lik[1,1]", but`:                              `"log_lik[1,1]"` + "\n",
	"must be a vector":                                 "lp__,log_lik\n",
	"makes no draws":                                   "# method = optimize\n" + header + body,
	`thin is "0"`:                                      saved + "# thin = 0\n" + header + body,
	`num_warmup is ""`:                                 "# save_warmup = 1\n" + header + body,
	"netCDF":                                           "\x89HDF\r\n",
	"separated by commas":                              "lp__;log_lik.1\n0;1\n",
	"must end in .npy":                                 "\x93NUMPY",
}

func read(text string) ([][]float64, error) {
	chain, err := parse(strings.NewReader(text), "log_lik")
	if err != nil {
		return nil, err
	}
	return chain.Draws(0)
}

func TestReads(t *testing.T) {
	for name, text := range readable {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, [][]float64{{-1, -2}, {-3, -4}}) {
			t.Errorf("%s: got %v and error %v", name, got, err)
		}
	}
}

func TestRefuses(t *testing.T) {
	for want, text := range refused {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seeds := range []map[string]string{readable, refused} {
		for _, text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		draws, err := read(text)
		if (err == nil) != (len(draws) > 0) {
			t.Fatalf("%d draws and error %v", len(draws), err)
		}
		for _, draw := range draws {
			if len(draw) == 0 || len(draw) != len(draws[0]) || slices.ContainsFunc(draw, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
				t.Fatalf("accepted %v", draws)
			}
		}
	})
}
