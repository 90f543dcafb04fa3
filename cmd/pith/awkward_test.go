package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

func TestAwkwardTables(t *testing.T) {
	t.Chdir("testdata/cases")
	const poisson, logistic = " --model poisson --response y", " --model logistic --response y"
	for _, c := range []struct {
		line   string
		status int
		// want is in the output, with each run of blanks as one.
		want []string
	}{
		{"coreset codes.parquet --predictors x --group g --size 12" + poisson, 0, []string{"345.1 10 4", "345.10 10 4"}},
		{"coreset codes.csv --predictors x --group g --categorical g --size 12" + poisson, 0, []string{"345.1 10 4", "345.10 10 4"}},
		{"coreset missing-code.csv --size 10 --missing=-99,-7" + poisson, 0, []string{"10 of 28 rows", "warning:", `"-7"`}},
		{"coreset dots-first.csv --model linear --response y --predictors x --size 99 -o -", 0, []string{"dropped 1 with", ".weight,id,x,y 2,1,2,2.338,"}},
		{"coreset heavy-group.csv --predictors x --weights w --group region --size 45" + logistic, 0, []string{"45 of"}},
		{"coreset heavy-group.csv --predictors x --weights w --group region --size 21" + logistic, 0, []string{"21 of"}},
		{"coreset part-upper.csv part-title.csv --model logistic --response ok --size 20", 0, []string{"20 of"}},
		{"coreset part-long.csv part-short.csv --model linear --response y --predictors z --group g --size 50", 0, []string{"50 of"}},
		{"coreset hive --group yr --size 10" + poisson, 0, []string{"2020 15 5", "2021 15 5"}},
		{"coreset zero-weight.csv --predictors x --weights w --size 10" + poisson, 0, []string{"dropped 2 whose weight is 0, leaving 28"}},
		{"coreset three-levels.csv --success high --size 10" + logistic, 0, []string{`the success is "high" and the failures are "low", "mid"`}},
		{"coreset three-levels.csv --size 10" + logistic, 2, []string{"--success sets one against the rest"}},
		{"prototypes sparse-comment.csv --size 4", 0, []string{`warning: missing values dropped 54 of 60 rows (54 in "comment"`}},
		{"coreset dropped-level.csv --model logistic --response died --size 10", 2, []string{`has 1: "1"; missing values dropped 20 of 30 rows (20 in "cause")`}},
		{"coreset no-events.csv --size 10 --prior-scale 1e6" + poisson, 0, []string{`the rows of "g=b" have no events`, `decides "g=b"`}},
		{"coreset no-events.csv --size 10" + poisson, 0, []string{`warning: the rows of "g=b" have no events`, `the prior, and not the data, decides "g=b"`, "(decided by the prior)"}},
		{"coreset dates.parquet --size 100" + poisson, 0, []string{"levels, such as", "leave it out of --predictors"}},
		{"coreset unit-weights.csv --model linear --response z --predictors x --weights w --size 10", 0, []string{`warning: the weights in "w" sum to 1,`}},
		{"coreset rownames.csv --size 10" + poisson, 0, []string{`the model takes "x", "g" note:`}},
		{"prototypes extra-cell.csv --size 3", 0, []string{"the first cell of each row taken as a row name"}},
		{"prototypes table.dta --size 3", 2, []string{"Stata", "export the table as CSV"}},
		{"prototypes formulas.xlsx --size 3", 2, []string{`"y" is empty, and the workbook's formulas have no saved values`}},
		{"sparsify formulas.xlsx --size 1", 2, []string{"formulas have no saved values"}},
		{"prototypes numbers.xlsx --size 6 -o -", 0, []string{"1,1,0" + strings.Repeat(",7.6", 9) + " "}},
		{"prototypes dates.xlsx --size 6 -o -", 0, []string{"1,1,0,2024-01,2024,Friday,01,05/01,20240105,"}},
		{"prototypes twoheader.csv --size 3", 2, []string{"--header-rows"}},
		{"prototypes twoheader.csv --size 3 --features id --header-rows 2", 0, []string{"3 of 20 rows"}},
		{"prototypes three-headers.csv --size 3", 2, []string{"--header-rows"}},
		{"prototypes three-headers.csv --size 3 --header-rows 3", 0, []string{"read 30 rows"}},
		{"prototypes subheader.csv --size 3 --header-rows 2", 0, []string{"read 12 rows"}},
		{"coreset four-rows.csv --log-lik draws-with-matrix.csv --size 2", 0, []string{"2 of 4 rows"}},
		{"coreset three-levels.csv --log-lik draws-with-matrix.csv --size 2", 2, []string{"has 50 draws for 4 rows"}},
		{"coreset three-levels.csv --log-lik draws-with-matrix.csv --log-lik-skip 20 --size 2", 2, []string{"has 30 draws for 4 rows"}},
		{"coreset three-levels.csv --log-lik-skip 20 --size 2" + logistic, 2, []string{"--log-lik-skip needs --log-lik"}},
		{"coreset exposure.csv --predictors x --offset exposure --size 20" + poisson, 2, []string{"give it as --exposure"}},
		{"coreset exposure.csv --predictors x --exposure years --prior-scale 1e6 --size 20 --json" + poisson, 0, []string{`"data_mode": 1.430`}},
		{"coreset binomial.csv --model binomial --formula cbind(k,n-k)~x --size 20", 0, []string{"verdict: good"}},
		{"coreset binomial.csv --model binomial --formula cbind(n,k-n)~x --size 20", 2, []string{`row 1 of "k - n" is -7`}},
		{"coreset binomial.csv --model linear --formula I(2*x)~x --size 20", 2, []string{"exactly", "--noise-scale"}},
		{"coreset binomial.csv --model linear --formula I(2*x)~x --noise-scale 1 --size 20", 0, []string{"verdict: good"}},
		{"coreset binomial.csv --model gamma --formula x~k --size 20", 2, []string{`row 1 of "x" is -0.79`}},
		{"coreset three-levels.csv --model ordinal --formula y~x --size 20", 2, []string{`--levels "y=A,B,C"`}},
		{"coreset three-levels.csv --model ordinal --formula y~x --levels y=low,mid --size 20", 2, []string{`"high" of "y" is not in the list`}},
		{"coreset three-levels.csv --model ordinal --formula y~x --levels y=low,mid,high --size 20", 0, []string{"low|mid", "mid|high"}},
		{"coreset three-levels.csv --model multinomial --formula y~x --size 20 --emit r -o o.csv", 2, []string{"brms covers all"}},
		{"solve float16.npy --size 1", 0, []string{"read 2 rows and 3 columns"}},
	} {
		status, stdout, stderr := invoke(t, c.line)
		said := strings.Join(strings.Fields(stdout+stderr), " ")
		if status != c.status || slices.ContainsFunc(c.want, func(words string) bool { return !strings.Contains(said, words) }) {
			t.Errorf("%s: exit %d, want %d with %q\n%s%s", c.line, status, c.status, c.want, stdout, stderr)
		}
	}
}

