package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pith/pith/subset"
)

// person is a row of the test table: y follows a logistic model in x and z, count
// a Poisson-like one, and level a linear one.
type person struct {
	row, count  int
	x, z, level float64
	y           bool
}

// putPeople writes a table whose last columns, named in header, come from more.
func putPeople(t *testing.T, name string, rows int, header string, more func(person) string) []person {
	t.Helper()
	rng := rand.New(rand.NewPCG(5, 5))
	people := make([]person, rows)
	var text strings.Builder
	fmt.Fprintf(&text, "x,z,%s\n", header)
	for i := range people {
		p := person{row: i + 1, x: rng.NormFloat64(), z: 50 + 10*rng.NormFloat64()}
		p.y = rng.Float64() < 1/(1+math.Exp(-p.x))
		p.count, p.level = int(math.Exp(1+p.x/2)*2*rng.Float64()), 5000+300*p.x+100*rng.NormFloat64()
		people[i] = p
		fmt.Fprintf(&text, "%v,%v,%s\n", p.x, p.z, more(p))
	}
	put(t, name, text.String())
	return people
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (p person) bit() string { return either(p.y, "1", "0") }

// census writes 400 rows to t.csv in a new working folder: 360 north and 40 south, with f and m in turn.
func census(t *testing.T) []person {
	t.Chdir(t.TempDir())
	return putPeople(t, "t.csv", 400, "y,count,level,region,sex,w", func(p person) string {
		return fmt.Sprintf("%s,%d,%v,%s,%s,%s", p.bit(), p.count, p.level, either(p.row > 360, "south", "north"), either(p.row%2 == 0, "f", "m"), either(p.row > 360, "9", "1"))
	})
}

const logisticRun = "coreset t.csv --model logistic --response y --predictors x,z "

func contents(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// columnsOf reads a CSV file by the names in its header.
func columnsOf(t *testing.T, name string) map[string][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(contents(t, name))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := map[string][]string{}
	for _, record := range records[1:] {
		for i, cell := range record {
			columns[records[0][i]] = append(columns[records[0][i]], cell)
		}
	}
	return columns
}

func wantNote(t *testing.T, s subset.CoresetReport, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(s.Notes, "\n"), words) {
		t.Errorf("no note says %q: %q", words, s.Notes)
	}
}

func wantGroups(t *testing.T, s subset.CoresetReport, counts []int, weights []float64) {
	t.Helper()
	if len(s.Groups) != len(counts) {
		t.Fatalf("groups %+v, want %d", s.Groups, len(counts))
	}
	for i, g := range s.Groups {
		if g.Count != counts[i] || math.Abs(g.Weight/weights[i]-1) > 1e-9 {
			t.Errorf("group %s has %d rows of weight %v, want %d and %v", g.Label, g.Count, g.Weight, counts[i], weights[i])
		}
	}
}

// wantFinite relies on null, which stands for NaN and infinity, being read as zero.
func wantFinite(t *testing.T, s subset.CoresetReport) {
	t.Helper()
	if len(s.Coefficients) == 0 {
		t.Fatal("no coefficients")
	}
	for _, c := range s.Coefficients {
		if c.DataMode == 0 || c.CoresetMode == 0 || c.DataSD <= 0 || c.CoresetSD <= 0 || s.SymmetricKL <= 0 {
			t.Errorf("%+v with a symmetric KL of %v", c, s.SymmetricKL)
		}
	}
}

func TestCoresetNamesRowsOfTheSource(t *testing.T) {
	t.Chdir(t.TempDir())
	people := putPeople(t, "t.csv", 40, "y,group,id", func(p person) string {
		return fmt.Sprintf("%s,%s,%03d", either(p.row == 2, "NA", p.bit()), either(p.row == 10, "few", "many"), p.row)
	})
	s := summaryOf[subset.CoresetReport](t, logisticRun+"--group group --size 12 -o out.csv")
	wantGroups(t, s, []int{1, 11}, []float64{1, 38})
	out := columnsOf(t, "out.csv")
	if at := slices.Index(out["group"], "few"); at < 0 || out[".row"][at] != "10" || slices.Contains(out[".row"], "2") {
		t.Errorf("rows %v of groups %v", out[".row"], out["group"])
	}
	for i, cell := range out[".row"] {
		row, _ := strconv.Atoi(cell)
		if out["id"][i] != fmt.Sprintf("%03d", row) || out["x"][i] != fmt.Sprint(people[row-1].x) {
			t.Errorf("row %d has id %s and x %s", row, out["id"][i], out["x"][i])
		}
	}
	if !strings.HasPrefix(contents(t, "out.csv"), ".row,.weight,x,z,y,group,id\n") {
		t.Error("wrong header")
	}
}

func TestCoresetWarnsOfConstantAndDuplicatedPredictors(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 200, "y,same,twice", func(p person) string { return fmt.Sprint(p.bit(), ",0.1,", 2*p.x+1) })
	s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model logistic --response y --size 40")
	wantNote(t, s, `"same" is constant`)
	wantNote(t, s, `"twice" duplicates what is in "x",`)
	wantNote(t, s, `decides "(intercept)", "x", "twice"`)
	// As in R, the first of the two has the whole effect.
	if twice := s.Coefficients[len(s.Coefficients)-1]; twice.DataMode != 0 {
		t.Errorf("%+v", twice)
	}
	s.Coefficients = s.Coefficients[:len(s.Coefficients)-1]
	wantFinite(t, s)
}

