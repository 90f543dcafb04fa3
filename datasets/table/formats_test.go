package table

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

func allRows(t *Table) (rows [][]string) {
	for row := range t.Len() {
		rows = append(rows, t.row(row))
	}
	return rows
}

func spelt(t *Table) string {
	lines := []string{strings.Join(t.Names(), "|")}
	for _, row := range allRows(t) {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(lines, "\n")
}

func TestFilesFromPython(t *testing.T) {
	for name, c := range map[string]struct {
		want  string
		index int
	}{
		"pandas.parquet": {"x|n|g|__index_level_0__\n0.30000000000000004|7|a,\"b\"|5\n|||3\n-1.234|-2|é|9", 3},
		"pandas.xlsx":    {"index|x|n|g\n5|0.3|7|a,\"b\"\n3|||\n9|-1.234|-2|é", 0},
		"openpyxl.xlsx":  {"x|ok|day|id\n1234.5678|TRUE|2024-02-29|007\n0.125|FALSE||\n3|TRUE|2024-02-29|012", -1},
		"types.parquet": {"bool|uint|int8|single|half|decimal|date|moment|time|null\n" +
			"true|18446744073709551615|-3|0.1|-1.5|-12.50|2024-02-29|2024-02-29 13:05:06.25|13:05:06.25|\n|||||||||", -1},
	} {
		table := must(Files(Options{}, filepath.Join("testdata", name)).Open(t.Context()))
		if got := spelt(table); got != c.want {
			t.Errorf("%s:\n%s", name, got)
		}
		for col := range table.Names() {
			if table.IsIndex(col) != (col == c.index) {
				t.Errorf("%s: IsIndex(%d) is wrong", name, col)
			}
		}
	}
}

func TestSheets(t *testing.T) {
	book := string(must(os.ReadFile("testdata/openpyxl.xlsx")))
	for sheet, want := range map[string]string{"data": "x[1234.5678", "2": "x[1234.5678", "Notes": "no rows", "Date": `only "Notes", "Data"`} {
		if got := parsed(book, Options{Sheet: sheet}); !strings.Contains(got, want) {
			t.Errorf("sheet %s: %s", sheet, got)
		}
	}
}

func TestNumbersStoredAsTextInASheet(t *testing.T) {
	sheet := func(rows ...[]string) string {
		book := excelize.NewFile()
		for i := range rows {
			must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &rows[i]))
		}
		return must(book.WriteToBuffer()).String()
	}
	if got := parsed(sheet([]string{"x"}, []string{"45.000"}, []string{"1,5"}), Options{}); got != "x[45000 1.5]" {
		t.Error(got)
	}
	if got := parsed(sheet([]string{"x", "y"}, []string{"45.000", "1,5"}), Options{}); !strings.Contains(got, "[Decimal]") {
		t.Error(got)
	}
}

func TestSheetsGiveStoredNumbersAndShownDates(t *testing.T) {
	const day = 45296 // Friday 5 January 2024
	for _, c := range []struct {
		format any // a code, or the number of a built-in one
		value  any
		want   string
	}{
		{"00", 7.6, "7.6"}, {"00", -7, "-7"}, {"000", 7, "007"}, {`000\-00`, 1234, "012-34"}, {"000", "a", "a"},
		{`0.0 "Decibel"`, 7.6, "7.6"}, {"0.0%", 7.6, "7.6"}, {"# ?/?", 7.6, "7.6"}, {"0.00E+00", 7.6, "7.6"}, {"[Red]0", 7.6, "7.6"},
		{"[h]:mm", 7.6, "7.6"}, {46, 7.6, "7.6"}, {4, 1234.5678, "1234.5678"}, {`"May "@`, "007", "007"}, {0, true, "TRUE"},
		{"yyyy-mm", day, "2024-01"}, {"dddd", day, "Friday"}, {"yyyymmdd", day, "20240105"}, {"mm", day, "01"}, {"dd/mm", day, "05/01"},
		{`yyyy"年"m"月"`, day, "2024年1月"}, {14, day, "2024-01-05"}, {17, day, "Jan-24"}, {31, day, "2024-01-05 00:00"}, {20, 0.5, "12:00"},
	} {
		book := excelize.NewFile()
		style := excelize.Style{Font: &excelize.Font{Bold: true}}
		if code, ok := c.format.(string); ok {
			style.CustomNumFmt = &code
		} else {
			style.NumFmt = c.format.(int)
		}
		must(0, book.SetSheetCol("Sheet1", "A1", &[]any{"x", c.value}))
		must(0, book.SetCellStyle("Sheet1", "A2", "A2", must(book.NewStyle(&style))))
		if got := must(readText(must(book.WriteToBuffer()).String(), Options{Header: WithHeader})).row(0)[0]; got != c.want {
			t.Errorf("%v in the format %v is %q, want %q", c.value, c.format, got, c.want)
		}
	}
}