func TestGeneratedQuantitiesTellOfTheirWarmUp(t *testing.T) {
	draws := contents(t, "testdata/cases/draws-with-matrix.csv")
	t.Chdir(t.TempDir())
	put(t, "t.csv", "x\n1\n2\n3\n4\n")
	put(t, "gq.csv", "# method = generate_quantities\n# fitted_params = fit.csv\n"+draws)
	const line = "coreset t.csv --log-lik gq.csv --size 2"
	wantNote(t, summaryOf[subset.CoresetReport](t, line), "pass over those draws with --log-lik-skip")
	put(t, "fit.csv", "# num_warmup = 20\n# save_warmup = 1\n"+draws)
	wantNote(t, summaryOf[subset.CoresetReport](t, line), "dropped 20 draws")
}

func TestAFailedRunIsNoBadUsage(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 4400, "y", func(p person) string { return either(p.row%3 == 0, "1", "0") })
	put(t, "huge.csv", "y,o\n1e300,1\n2,0\n3,0\n")
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, "absent")
	}
	for line, words := range map[string]string{
		"coreset t.csv --model logistic --response y --predictors x,z --size 9 --max-memory 256KiB": "temporary folder",
		"coreset huge.csv --model poisson --response y --size 2":                                    "log-posterior",
	} {
		if status, _, stderr := invoke(t, line); status != 1 || !strings.Contains(stderr, words) {
			t.Errorf("%s: exit %d with %q; want 1 with %q", line, status, stderr, words)
		}
	}
}

