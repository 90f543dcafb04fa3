package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/pith/pith/internal/emit"

	"github.com/pith/pith/subset"
)

func TestCoresetGroupings(t *testing.T) {
	census(t)
	for flags, want := range map[string]struct {
		counts  []int
		weights []float64
	}{
		"--group region":                            {[]int{36, 4}, []float64{360, 40}},
		"--group region --weights w":                {[]int{20, 20}, []float64{360, 360}},
		"--group region --quotas north=25,south=15": {[]int{25, 15}, []float64{360, 40}},
		"--group region,sex":                        {[]int{18, 18, 2, 2}, []float64{180, 180, 20, 20}},
		"--group region,sex --margins":              {[]int{36, 4, 20, 20}, []float64{360, 40, 200, 200}},
	} {
		s := summaryOf[subset.CoresetReport](t, logisticRun+"--size 40 "+flags)
		wantGroups(t, s, want.counts, want.weights)
		if g := s.Groups[0]; math.Abs(g.DataShare-g.WeightShare) > 1e-9 || s.Verdict != "good" {
			t.Errorf("%s: %s, with %+v", flags, s.Verdict, g)
		}
	}
	summaryOf[subset.CoresetReport](t, logisticRun+"--size 40 -o plain.csv")
	s := summaryOf[subset.CoresetReport](t, logisticRun+"--size 40 -o none.csv --group region --quota none")
	if len(s.Groups) != 2 || contents(t, "plain.csv") != contents(t, "none.csv") {
		t.Error("--quota none must report the groups, and change nothing")
	}
}

func TestCoresetLinearModelIsLeastSquaresInStandardUnits(t *testing.T) {
	var x, y, net []float64
	for _, p := range census(t) {
		x, y, net = append(x, p.x), append(y, p.level), append(net, p.level-p.z)
	}
	for flags, response := range map[string][]float64{"": y, "--offset z": net} {
		s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model linear --response level --predictors x --prior-scale 1e6 --size 40 "+flags)
		wantNote(t, s, `"level" is standardised`)
		r, slope := stat.Correlation(x, response, nil), s.Coefficients[1]
		if math.Abs(float64(slope.DataMode)-r) > 1e-9 || math.Abs(float64(slope.DataSD)-math.Sqrt((1-r*r)/400)) > 1e-9 || s.Verdict != "good" {
			t.Errorf("%q: %s, %+v for a correlation of %v", flags, s.Verdict, slope, r)
		}
	}
}

func coefficientNames(s subset.CoresetReport) (names []string) {
	for _, c := range s.Coefficients {
		names = append(names, c.Name)
	}
	return names
}

func TestCoresetDefaultPredictors(t *testing.T) {
	census(t)
	lines := strings.Split(strings.TrimSpace(contents(t, "t.csv")), "\n")
	for i := range lines {
		lines[i] = either(i == 0, "", strconv.Itoa(i)) + "," + lines[i]
	}
	put(t, "t.csv", strings.Join(lines, "\n"))
	for flags, want := range map[string]string{
		"--model poisson --response count --weights w --offset x --group region":     "(intercept) z y level region=south sex=m",
		"--model linear --response level --predictors w,y --categorical w --group y": "(intercept) w=9 y=1",
		"--model linear --response level --predictors=":                              "(intercept)",
		"--model gaussian --group w":                                                 "x z y count level",
	} {
		if got := strings.Join(coefficientNames(summaryOf[subset.CoresetReport](t, "coreset t.csv --size 100 "+flags)), " "); got != want {
			t.Errorf("%s: coefficients %s, want %s", flags, got, want)
		}
	}
}

func TestCoresetCanBeReducedAgain(t *testing.T) {
	census(t)
	summaryOf[subset.CoresetReport](t, logisticRun+"--group region --size 100 -o t1.csv")
	again := "coreset t1.csv --model logistic --response y --group region --size 50 "
	wantNote(t, summaryOf[subset.CoresetReport](t, again+"--predictors x"), "add --weights .weight")
	s := summaryOf[subset.CoresetReport](t, again+"--weights .weight -o t2.csv")
	wantGroups(t, s, []int{45, 5}, []float64{360, 40})
	if !strings.HasPrefix(contents(t, "t2.csv"), ".row,.weight,.row.1,.weight.1,x,") || slices.Contains(coefficientNames(s), ".row") {
		t.Errorf("coefficients %v, and columns %.40s", coefficientNames(s), contents(t, "t2.csv"))
	}
}