func TestFormulasWithoutSavedValues(t *testing.T) {
	table := must(Files(Options{}, "testdata/formulas.xlsx").Open(t.Context()))
	if x := must(table.column(0, Auto)); !slices.Equal(x.Numbers, []float64{1, 2, 3, 4}) {
		t.Error(x)
	}
	if _, err := table.column(1, Auto); !strings.Contains(fmt.Sprint(err), `"y" is empty, and the workbook's formulas have no saved values`) {
		t.Error(err)
	}
}

func TestWriteAndReadBack(t *testing.T) {
	names := []string{"z", "id", "long", "text", "n", "ok"}
	rows := [][]string{{"0.1", "007", "123456789012345678901", "a\"b;$(c),\n<script>", "-3", "true"}, {"", "12", "1", "é\t|", "4", "false"}}
	for _, name := range []string{"a.csv", "a.TSV", "a.csv.gz", "a.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		guarded := must(new(Table).Derive(names, rows).Write(path, WriteOptions{}))
		table := must(Files(Options{}, path).Open(t.Context()))
		if guarded != 0 || !slices.Equal(table.Names(), names) || !slices.EqualFunc(allRows(table), rows, slices.Equal) {
			t.Errorf("%s:\n%s", name, spelt(table))
		}
		if name != "a.parquet" {
			continue
		}
		raw := must(os.ReadFile(path))
		var kinds []parquet.Kind
		for _, f := range must(parquet.OpenFile(bytes.NewReader(raw), int64(len(raw)))).Schema().Fields() {
			kinds = append(kinds, f.Type().Kind())
		}
		if got := fmt.Sprint(kinds); got != "[DOUBLE BYTE_ARRAY BYTE_ARRAY BYTE_ARRAY INT64 BOOLEAN]" {
			t.Error(got)
		}
	}
}

func TestFormulasStayText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	rows := [][]string{{"=1+1"}, {"-1.5e3"}, {"-1+2"}, {"\t@SUM(A1)"}, {"-"}, {"+7"}, {"a=b"}}
	for raw, want := range map[bool]string{
		false: "4 '=x\n'=1+1\n-1.5e3\n'-1+2\n\"'\t@SUM(A1)\"\n-\n+7\na=b\n",
		true:  "0 =x\n=1+1\n-1.5e3\n-1+2\n\"\t@SUM(A1)\"\n-\n+7\na=b\n",
	} {
		guarded := must(new(Table).Derive([]string{"=x"}, rows).Write(path, WriteOptions{Raw: raw}))
		if got := fmt.Sprintf("%d %s", guarded, must(os.ReadFile(path))); got != want {
			t.Errorf("raw %v: %q", raw, got)
		}
	}
}

func TestWriteFollowsTheSource(t *testing.T) {
	source := must(readText("x;land;id\n1.234;NA;007\n-0,50;a,b;1\n", Options{Missing: []string{}}))
	names, rows := append(source.Names(), ".weight"), [][]string{append(source.row(0), "1.125"), append(source.row(1), "2")}
	for name, want := range map[string]string{
		"a.csv": "x|land|id|.weight\n1234|NA|007|1.125\n-0.50|a,b|1|2", "a.parquet": "x|land|id|.weight\n1234|NA|007|1.125\n-0.5|a,b|1|2",
	} {
		path := filepath.Join(t.TempDir(), name)
		must(source.Derive(names, rows).Write(path, WriteOptions{}))
		if got := spelt(must(Files(Options{}, path).Open(t.Context()))); got != want {
			t.Errorf("%s:\n%s", name, got)
		}
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	for name, row := range map[string][]string{"twice.parquet": {"1", "2"}, "format.xlsx": {"1", "2"}} {
		path := filepath.Join(t.TempDir(), name)
		must(0, os.WriteFile(path, []byte("old"), 0o600))
		_, err := new(Table).Derive([]string{"a", "a"}, [][]string{row}).Write(path, WriteOptions{})
		if err == nil || string(must(os.ReadFile(path))) != "old" || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
			t.Errorf("%s: %v", name, err)
		}
	}
}