func TestEachPartKeepsItsDecimalMark(t *testing.T) {
	t.Chdir("testdata/cases")
	_, stdout, stderr := invoke(t, "coreset part-points.csv part-commas.csv --model linear --response y --size 9999 -o -")
	if !strings.Contains(stdout, ",5.531") || !strings.Contains(stdout, ",5.37") || strings.Contains(stdout, `"`) || !strings.Contains(stderr, "verdict") {
		t.Errorf("got %.300s\n%s", stdout, stderr)
	}
}

func TestSeparationAndTooManyFeaturesNameTheirColumn(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 4400, "y,day", func(p person) string { return fmt.Sprint(either(p.x > 0, "1", "0"), ",d", p.row/2) })
	if _, _, stderr := invoke(t, logisticRun+"--size 4400"); !strings.Contains(stderr, `warning: "x" separates`) || strings.Contains(stderr, `"z" separates`) {
		t.Error(stderr)
	}
	wantRefusals(t, "coreset t.csv --model logistic --response y --size 9", map[string]string{"": `"day" alone has 2201 levels`})
}

func TestAThousandFilesGetOneNote(t *testing.T) {
	t.Chdir(t.TempDir())
	for i := range 1000 {
		put(t, fmt.Sprintf("%03d.csv", i), fmt.Sprintf("x,y\n%d.5,%d\n", i%7, i%5))
	}
	if s := summaryOf[subset.CoresetReport](t, "coreset . --model poisson --response y --predictors x --size 30"); s.Rows != 1000 || len(s.Notes) != 1 {
		t.Errorf("%d rows, with the notes %q", s.Rows, s.Notes)
	}
}

func TestTheLibraryGivesTheCommandsResult(t *testing.T) {
	path, err := filepath.Abs("../../datasets/bundled/randhie.csv.gz")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var out strings.Builder
	args := append(strings.Fields("coreset --model poisson --response mdvis --predictors xage,disea --group female --size 100 -o command.csv"), path)
	if run(t.Context(), args, &out, &out) != 0 {
		t.Fatal(&out)
	}
	rand, err := datasets.RANDHIE()
	if err != nil {
		t.Fatal(err)
	}
	var columns []table.Column
	for _, name := range []string{"mdvis", "xage", "disea", "female"} {
		columns = append(columns, table.Numbers(name, rand[name]))
	}
	for name, source := range map[string]table.Source{"file.csv": table.Files(table.Options{}, path), "memory.csv": table.Memory(columns...)} {
		report, err := subset.Coreset(t.Context(), source, subset.CoresetSpec{
			Model: "poisson", Response: "mdvis", Predictors: []string{"xage", "disea"}, Group: []string{"female"}, Sizing: subset.Sizing{Size: 100}, Seed: 1,
		})
		if err == nil {
			_, err = report.Selection.Write(name, table.WriteOptions{})
		}
		if err != nil {
			t.Fatal(err)
		}
		got, want := columnsOf(t, name), columnsOf(t, "command.csv")
		if !slices.Equal(got[".row"], want[".row"]) || !slices.Equal(got[".weight"], want[".weight"]) {
			t.Errorf("%s differs from the command's coreset", name)
		}
	}
}
