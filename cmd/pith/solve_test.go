package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/subset"
)

// invoke runs a command line, split at spaces.
func invoke(t *testing.T, line string) (code int, stdout, stderr string) {
	var out, errs bytes.Buffer
	code = run(t.Context(), strings.Fields(line), &out, &errs)
	return code, out.String(), errs.String()
}

// summaryOf runs a command line that must succeed, and decodes its JSON.
func summaryOf[S any](t *testing.T, line string) (s S) {
	t.Helper()
	code, stdout, stderr := invoke(t, line+" --json")
	if err := json.Unmarshal([]byte(stdout), &s); code != 0 || err != nil {
		t.Fatalf("pith %s: exit %d, %v: %s", line, code, err, stderr)
	}
	return s
}

func wantRefusals(t *testing.T, prefix string, refusals map[string]string) {
	t.Helper()
	for line, words := range refusals {
		if code, _, stderr := invoke(t, prefix+" "+line); code != 2 || !strings.Contains(stderr, words) {
			t.Errorf("%s: exit %d with %q; want 2 with %q", line, code, stderr, words)
		}
	}
}

func put(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func putMatrix(t *testing.T, name string, x *mat.Dense) {
	t.Helper()
	var file bytes.Buffer
	if err := npyio.Write(&file, x); err != nil {
		t.Fatal(err)
	}
	put(t, name, file.String())
}

// solveFolder holds 60 rows: 45 north and 15 south, with f and m in turn.
func solveFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	rng, x := rand.New(rand.NewPCG(1, 1)), mat.NewDense(60, 40, nil)
	x.Apply(func(int, int, float64) float64 { return 1 + rng.NormFloat64() }, x)
	putMatrix(t, "x.npy", x)
	put(t, "region", strings.Repeat("north\n", 45)+strings.Repeat("south\n", 15))
	put(t, "sex", strings.Repeat("f\nm\n", 30))
}

func TestSolveWritesRowsFromOne(t *testing.T) {
	t.Chdir(t.TempDir())
	putMatrix(t, "x.npy", mat.NewDense(3, 3, []float64{1, 0, 0, 0, 1, 0, 0, 0, 2}))
	putMatrix(t, "y.npy", mat.NewDense(1, 3, []float64{3, 0, 4}))
	s := summaryOf[subset.SolveReport](t, "solve x.npy --target y.npy --size 1 --method omp -o w.csv")
	if written, _ := os.ReadFile("w.csv"); string(written) != ".row,.weight\n3,2\n" || s.Size != 1 || math.Abs(s.RelativeError-0.6) > 1e-15 {
		t.Errorf("wrote %q with summary %+v", written, s)
	}
}

func TestSolveReachesEachFamily(t *testing.T) {
	solveFolder(t)
	put(t, "c.toml", "groups = ['region', 'sex']\n[caps]\nnorth = 3\n'north/f' = 1\n'south/f' = 2\n'south/m' = 3\n")
	for flags, want := range map[string][]int{
		"--groups region":                                         {6, 2},
		"--groups region --quota equal":                           {4, 4},
		"--groups region --min-per-group 3":                       {5, 3},
		"--groups region --quotas north=1,south=7":                {1, 7},
		"--groups region --lower south=5 --upper south=5":         {3, 5},
		"--groups region --groups sex":                            {3, 3, 1, 1},
		"--groups region --groups sex --margins":                  {6, 2, 4, 4},
		"--groups region --groups sex --caps north=4,north/f=0,2": {0, 2, 2, 2},
		"--constraints c.toml":                                    {1, 2, 2, 3},
	} {
		size := 8
		if want[0] == 0 {
			size = 6
		}
		var got []int
		for _, g := range summaryOf[subset.SolveReport](t, fmt.Sprint("solve x.npy --floor 1 --size ", size, " ", flags)).Groups {
			got = append(got, g.Count)
		}
		// Under the file's caps the north's three rows may split either way.
		if !slices.Equal(got, want) && (!strings.Contains(flags, "toml") || !slices.Equal(got, []int{0, 3, 2, 3})) {
			t.Errorf("%s: the counts are %v, want %v", flags, got, want)
		}
	}
}

func TestSolveFixesTotals(t *testing.T) {
	solveFolder(t)
	for flags, want := range map[string][2]float64{"--keep-group-sizes": {45, 15}, "--group-totals north=1,south=2": {1, 2}} {
		groups := summaryOf[subset.SolveReport](t, "solve x.npy --size 8 --groups region "+flags).Groups
		if math.Abs(groups[0].Weight-want[0]) > 1e-9 || math.Abs(groups[1].Weight-want[1]) > 1e-9 {
			t.Errorf("%s: %+v", flags, groups)
		}
	}
	if s := summaryOf[subset.SolveReport](t, "solve x.npy --size 8 --total 7"); math.Abs(s.TotalWeight-7) > 1e-12 {
		t.Errorf("the total is %g", s.TotalWeight)
	}
}

func TestSolveRefusals(t *testing.T) {
	solveFolder(t)
	put(t, "short", "a\nb\n")
	put(t, "typo.toml", "flor = 1\n")
	put(t, "size.toml", "size = 1\n")
	wantRefusals(t, "solve x.npy", map[string]string{
		"":                                                          "--size is required",
		"--size -1":                                                 "cannot be negative",
		"--size 5 --method opm":                                     `did you mean "omp"`,
		"--size 5 --tolerance NaN":                                  "--tolerance",
		"--size 5 --total 0":                                        "positive",
		"--size 5 --total 1e300":                                    "too large",
		"--size 5 --floor NaN":                                      "floor",
		"--size 5 --total 3 --floor 1":                              "nearest size that works is 3",
		"--size 5 -o x.npy":                                         "is an input",
		"--size 5 --groups short":                                   "2 labels for 60 rows",
		"--size 5 --lower 1":                                        "needs --groups",
		"--size 5 --constraints typo.toml":                          `did you mean "floor"`,
		"--size 5 --constraints size.toml":                          "both",
		"--size 5 --groups sex --method giga":                       "cannot honour",
		"--size 5 --groups sex --lower 3":                           "nearest size that works is 6",
		"--size 5 --groups sex --caps 2":                            "nearest size that works is 4",
		"--size 5 --groups sex --quotas f=1,m=1":                    "nearest size that works is 2",
		"--size 5 --groups sex --caps 2 --lower 1":                  "cannot go with",
		"--size 30 --groups region --lower south=16":                `group "south"`,
		"--size 5 --groups region --upper nort=1":                   `did you mean "north"`,
		"--size 5 --groups sex --groups sex --groups sex --margins": "NP-hard",
	})
}
