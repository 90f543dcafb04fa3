package main

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets"
	"github.com/pith/pith/subset"
)

func TestPrototypesOfTwoClusters(t *testing.T) {
	t.Chdir(t.TempDir())
	values := []float64{0, 1, 2, 10, 11, 12, 11, 11, 11}
	text := "x,kind\nNA,low\n"
	for _, v := range values {
		text += fmt.Sprintf("%g,%s\n", v, map[bool]string{true: "low", false: "high"}[v < 5])
	}
	put(t, "t.csv", text)
	put(t, "test.csv", "Kind,X\nlow.,3\nhigh.,9\nhigh.,4\nmiddle,6\n")
	s := summaryOf[subset.PrototypeReport](t, "prototypes t.csv --size 2 --label kind --scale none --bandwidth 2 --test test.csv -o p.csv")
	chosen, mmd2 := records(t, "p.csv")[1:], 0.0
	// The difference of the two distributions, as signed weights on values.
	signed := map[float64]float64{}
	for _, v := range values {
		signed[v] -= 1.0 / 9
	}
	for _, record := range chosen {
		weight, _ := strconv.ParseFloat(record[1], 64)
		v, _ := strconv.ParseFloat(record[2], 64)
		signed[v] += weight / 9
	}
	for a, u := range signed {
		for b, w := range signed {
			if a < 5 == (b < 5) {
				mmd2 += u * w * math.Exp(-(a-b)*(a-b)/8)
			}
		}
	}
	if chosen[0][0] != "3" || chosen[1][2] != "11" || math.Abs(s.MMD2-mmd2) > 1e-12 || s.TestError != 0.5 || s.RandomMMD2 < s.MMD2 {
		t.Errorf("chose %v, whose MMD² is %g, with %+v", chosen, mmd2, s)
	}
}

func TestPrototypesBeatGreedyAndKeepQuotasOnTheDigits(t *testing.T) {
	line := "prototypes " + filepath.FromSlash("../../datasets/bundled/digits.csv.gz") + " --label digit --scale none --size 20"
	if ours, greedy := summaryOf[subset.PrototypeReport](t, line), summaryOf[subset.PrototypeReport](t, line+" --method greedy"); ours.MMD2 >= greedy.MMD2 || ours.Size != 20 {
		t.Errorf("exchange has %g on %d rows, and greedy %g", ours.MMD2, ours.Size, greedy.MMD2)
	}
	for _, g := range summaryOf[subset.PrototypeReport](t, line+" --group digit --quotas 0=11,1").Groups {
		if want := map[bool]int{true: 11, false: 1}[g.Label == "0"]; g.Count != want {
			t.Errorf("digit %s has %d prototypes", g.Label, g.Count)
		}
	}
}

func TestPrototypesFillTheirSizeAmongRepeatedRows(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, "t.csv", "colour,size\n"+strings.Repeat("red,1\nblue,1\nred,2\n", 10))
	for _, size := range []int{5, 29, 40} {
		if s := summaryOf[subset.PrototypeReport](t, fmt.Sprint("prototypes t.csv --size ", size)); s.Size != min(size, 30) || s.MMD2 > 1e-9 {
			t.Errorf("size %d: %+v", size, s)
		}
	}
	wantRefusals(t, "prototypes t.csv --size 2", map[string]string{
		"--test t.csv": "needs --label", "--bandwidth 0": "positive", "--features colur": `did you mean "colour"`,
		"--label size --features size": "already", "--group colour --method greedy": "cannot honour", "-o t.csv": "is an input",
	})
}

// weightsBy sums the weights of a selection by the values of a column.
func weightsBy(t *testing.T, path, column string) map[string]float64 {
	t.Helper()
	columns, totals := columnsOf(t, path), map[string]float64{}
	for i, text := range columns[".weight"] {
		weight, _ := strconv.ParseFloat(text, 64)
		totals[columns[column][i]] += weight
	}
	return totals
}

func putSurvey(t *testing.T, name string, first, rows int) {
	t.Helper()
	text := "x,y,region,sex,w\n"
	for i := first; i < first+rows; i++ {
		text += fmt.Sprintf("%g,%g,%s,%s,%d\n", math.Sin(float64(i)), math.Cos(float64(7*i)), either(i%10 == 0, "isle", "main"), either(i%4 == 0, "f", "m"), i%3)
	}
	put(t, name, text)
}

func TestPrototypesOfAGroupWeighAsMuchAsItsRows(t *testing.T) {
	t.Chdir(t.TempDir())
	putSurvey(t, "t.csv", 0, 120)
	for flags, want := range map[string]map[string]float64{
		"--group region --quota equal":                 {"isle": 12, "main": 108},
		"--group region --quota equal --weights w":     {"isle": 12, "main": 108},
		"--group sex,region --margins --quota equal":   {"isle": 12, "main": 108},
		"--group region --quota equal --equal-weights": {"isle": 60, "main": 60},
		"--group region --quotas isle=0,main=8":        {"main": 120},
	} {
		s := summaryOf[subset.PrototypeReport](t, "prototypes t.csv --features x,y --size 8 -o p.csv "+flags)
		got := weightsBy(t, "p.csv", "region")
		if !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) || len(s.Warnings) != 2-len(want) {
			t.Errorf("%s: the weights are %v, with %v", flags, got, s.Warnings)
		}
	}
}