func TestCoresetIgnoresHowTheResponseIsCoded(t *testing.T) {
	t.Chdir(t.TempDir())
	var first []string
	for _, c := range [][3]string{{"0", "1"}, {"-1", "1"}, {"1", "2"}, {"no", "yes"}, {"no", "Yes"}, {"FALSE", "TRUE"}, {"well", "ill", "--success ill"}} {
		putPeople(t, "t.csv", 200, "y", func(p person) string { return either(p.y, c[1], c[0]) })
		s := summaryOf[subset.CoresetReport](t, logisticRun+"--size 30 -o out.csv "+c[2])
		wantNote(t, s, fmt.Sprintf("the success is %q", c[1]))
		out := columnsOf(t, "out.csv")
		got := slices.Concat(out[".row"], out[".weight"])
		if first == nil {
			first = got
		}
		if !slices.Equal(got, first) || s.Coefficients[1].DataMode < 0.5 {
			t.Errorf("%v gives another coreset, or the slope %v", c, s.Coefficients[1].DataMode)
		}
	}
}

func TestCoresetRefusesImpossibleResponses(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "t.csv", "x,negative,fraction,three\n1,1,1,a\n,2,2,b\n3,-1,3,c\n4,4,2.5,b\n")
	wantRefusals(t, "coreset t.csv --predictors x --size 2", map[string]string{
		"--model poisson --response negative":                   `row 3 of "negative" is -1`,
		"--model poisson --response fraction":                   `row 4 of "fraction" is 2.5`,
		"--model logistic --response three":                     `"a", "b", "c"`,
		"--model linear --response fraction --weights negative": `row 3 of "negative" is -1`,
	})
}

func TestCoresetFitsSeparatedClassesAndLargeCounts(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 200, "y,count", func(p person) string { return fmt.Sprint(either(p.x > 0, "1,", "0,"), int(5000*math.Exp(p.x/2))) })
	wantFinite(t, summaryOf[subset.CoresetReport](t, logisticRun+"--size 40"))
	s := summaryOf[subset.CoresetReport](t, "coreset t.csv --model poisson --response count --predictors x --size 40")
	wantFinite(t, s)
	if intercept := float64(s.Coefficients[0].CoresetMode); math.Abs(intercept-math.Log(5000)) > 0.15 {
		t.Errorf("the intercept is %v", intercept)
	}
}

func TestCoresetKeepsTinyGroups(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 100, "y,group", func(p person) string { return p.bit() + "," + either(p.row <= 98, "a", either(p.row == 99, "b", "c")) })
	s := summaryOf[subset.CoresetReport](t, logisticRun+"--group group --size 10")
	wantGroups(t, s, []int{8, 1, 1}, []float64{98, 1, 1})
	wantNote(t, s, "depart from proportion")
	wantGroups(t, summaryOf[subset.CoresetReport](t, logisticRun+"--group group --size 30 --quota equal"), []int{28, 1, 1}, []float64{98, 1, 1})
	wantRefusals(t, logisticRun+"--group group", map[string]string{
		"--size 2":                    "works is 3",
		"--size 10 --min-per-group 0": `group "b" gets no row`,
	})
}

func TestCoresetOfEveryRow(t *testing.T) {
	census(t)
	code, stdout, stderr := invoke(t, logisticRun+"--group region --size 400 -o out.csv --json")
	if weights := columnsOf(t, "out.csv")[".weight"]; code != 0 || !slices.Equal(weights, slices.Repeat([]string{"1"}, 400)) || !strings.Contains(stdout, `"symmetric_kl": 0,`) {
		t.Errorf("exit %d with weights %v: %s%s", code, weights, stdout, stderr)
	}
}

func TestCoresetDependsOnTheSeedAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	putPeople(t, "t.csv", 10000, "y,sex", func(p person) string { return p.bit() + either(p.row%3 == 0, ",f", ",m") })
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	bytesOf := func(threads int, seed string) string {
		runtime.GOMAXPROCS(threads)
		summaryOf[subset.CoresetReport](t, logisticRun+"--group sex --size 40 -o out.csv --seed "+seed)
		return contents(t, "out.csv")
	}
	if one := bytesOf(1, "7"); one != bytesOf(5, "7") || one == bytesOf(5, "8") {
		t.Error("the output depends on the threads, or not on the seed")
	}
}
