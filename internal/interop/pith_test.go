//go:build interop

package interop

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const predictors = "logc,xage,linc,disea,physlm,female,idp,health"

// randTable writes every step-th row of the bundled RAND data.
func randTable(t *testing.T, step int) string {
	t.Helper()
	file, err := os.Open("../../datasets/bundled/randhie.csv.gz")
	must(t, err)
	defer file.Close() //nolint:errcheck // Only read.
	text, err := gzip.NewReader(file)
	must(t, err)
	records, err := csv.NewReader(text).ReadAll()
	must(t, err)
	var table strings.Builder
	for i := 0; i < len(records); i += step {
		table.WriteString(strings.Join(records[i], ",") + "\n")
	}
	path := filepath.Join(t.TempDir(), "rand.csv")
	must(t, os.WriteFile(path, []byte(table.String()), 0o644))
	return path
}

// outcome is a run of pith coreset.
type outcome struct {
	// stem is the path of its files, less their suffixes.
	stem          string
	data, coreset fit
	verdict       string
	spent         time.Duration
}

func coreset(t *testing.T, table, flags string, more ...string) outcome {
	t.Helper()
	o := outcome{stem: filepath.Join(t.TempDir(), "small")}
	args := append([]string{"coreset", table, "--group", "health", "--json", "-o", o.stem + ".csv"}, strings.Fields(flags)...)
	output, spent := run(t, variable(t, "PITH_BINARY"), append(args, more...)...)
	var summary struct {
		Verdict      string
		Coefficients []struct {
			Name        string
			DataMode    float64 `json:"data_mode"`
			DataSD      float64 `json:"data_sd"`
			CoresetMode float64 `json:"coreset_mode"`
			CoresetSD   float64 `json:"coreset_sd"`
		}
	}
	must(t, json.Unmarshal(output, &summary))
	o.verdict, o.spent = summary.Verdict, spent
	for _, c := range summary.Coefficients {
		o.data = fit{append(o.data.Names, c.Name), append(o.data.Mode, c.DataMode), append(o.data.SD, c.DataSD)}
		o.coreset = fit{o.data.Names, append(o.coreset.Mode, c.CoresetMode), append(o.coreset.SD, c.CoresetSD)}
	}
	return o
}

func inBaseR(family string) bool {
	return slices.Contains([]string{"gaussian", "linear", "logistic", "poisson"}, family)
}

// CI runs this one. Its model has the default prior and a change of basis, and all four languages can state it.
func TestEachLanguageFitsAModel(t *testing.T) {
	table := randTable(t, 4)
	for _, language := range languages {
		t.Run(language.name, func(t *testing.T) {
			o := coreset(t, table, "--size 150 --model poisson --formula mdvis~I(year+2000)*female", "--emit", language.name)
			wantFit(t, language.fit(t, o.stem), o.coreset, exactly)
		})
	}
}

// The prior is tight enough to move every fit, and the offsets too.
func TestEmittedModelsMatchPithsFit(t *testing.T) {
	table := randTable(t, 4)
	for _, flags := range []string{
		"gaussian --predictors xage,linc,disea",
		"linear --response meddol --predictors xage,health --offset disea",
		"linear --formula meddol~xage*female --noise-scale 600",
		"student --formula linc~ns(xage,2)+female --degrees-of-freedom 3",
		"gamma --formula I(meddol+1)~xage+health --exposure year",
		"logistic --response binexp --predictors xage,health --offset physlm --weights year",
		"binomial --formula cbind(year,5-year)~xage+female",
		"poisson --response mdvis --predictors xage,health --offset physlm",
		"negative-binomial --formula mdvis~0+health+xage",
		"ordinal --formula health~xage+disea --levels health=poor,fair,good,excellent",
		"multinomial --formula factor(year)~xage+female",
	} {
		for _, language := range languages {
			family := strings.Fields(flags)[0]
			// Base R keeps σ as known.
			if language.name == "r" && (!inBaseR(family) || strings.HasPrefix(flags, "linear --response")) {
				continue
			}
			t.Run(family+"/"+language.name, func(t *testing.T) {
				o := coreset(t, table, "--size 100 --prior-scale 0.1 --model "+flags, "--emit", language.name)
				wantFit(t, language.fit(t, o.stem), o.coreset, exactly)
			})
		}
	}
}