func TestPrototypesExtendASelectionOfSeveralFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	putSurvey(t, "a.csv", 0, 50)
	putSurvey(t, "b.csv", 50, 50)
	const line = "prototypes a.csv b.csv --features x,y "
	summaryOf[subset.PrototypeReport](t, line+"--size 4 --weights w -o first.csv")
	for _, flags := range []string{"", "--weights w", "--equal-weights", "--group sex --quota equal", "--label sex --method supervised"} {
		summaryOf[subset.PrototypeReport](t, line+"--size 9 --keep first.csv -o more.csv "+flags)
		more := columnsOf(t, "more.csv")["x"]
		for _, x := range columnsOf(t, "first.csv")["x"] {
			if !slices.Contains(more, x) || len(more) != 9 {
				t.Errorf("%s: %s is not among %v", flags, x, more)
			}
		}
	}
	put(t, "far.csv", ".row,.file\n51,a.csv\n")
	put(t, "bare.csv", ".row\n1\n")
	put(t, "isles.csv", ".row,.file\n1,a.csv\n11,a.csv\n")
	wantRefusals(t, line, map[string]string{
		"--size 3 --keep first.csv": "counts them too", "--size 9 --keep far.csv": "row 51 is not", "--size 9 --keep bare.csv": "no column .file",
		"--size 9 --keep a.csv": "no column .row", "--size 9 --keep first.csv --method iht": "cannot honour", "--size 9 --keep first.csv -o first.csv": "is an input",
		"--size 9 --keep isles.csv --group region": "do not fit", "--size 9 --method supervised": "needs --label", "--size 9 --weights x": "must not be negative",
		"--size 9 --metric angle": "not euclidean", "--size 9 --plot p.jpg": "must end in",
	})
}

// Three directions at many lengths are three points by their angles.
func TestPrototypesOfEmbeddingsByAngle(t *testing.T) {
	lists, _ := filepath.Abs(filepath.FromSlash("../../datasets/table/testdata/lists.parquet"))
	t.Chdir(t.TempDir())
	const rows, length = 30, 2100 // longer than a design may be
	x := mat.NewDense(rows, length, nil)
	x.Apply(func(i, j int, _ float64) float64 { return float64(1+i) * math.Sin(float64((1+i%3)*j)) }, x)
	putMatrix(t, "x.npy", x)
	s := summaryOf[subset.PrototypeReport](t, "prototypes x.npy --size 3 --metric cosine --bandwidth 0.5 --plot p.svg -o p.csv")
	if chosen := columnsOf(t, "p.csv"); s.MMD2 > 1e-12 || len(chosen) != 2+length || !strings.Contains(contents(t, "p.svg"), "3 prototypes of 30 rows") {
		t.Errorf("MMD² is %g, and the output has %d columns", s.MMD2, len(chosen))
	}
	if s := summaryOf[subset.PrototypeReport](t, "prototypes x.npy --size 3"); s.MMD2 < 1e-3 {
		t.Errorf("by distance MMD² is %g", s.MMD2)
	}
	// Only the second and fifth rows have all the elements of both lists.
	if s := summaryOf[subset.PrototypeReport](t, "prototypes "+lists+" --size 1"); s.Rows != 2 {
		t.Errorf("the lists have %d complete rows", s.Rows)
	}
	wantRefusals(t, "prototypes "+lists, map[string]string{"--size 2 --features half --metric cosine": "row 2 are all zero"})
}

func TestSupervisedPrototypesErrLessOnHeldOutDigits(t *testing.T) {
	digits, err := datasets.Digits()
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	var labelled mat.Dense
	n, pixels := digits.Pixels.Dims()
	labelled.Augment(digits.Pixels, mat.NewDense(n, 1, nil))
	for i, label := range digits.Labels {
		labelled.Set(i, pixels, float64(label))
	}
	putMatrix(t, "train.npy", mat.DenseCopyOf(labelled.Slice(0, n/2, 0, pixels+1)))
	putMatrix(t, "test.npy", mat.DenseCopyOf(labelled.Slice(n/2, n, 0, pixels+1)))
	total := map[string]subset.Measure{}
	for _, method := range []string{"supervised", "greedy"} {
		for _, size := range []int{20, 40} {
			line := fmt.Sprint("prototypes train.npy --test test.npy --label 65 --scale none --size ", size, " --method ", method)
			total[method] += summaryOf[subset.PrototypeReport](t, line).TestError
		}
	}
	if !(total["supervised"] < total["greedy"]) {
		t.Errorf("the errors sum to %v", total)
	}
}
