package subset_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/subset"
)

// record is a row of the test table. Twice duplicates X, and Town has levels that look alike.
type record struct {
	X     *float64 `parquet:"x,optional"`
	Twice float64  `parquet:"twice"`
	Y     float64  `parquet:"y"`
	OK    bool     `parquet:"ok"`
	Town  string   `parquet:"town"`
	W     int64    `parquet:"w"`
}

func randomRecords(rng *rand.Rand, n int) []record {
	towns := []string{"Ayr", "ayr", "Bath", "Bath", "Cork", "Cork", "Cork"}
	records := make([]record, n)
	for i := range records {
		// Two decimals, the last not zero, can only be read one way and are written one way.
		cents := func(scale float64) float64 { return float64(10*int(10*scale*rng.NormFloat64())+1+rng.IntN(4)) / 100 }
		x := cents(2)
		records[i] = record{X: &x, Twice: 2 * x, Y: cents(3), OK: rng.NormFloat64() < x/2, Town: towns[rng.IntN(len(towns))], W: rng.Int64N(4)}
		if rng.IntN(20) == 0 {
			records[i].X = nil
		}
	}
	return records
}

// dialect is one way of saving a text table.
type dialect struct{ separator, decimal, yes, no, missing string }

var dialects = []dialect{{",", ".", "true", "false", ""}, {";", ",", "TRUE", "FALSE", "NA"}, {"\t", ".", "True", "False", "NaN"}, {"|", ",", "true", "false", ""}}

func (d dialect) write(t *testing.T, path string, records []record, reversed bool) {
	number := func(v float64) string { return strings.Replace(strconv.FormatFloat(v, 'f', -1, 64), ".", d.decimal, 1) }
	lines := [][]string{{"x", "twice", "y", "ok", "town", "w"}}
	for _, r := range records {
		cells := []string{d.missing, number(r.Twice), number(r.Y), d.no, r.Town, fmt.Sprint(r.W)}
		if r.X != nil {
			cells[0] = number(*r.X)
		}
		if r.OK {
			cells[3] = d.yes
		}
		lines = append(lines, cells)
	}
	var text strings.Builder
	for _, cells := range lines {
		if reversed {
			slices.Reverse(cells)
		}
		text.WriteString(strings.Join(cells, d.separator) + "\n")
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// split saves the records in a few parts of random lengths and formats, and returns where each starts.
func split(t *testing.T, rng *rand.Rand, records []record) (paths []string, starts []int) {
	starts = rng.Perm(len(records) - 1)[:1+rng.IntN(4)]
	starts = append(starts, -1)
	slices.Sort(starts)
	for i := range starts {
		starts[i]++
	}
	dir := t.TempDir()
	for i, start := range starts {
		part := records[start:append(slices.Clone(starts), len(records))[i+1]]
		paths = append(paths, filepath.Join(dir, fmt.Sprint("part", i)))
		if kind := rng.IntN(len(dialects) + 2); kind < len(dialects) {
			dialects[kind].write(t, paths[i], part, i > 0 && rng.IntN(2) == 0)
		} else if err := parquet.WriteFile(paths[i], part); err != nil {
			t.Fatal(err)
		}
	}
	return paths, starts
}

func TestAnySplitGivesTheJoinedTablesCoreset(t *testing.T) {
	specs := []subset.CoresetSpec{
		{Model: "logistic", Response: "ok", Predictors: []string{"x", "twice", "town"}, Group: []string{"town"}},
		{Model: "linear", Response: "y", Weights: "w", Group: []string{"town", "ok"}},
		{Model: "poisson", Response: "w", Predictors: []string{"x", "ok"}, Offset: "y", Group: []string{"ok"}},
		{Model: "gaussian", Group: []string{"town"}},
	}
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 1))
		records, joined := randomRecords(rng, 240), filepath.Join(t.TempDir(), "joined.csv")
		dialects[0].write(t, joined, records, false)
		paths, starts := split(t, rng, records)
		spec := specs[seed%4]
		spec.Size = 100
		want, err := subset.Coreset(t.Context(), table.Files(table.Options{}, joined), spec)
		if err != nil {
			t.Fatal(err)
		}
		got, err := subset.Coreset(t.Context(), table.Files(table.Options{}, paths...), spec)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		// A level of truth values takes its spelling from the files.
		same := func(what string, got, want any) {
			t.Helper()
			if !strings.EqualFold(fmt.Sprint(got), fmt.Sprint(want)) {
				t.Errorf("seed %d: the %s are\n%v\nwant\n%v", seed, what, got, want)
			}
		}
		unspelt := func(warnings []subset.Warning) []subset.Warning {
			return slices.DeleteFunc(warnings, func(w subset.Warning) bool { return w.Column == "ok" })
		}
		same("warnings", unspelt(got.Warnings), unspelt(want.Warnings))
		same("coefficients", got.Coefficients, want.Coefficients)
		same("groups", got.Groups, want.Groups)
		if !reflect.DeepEqual(got.Selection.Rows, want.Selection.Rows) || !reflect.DeepEqual(got.Selection.Weights, want.Selection.Weights) {
			t.Fatalf("seed %d: the coresets differ", seed)
		}
		if seed%4 < 2 && len(want.Warnings) < 2 {
			t.Errorf("seed %d: the warnings are only %v", seed, want.Warnings)
		}
		wantRows := want.Selection.Table.Rows()
		for i, cells := range got.Selection.Table.Rows() {
			number, _ := strconv.Atoi(cells[0])
			same("row numbers", starts[slices.Index(paths, cells[2])]+number, wantRows[i][0])
			if records[got.Selection.Rows[i]].X == nil {
				cells[3] = wantRows[i][2] // Each file has its own mark.
			}
			same("cells", cells[3:], wantRows[i][2:])
		}
	}
}