func TestCoresetAdviceWorks(t *testing.T) {
	census(t)
	for _, flags := range []string{"--size 2", "--size 40 --method stratified"} {
		s := summaryOf[subset.CoresetReport](t, logisticRun+"--group region "+flags)
		advised, _, ok := strings.Cut(s.Advice, " gives ")
		if s.Verdict != "poor" || !ok {
			t.Fatalf("%s is %s, with advice %q", flags, s.Verdict, s.Advice)
		}
		if s = summaryOf[subset.CoresetReport](t, logisticRun+"--group region "+flags+" "+advised); s.Verdict != "good" || s.Advice != "" {
			t.Errorf("%s is %s", advised, s.Verdict)
		}
		if _, stdout, _ := invoke(t, logisticRun+"--group region "+flags); !strings.Contains(stdout, "verdict: poor") || !strings.Contains(stdout, advised) {
			t.Errorf("the terminal shows %s", stdout)
		}
	}
}

func TestCoresetFromLogLikelihoods(t *testing.T) {
	people := census(t)
	// The mean of x, under a flat prior and unit noise.
	rng, draws, mean := rand.New(rand.NewPCG(2, 2)), mat.NewDense(200, len(people), nil), 0.0
	for _, p := range people {
		mean += p.x / 400
	}
	chains := [2]string{}
	for s := range 200 {
		theta, header, line := mean+rng.NormFloat64()/20, "# a comment\nlp__", "0"
		for i, p := range people {
			draws.Set(s, i, -(p.x-theta)*(p.x-theta)/2)
			header, line = header+",log_lik."+strconv.Itoa(p.row), line+fmt.Sprint(",", draws.At(s, i))
		}
		chains[s/100] += either(s%100 == 0, header+"\n", "") + line + "\n"
	}
	putMatrix(t, "draws.npy", draws)
	put(t, "1.csv", chains[0])
	put(t, "2.csv", chains[1])
	s := summaryOf[subset.CoresetReport](t, "coreset t.csv --log-lik draws.npy --group region --size 20 -o npy.csv --plot p.svg")
	wantGroups(t, s, []int{18, 2}, []float64{360, 40})
	summaryOf[subset.CoresetReport](t, "coreset t.csv --log-lik 1.csv 2.csv --group region --size 20 -o stan.csv")
	out, weighted := columnsOf(t, "npy.csv"), 0.0
	for i := range out["x"] {
		x, _ := strconv.ParseFloat(out["x"][i], 64)
		w, _ := strconv.ParseFloat(out[".weight"][i], 64)
		weighted += w * x / 400
	}
	if math.Abs(weighted-mean) > 0.005 || contents(t, "npy.csv") != contents(t, "stan.csv") {
		t.Errorf("the mean is %v, not %v, or the two formats disagree", weighted, mean)
	}
	if s = summaryOf[subset.CoresetReport](t, "coreset t.csv --log-lik draws.npy --size 20"); s.Size != 20 || len(s.Coefficients) != 0 {
		t.Errorf("without groups: %+v", s)
	}
	put(t, "short.csv", "region\nnorth\nsouth\n")
	put(t, "gap.csv", strings.Replace(contents(t, "t.csv"), "south", "", 1))
	wantGroups(t, summaryOf[subset.CoresetReport](t, "coreset gap.csv --log-lik draws.npy --group region --size 20"), []int{17, 2, 1}, []float64{360, 39, 1})
	wantRefusals(t, "coreset --log-lik draws.npy --group region --size 2", map[string]string{
		"short.csv":              "for 400 rows, but the table has 2",
		"t.csv -o draws.npy":     "is an input",
		"t.csv --emit r":         "cannot go with --emit",
		"t.csv --model logistic": "cannot go with --model",
	})
}