// The default prior is a joint one. A year's product or square is sampled in a basis, and changed back.
func TestEmittedModelsCarryTheWeakPrior(t *testing.T) {
	table := randTable(t, 4)
	for _, flags := range []string{
		"logistic --formula binexp~xage+health",
		"gamma --formula I(meddol+1)~I(xage+500)+I((xage+500)^2)",
		"ordinal --formula health~I(year+2000)*female --levels health=poor,fair,good,excellent",
		"multinomial --formula health~I(year+2000)*female",
	} {
		for _, language := range languages {
			if family := strings.Fields(flags)[0]; language.name != "r" || inBaseR(family) {
				t.Run(family+"/"+language.name, func(t *testing.T) {
					o := coreset(t, table, "--size 150 --model "+flags, "--emit", language.name)
					wantFit(t, language.fit(t, o.stem), o.coreset, exactly)
				})
			}
		}
	}
}

// A level without events has a posterior that is half the prior, so NUTS shows whether that was carried over.
func TestASeparatedLevelHasThePriorsTail(t *testing.T) {
	var table strings.Builder
	table.WriteString("y,health\n")
	for row := range 3000 {
		level, event := "usual", row%2
		if row < 20 {
			level, event = "rare", 0
		}
		fmt.Fprintf(&table, "%d,%s\n", event, level)
	}
	path := filepath.Join(t.TempDir(), "t.csv")
	must(t, os.WriteFile(path, []byte(table.String()), 0o644))
	o := coreset(t, path, "--size 40 --model logistic --formula y~health --levels health=usual,rare --emit stan")
	paths, _ := sampleStan(t, o.stem+".stan", o.stem+".data.json", 1, 4, "num_samples=4000")
	got := script[moments](t, "summarise.py", append([]string{"^theta$"}, paths...)...)
	grid, density := floats.Span(make([]float64, 3001), -290, 10), make([]float64, 3001)
	for i, eta := range grid {
		density[i] = math.Exp(-20*math.Log1p(math.Exp(eta)) - eta*eta/(2*50*50))
	}
	mean, deviation := stat.PopMeanStdDev(grid, density)
	wantFit(t, fit{Mode: got.Mean[1:], SD: got.SD[1:]}, fit{Mode: []float64{mean}, SD: []float64{deviation}}, 0.1)
}

// Other code refits the coresets of many more tables than make test has time for.
func TestManyGoodCoresetsSurviveARefit(t *testing.T) {
	output, _ := run(t, "go", "test", "../../subset", "-count", "1", "-timeout", "30m", "-v", "-run", "SurviveTheUsersRefit", "-tables", "225")
	t.Logf("%s", regexp.MustCompile(`at 15 rows.*`).Find(output))
}

// These programs sample the deviation, which pith holds at its estimate. Stan's own is in the test of NUTS.
func TestEmittedVaryingInterceptsMatchPithsFit(t *testing.T) {
	const flags = "--size 200 --model poisson --formula mdvis~xage+female+(1|clinic)+(1|year) --emit "
	table := withClinics(t, randTable(t, 4))
	slopes := func(f fit) fit { return fit{Mode: f.Mode[1:], SD: f.SD[1:]} }
	o := coreset(t, table, flags+"pymc")
	wantFit(t, slopes(script[fit](t, "run_pymc.py", o.stem+".py")), slopes(o.coreset), bySampling)

	o = coreset(t, table, flags+"brms")
	script[fit](t, "run_brms.R", o.stem+".brms.R")
	paths, _ := sampleStan(t, o.stem+".made.stan", o.stem+".made.data.json", 1, 2)
	got := script[moments](t, "summarise.py", append([]string{"^b$"}, paths...)...)
	wantFit(t, slopes(fit{Mode: got.Mean, SD: got.SD}), slopes(o.coreset), bySampling)
}

// withClinics adds a made-up column to a RAND table: 40 clinics, each with a run of its rows.
func withClinics(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	lines[0] += ",clinic"
	for i := 1; i < len(lines); i++ {
		lines[i] += fmt.Sprint(",c", 40*i/len(lines))
	}
	must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	return path
}

// The tests of package subset run again, on references that are made afresh.
func TestFlatPriorMatchesFreshReferences(t *testing.T) {
	folder := t.TempDir()
	for name, interpreter := range map[string]string{"reference.R": "Rscript", "formulas.R": "Rscript", "reference.py": "python"} {
		output, _ := run(t, interpreter, filepath.Join("testdata", name))
		must(t, os.WriteFile(filepath.Join(folder, name+".json"), output, 0o644))
	}
	t.Setenv("PITH_REFERENCES", folder)
	run(t, "go", "test", "../../subset", "-count", "1", "-run", "FlatPrior")
}
