package table

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"
)

func TestListsOfFloatsFromPyarrow(t *testing.T) {
	table := open(t, Files(Options{}, "testdata/lists.parquet").WithVectors())
	want := "id[10 20 30 40 50] half[1][1 0 0.25 8 3] half[2][-2.5 0 4 16 5] " +
		"single[1][NaN 1 NaN 4 7] single[2][NaN 2 NaN NaN 8] single[3][NaN 3 NaN 6 9]"
	if got := summary(t, table); got != want || table.List(0) != "" || table.List(2) != "half" {
		t.Error(got)
	}
	if got := copied(t, table); got != "id\n10\n20\n30\n40\n50\n" || !strings.Contains(table.Describe(), `"uneven", "tokens" left out`) {
		t.Errorf("the copy is %q, of %s", got, table.Describe())
	}
	if plain := open(t, Files(Options{}, "testdata/lists.parquet")); len(plain.Names()) != 1 {
		t.Errorf("without vectors the columns are %v", plain.Names())
	}
}

type listRow struct {
	V []float64 `parquet:"v,list"`
}

func TestVectorsSpanBlocksAndFiles(t *testing.T) {
	const rows = batchRows + 5
	lists, x := make([]listRow, rows), mat.NewDense(rows, 2, nil)
	for i := range lists {
		lists[i].V = []float64{float64(i), -float64(i) / 2}
		x.SetRow(i, lists[i].V)
	}
	var array bytes.Buffer
	must(0, npyio.Write(&array, x))
	paths := save(t, "a.parquet", parquetRows(lists...), "b.parquet", parquetRows(lists[:3]...), "a.npy", array.String(), "b.npy", array.String())
	for _, files := range [][]string{paths[:2], paths[2:]} {
		table := open(t, Files(Options{}, files...).WithVectors())
		got := must(table.column(1, Number)).Numbers
		if want := mat.Col(nil, 1, x); !slices.Equal(got[:rows], want) || !slices.Equal(got[rows:rows+3], want[:3]) {
			t.Errorf("%v: the second elements start %v", files, got[:3])
		}
	}
	excerpt := must(open(t, Files(Options{}, paths[2:]...).WithVectors()).Excerpt(t.Context(), []int{1, rows - 1, rows + 3}))
	if got := fmt.Sprint(excerpt.Rows()); got != "[[1 -0.5] [4100 -2050] [3 -1.5]]" {
		t.Error(got)
	}
}

func TestHalvesInFortranOrder(t *testing.T) {
	if got := summary(t, open(t, Files(Options{}, "testdata/halves.npy").WithVectors())); got != "1[1 0 0.25 8 3] 2[-2.5 0 4 16 5]" {
		t.Error(got)
	}
}

func TestBadVectorsAreRefused(t *testing.T) {
	array := string(must(os.ReadFile("testdata/halves.npy")))
	// The lengths add up as if they were equal.
	uneven := parquetRows(listRow{[]float64{1, 2}}, listRow{[]float64{1, 2, 3}}, listRow{[]float64{1}})
	paths := save(t, "uneven.parquet", uneven, "short.npy", array[:len(array)-2])
	if got := summary(t, open(t, Files(Options{}, paths[0]).WithVectors())); !strings.Contains(got, `row 2, column "v": the list has 3 numbers`) {
		t.Error(got)
	}
	if _, err := Files(Options{}, paths[1]).WithVectors().Open(t.Context()); err == nil || !strings.Contains(err.Error(), "promises 20 bytes") {
		t.Error(err)
	}
}