func TestCoresetPlotsAndEmits(t *testing.T) {
	census(t)
	for _, family := range []string{"gaussian", "linear --response level --offset z", "logistic --response y", "poisson --response count"} {
		for _, language := range emit.Languages() {
			stem := family[:3] + language
			summaryOf[subset.CoresetReport](t, "coreset t.csv --predictors x --size 20 --model "+family+" --emit "+language+" -o "+stem+".csv")
			for _, suffix := range emit.Suffixes(language, 1) {
				if contents(t, stem+suffix) == "" {
					t.Errorf("%s is empty", stem+suffix)
				}
			}
			script := contents(t, stem+emit.Suffixes(language, 1)[len(emit.Suffixes(language, 1))-1])
			if weight := columnsOf(t, stem+".csv")[".weight"][7]; !strings.Contains(script, weight) {
				t.Errorf("%s lacks the weight %s", stem, weight)
			}
		}
	}
	for name, mark := range map[string]string{"p.png": "PNG", "p.PDF": "%PDF", "p.svg": "(intercept)"} {
		summaryOf[subset.CoresetReport](t, logisticRun+"--size 40 --group region,sex --margins --plot "+name)
		if !strings.Contains(contents(t, name), mark) {
			t.Errorf("%s lacks %q", name, mark)
		}
	}
}

func TestCoresetRefusals(t *testing.T) {
	census(t)
	// The table is absent, so each of these comes before it is read.
	wantRefusals(t, "coreset absent.csv --size 9", map[string]string{
		"":                                       "--model is required",
		"--model logit":                          "not one of",
		"--model linear":                         "needs --response",
		"--model gaussian --response x":          "has no --response",
		"--model gaussian --size 0":              "at least 1",
		"--model gaussian --prior-scale NaN":     "positive and finite",
		"--model gaussian --success 1":           "needs --model logistic",
		"--model gaussian --method exchang":      `"exchange"`,
		"--model gaussian --quota equal":         "needs groups",
		"--model gaussian --plot p.jpg":          ".png, .svg or .pdf",
		"--model gaussian --emit r":              "needs --output",
		"--model gaussian --emit jags -o o.csv":  "not one of",
		"--model gaussian --emit r -o o.R":       "both write",
		"--model gaussian --plot p.png -o p.png": "both write",
	})
	put(t, "t.R", contents(t, "t.csv"))
	putPeople(t, "ids.csv", 50, "y,name", func(p person) string { return fmt.Sprint(p.bit(), ",p", p.row) })
	wantRefusals(t, "coreset --size 9 --model logistic --response y", map[string]string{
		"t.csv -o ./t.csv":       "is an input",
		"t.R -o t.tsv --emit r":  "is an input",
		"t.csv --predictors x,y": "already in --response",
		"t.csv --group regoin":   `"region"`,
		"t.csv --success yes":    `are "0", "1"`,
		"ids.csv":                `"name" has 50 different values`,
	})
}

func TestInterruptedCoresetWritesNothing(t *testing.T) {
	census(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	code := run(ctx, strings.Fields(logisticRun+"--size 20 -o out.csv --plot p.png --emit r"), io.Discard, io.Discard)
	if files, _ := os.ReadDir("."); code != 130 || len(files) != 1 {
		t.Errorf("exit %d, leaving %v", code, files)
	}
}

// BenchmarkCoreset also reports the summary's seconds, which leave out reading.
func BenchmarkCoreset(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "t.csv")
			if err := os.WriteFile(path, wideTable(rows, 20), 0o644); err != nil {
				b.Fatal(err)
			}
			var s subset.CoresetReport
			for b.Loop() {
				var out, errs bytes.Buffer
				code := run(b.Context(), append(strings.Fields("coreset --model logistic --response y --group g --size 500 --json"), path), &out, &errs)
				if err := json.Unmarshal(out.Bytes(), &s); code != 0 || err != nil {
					b.Fatal(&errs)
				}
			}
			b.ReportMetric(s.Seconds, "solve-s")
			b.ReportMetric(float64(s.SymmetricKL), "KL")
		})
	}
}

func wideTable(rows, predictors int) (text []byte) {
	rng := rand.New(rand.NewPCG(1, 1))
	for j := range predictors {
		text = fmt.Appendf(text, "x%d,", j)
	}
	text = append(text, "y,g\n"...)
	for range rows {
		eta := 0.0
		for j := range predictors {
			x := rng.NormFloat64()
			eta += x * float64(j%5-2) / 5
			text = append(strconv.AppendFloat(text, x, 'f', 6, 64), ',')
		}
		text = fmt.Appendf(text, "%t,%c\n", rng.Float64() < 1/(1+math.Exp(-eta)), "aaaaaaabbc"[rng.IntN(10)])
	}
	return text
}