func TestOddLabelsAreDataInMemoryAndInParquet(t *testing.T) {
	labels := slices.Repeat([]string{"#a", "NA", "007", "7", "Total"}, 8)
	records, x := make([]record, len(labels)), make([]float64, len(labels))
	for i, label := range labels {
		x[i] = float64(i * i % 11)
		records[i] = record{Y: x[i], Town: label}
	}
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := parquet.WriteFile(path, records); err != nil {
		t.Fatal(err)
	}
	for _, source := range []table.Source{table.Memory(table.Numbers("y", x), table.Labels("town", labels)), table.Files(table.Options{}, path)} {
		report, err := subset.Prototypes(t.Context(), source, subset.PrototypeSpec{Features: []string{"y"}, Group: []string{"town"}, Sizing: subset.Sizing{Size: 5}})
		if err != nil {
			t.Fatal(err)
		}
		column := slices.Index(report.Selection.Table.Names(), "town")
		for i, cells := range report.Selection.Table.Rows() {
			if cells[column] != labels[report.Selection.Rows[i]] || len(report.Groups) != 5 || report.Groups[i].Rows != 8 {
				t.Errorf("the row %v, of the groups %+v", cells, report.Groups)
			}
		}
	}
}

func TestATablePastTheMemoryLimitGivesTheSameCoreset(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := parquet.WriteFile(path, randomRecords(rand.New(rand.NewPCG(1, 2)), 100_000), parquet.MaxRowsPerRowGroup(10_000)); err != nil {
		t.Fatal(err)
	}
	spec := subset.CoresetSpec{Model: "logistic", Response: "ok", Predictors: []string{"x", "y"}, Group: []string{"town"}, Sizing: subset.Sizing{Size: 60}}
	held, err := subset.Coreset(t.Context(), table.Files(table.Options{}, path), spec)
	if err != nil {
		t.Fatal(err)
	}
	small := table.Files(table.Options{MaxMemory: 2 << 20}, path)
	spilt, err := subset.Coreset(t.Context(), small, spec)
	if err != nil || !reflect.DeepEqual(spilt.Selection.Weights, held.Selection.Weights) {
		t.Errorf("the coresets differ: %v", err)
	}
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, filepath.Join(path, "absent"))
	}
	if _, err := subset.Coreset(t.Context(), small, spec); !errors.Is(err, subset.ErrFailed) {
		t.Errorf("without a temporary folder: %v", err)
	}
}
