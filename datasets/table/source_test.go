package table

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/pith/pith/internal/indices"
)

// save writes files, given as a name and then its content, under a new working folder, and returns their names.
func save(t *testing.T, pairs ...string) (paths []string) {
	t.Chdir(t.TempDir())
	for pair := range slices.Chunk(pairs, 2) {
		must(0, os.MkdirAll(filepath.Dir(pair[0]), 0o700))
		must(0, os.WriteFile(pair[0], []byte(pair[1]), 0o600))
		paths = append(paths, pair[0])
	}
	return paths
}

func parquetRows[T any](rows ...T) string {
	var file bytes.Buffer
	must(0, parquet.Write(&file, rows))
	return file.String()
}

// summary spells every column, of the given kind or else Auto, and the warnings; or it gives the first error.
func summary(t *testing.T, table *Table, kinds ...Kind) string {
	requests := make([]Request, len(table.Names()))
	for col := range requests {
		requests[col].Column = col
		if col < len(kinds) {
			requests[col].Kind = kinds[col]
		}
	}
	p, err := table.Parse(t.Context(), requests)
	if err != nil {
		return "error: " + err.Error()
	}
	var words []string
	rows, numbers, codes := indices.UpTo(table.Len()), make([]float64, table.Len()), make([]int, table.Len())
	for col, c := range p.Columns() {
		missing := 0
		if c.Levels == nil {
			must(0, p.Numbers(numbers, col, rows))
			words = append(words, fmt.Sprint(c.Name, numbers))
			missing = strings.Count(fmt.Sprint(numbers), "NaN")
		} else {
			must(0, p.Codes(codes, col, rows))
			words = append(words, fmt.Sprint(c.Name, c.Levels, codes))
			missing = strings.Count(fmt.Sprint(codes), "-1")
		}
		if p.Missing(col) != missing {
			t.Errorf("%s lacks %d values, but %d are counted", c.Name, missing, p.Missing(col))
		}
	}
	for _, w := range p.Warnings() {
		words = append(words, "!"+w.Text)
	}
	must(0, p.Close())
	return strings.Join(words, " ")
}

func open(t *testing.T, s Source) *Table {
	t.Helper()
	table, err := s.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = table.Close() })
	return table
}

// copied returns all the rows as CSV, as the path "-" gives them.
func copied(t *testing.T, table *Table) string {
	var out strings.Builder
	must(must(table.Excerpt(t.Context(), indices.UpTo(table.Len()))).Write("-", WriteOptions{Stdout: &out}))
	return out.String()
}

type (
	textRow   struct{ G string }
	numberRow struct{ G float64 }
)

func TestPartsReadAsTheirFilesMeantThem(t *testing.T) {
	for name, c := range map[string]struct {
		parts      []string
		o          Options
		kind       Kind // of the first column
		want, copy string
	}{
		"points, then commas": {parts: []string{"x,y\n5.531,1\n", "x;y\n5,37;2\n1.000,5;3\n"}, want: "x[5.531 5.37 1000.5] y[1 2 3]", copy: "x,y\n5.531,1\n5.37,2\n1000.5,3\n"},
		"commas, then points": {parts: []string{"x\ty\n5,37\t2\n", "y\tx\n1\t5.531\n"}, want: "x[5.37 5.531] y[2 1]", copy: "x,y\n5.37,2\n5.531,1\n"},
		"a mark from another": {parts: []string{"x;y\n1,234;1\n", "x;y\n0,5;2\n"}, want: "x[1.234 0.5] y[1 2]", copy: "x,y\n1.234,1\n0.5,2\n"},
		"a mark in doubt":     {parts: []string{"x,y\n0.5,2\n", "x;y\n1.234;1\n"}, want: `error: 1: row 1, column "x": "1.234" could have a decimal mark`},
		"truth values":        {parts: []string{"ok,y\nTRUE,1\nFALSE,2\n", "ok,y\nTrue,3\n"}, want: `ok[FALSE TRUE] [1 0 1] y[1 2 3] !in column "ok", "TRUE", "True" are read as "TRUE"`},
		"marks do not merge":  {parts: []string{"g,y\n1.5,1\n", "g;y\n1,5;2\n"}, kind: Category, want: "g[1.5] [0 0] y[1 2]"},
		"no rows":             {parts: []string{"x,y\n", "", "x,y\n1,2\n", "y;x\n"}, want: "x[1] y[2]"},
		"no Parquet rows":     {parts: []string{parquetRows[numberRow](), "G\n1\n"}, want: "G[1]"},
		"no complete row":     {parts: []string{"g,y\nNA,1\n,2\n", "g,y\na,3\n"}, want: "g[a] [-1 -1 0] y[1 2 3]"},
		"mostly words":        {parts: []string{"g,y\n1,1\n", "g,y\na,2\nb,3\n"}, want: "g[1 a b] [0 1 2] y[1 2 3]"},
		"a row like a header": {parts: []string{"a,b\na,c\na,b c\n", "d,e\n"}, want: "1[a d] [0 0 0 1] 2[b b c c e] [0 2 1 3]"},
		"a header like a row": {parts: []string{"g,h\ng,b\n", "g,h\nc,d\ne,f\ne,f\n"}, want: "g[c e g] [2 0 1 1] h[b d f] [0 1 2 2]"},
		"converted": {parts: []string{gzipped("g,y\né,1\n"), littleEndian("\uFEFFg,y\né,2\n"), gzipped(parquetRows(struct {
			G string `parquet:"g"`
			Y int    `parquet:"y"`
		}{"é", 3}))}, want: "g[é] [0 0 0] y[1 2 3]", copy: "g,y\né,1\né,2\né,3\n"},
		"quoted codes":      {parts: []string{"g,y\n\"345.1\",1\n\"345.10\",2\n\"50\",3"}, kind: Category, want: "g[50 345.1 345.10] [1 2 0] y[1 2 3]", copy: "g,y\n\"345.1\",1\n\"345.10\",2\n\"50\",3\n"},
		"quoted numbers":    {parts: []string{"g,y\n\"345.1\",1\n\"345.10\",2\n"}, want: "g[345.1 345.1] y[1 2]", copy: "g,y\n345.1,1\n345.10,2\n"},
		"needed quotes":     {parts: []string{"g,y\n\"1,000.0\",1\n1000.0,2\n\"\",3\n"}, kind: Category, want: "g[1000] [0 0 -1] y[1 2 3]"},
		"bare codes":        {parts: []string{"g,y\n345.1,1\n345.10,2\n"}, kind: Category, want: `g[345.1] [0 0] y[1 2] !in column "g", "345.1", "345.10" are read as "345.1"`},
		"typed codes":       {parts: []string{parquetRows(textRow{"345.1"}, textRow{"345.10"}), "G\n345.10\n"}, kind: Category, want: "G[345.1 345.10] [0 1 1]"},
		"numbers as text":   {parts: []string{parquetRows(textRow{"1.000"}, textRow{" 2,5"}, textRow{"NA"})}, want: "G[1000 2.5 NaN]"},
		"only NA":           {parts: []string{parquetRows(textRow{"NA"}, textRow{""})}, want: "G[NA] [0 -1]"},
		"typed infinity":    {parts: []string{"G\n1\n", parquetRows(numberRow{1}, numberRow{math.Inf(1)})}, want: `error: 1: row 2, column "G": "+Inf" is not`},
		"a mark by value":   {parts: []string{"x,y\n-99.0,1\n", "x;y\n-99,00;-9,9e1\n2;3\n"}, o: Options{Missing: []string{"-99"}}, kind: Category, want: "x[2] [-1 -1 0] y[1 NaN 3]"},
		"a typed mark":      {parts: []string{parquetRows(numberRow{-99}, numberRow{1})}, o: Options{Missing: []string{"-99.0"}}, want: "G[NaN 1]"},
		"a mark among text": {parts: []string{parquetRows(textRow{"NA"}, textRow{"x"})}, o: Options{Missing: []string{"NA"}}, want: "G[x] [-1 0]"},
		"an idle mark":      {parts: []string{"x\n1\n", "x\n-9\n"}, o: Options{Missing: []string{"", "-9", "-99"}}, want: `x[1 NaN] !the mark "-99" of [Missing] matches no cell of the columns in use`},
	} {
		t.Run(name, func(t *testing.T) {
			var pairs []string
			for i, text := range c.parts {
				pairs = append(pairs, fmt.Sprint(i), text)
			}
			table := open(t, Files(c.o, save(t, pairs...)...))
			if got := summary(t, table, c.kind); got != c.want && (!strings.HasPrefix(c.want, "error") || !strings.HasPrefix(got, c.want)) {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
			if got := copied(t, table); c.copy != "" && got != c.copy {
				t.Errorf("the copy is %q", got)
			}
		})
	}
}

func TestAnIDIsJudgedOnTheWhole(t *testing.T) {
	groups := "g,y\n"
	for i := range 30 {
		groups += fmt.Sprintf("c%d,1\n", i)
	}
	paths := save(t, "a", groups, "b", groups)
	if one, both := summary(t, open(t, Files(Options{}, "a"))), summary(t, open(t, Files(Options{}, paths...))); !strings.Contains(one, "an id") || strings.Contains(both, "error") {
		t.Errorf("one part: %s\nboth: %s", one, both)
	}
}

func TestRefusedParts(t *testing.T) {
	save(t, "a", "x,y\n1,2\n", "b", "x,z\n1,2\n", "header", "x,y\n", "empty", "", "hidden/_SUCCESS", "", "notes", "see,above\n")
	for paths, want := range map[string]string{
		"a b": `b: its columns are "x", "z", but those of a are "x", "y"`, "a ./a": "./a is given twice", "a -": "read twice", "a .": "given twice",
		"header empty": "no rows", "hidden": "no files", "a c": "open c:", "": "neither files nor columns", "a notes": "its columns are",
	} {
		if _, err := Files(Options{}, strings.Fields(paths)...).Open(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", paths, err)
		}
	}
}

func TestAPartThatChangesIsAnError(t *testing.T) {
	for _, text := range []string{"G\n2\n", gzipped("G\n2\n"), parquetRows(numberRow{2})} {
		table := open(t, Files(Options{}, save(t, "a", "G\n1\n", "b", text)...))
		must(0, os.WriteFile("b", []byte("G\n3\n4\n"), 0o600))
		_, parsing := table.Parse(t.Context(), []Request{{0, Auto}})
		_, copying := table.Excerpt(t.Context(), []int{1})
		if !errors.Is(parsing, errChanged) || !errors.Is(copying, errChanged) || !strings.HasPrefix(parsing.Error(), "b: ") {
			t.Errorf("%q: %v; %v", text, parsing, copying)
		}
	}
}

func TestFolders(t *testing.T) {
	hive := open(t, Files(Options{}, filepath.Join("testdata", "hive")))
	if c := must(hive.column(must(hive.Index("yr")), Category)); fmt.Sprint(c.Levels, len(c.Codes), c.Codes[14:16]) != "[2020 2021] 30 [0 1]" {
		t.Error(c)
	}
	save(t, "d/land=NA/n=1/a.csv", "x\n1\n", "d/land=a%2Fb/n=2/a.csv.gz", gzipped("x\n2\n3\n"), "d/land="+nullPartition+"/n=3/a=b.csv", "n,x\n7,4\n",
		"d/_SUCCESS", "", "d/.a.csv.crc", "\x00", "d/_temporary/b.csv", "z\n1\n")
	table := open(t, Files(Options{}, "d"))
	if got := summary(t, table); got != "x[1 4 2 3] land[NA a/b] [0 -1 1 1] n[1 7 2 2]" {
		t.Error(got)
	}
	if file, row := table.Locate(3); row != 1 || filepath.Base(table.Files()[file]) != "a.csv.gz" || fmt.Sprint(table.row(3)) != "[3 a/b 2]" {
		t.Error(file, row, table.row(3))
	}
}

func TestAThousandFilesGiveOneLineAndStayClosed(t *testing.T) {
	var pairs []string
	for i := range 1000 {
		text := fmt.Sprintf("x,y\n%d,1\n", i)
		if i%10 == 1 {
			text = gzipped(text)
		}
		pairs = append(pairs, fmt.Sprintf("d/%04d", i), text)
	}
	save(t, pairs...)
	before, _ := os.ReadDir("/proc/self/fd") // where there is one
	table := open(t, Files(Options{}, "d"))
	x := must(table.column(0, Auto)).Numbers
	after, _ := os.ReadDir("/proc/self/fd")
	held := slices.ContainsFunc(table.parts, func(p *part) bool { return p.content != nil })
	if len(after) > len(before)+2 || held || !slices.IsSorted(x) || x[999] != 999 {
		t.Errorf("%d more files are open; content is held: %v", len(after)-len(before), held)
	}
	if got := table.Describe(); got != "read 1000 rows and 2 columns from d (1000 files, separated by commas, gzip)" {
		t.Error(got)
	}
}

func TestUnusualTextIsData(t *testing.T) {
	labels := []string{"#a", "G", "NA", "007", "", "TRUE", "true", " x", "Total"}
	const want = "G[ x #a 007 G NA TRUE Total true] [1 3 4 2 -1 5 7 0 6] n[0 1 2 3 4 5 6 7 NaN]"
	table := open(t, Memory(Labels("G", labels), Numbers("n", []float64{0, 1, 2, 3, 4, 5, 6, 7, math.NaN()})))
	for _, from := range []string{"memory", "Parquet", "a copy of Parquet"} {
		if got := summary(t, table); got != want {
			t.Errorf("from %s: %s", from, got)
		}
		path := filepath.Join(t.TempDir(), "a.parquet")
		must(must(table.Excerpt(t.Context(), indices.UpTo(len(labels)))).Write(path, WriteOptions{}))
		table = open(t, Files(Options{}, path))
	}
}

func TestMemory(t *testing.T) {
	sizes := Column{Name: "size", Levels: []string{"small", "unused", "large"}, Codes: []int{2, -1, 0}}
	table := open(t, Memory(Numbers("n", []float64{10, 2, 10}), sizes, Labels("code", []string{"10", "9.0", "9"})))
	if got := summary(t, table, Category); got != "n[2 10] [1 0 1] size[small unused large] [2 -1 0] code[9 9.0 10] [2 1 0]" {
		t.Error(got)
	}
	if got := copied(t, table); got != "n,size,code\n10,large,\"10\"\n2,,\"9.0\"\n10,small,\"9\"\n" || table.Files() != nil || table.Describe() != "read 3 rows and 3 columns from memory" {
		t.Error(got, table.Files(), table.Describe())
	}
	one := Numbers("a", []float64{1})
	for want, columns := range map[string][]Column{
		"but the first has 1": {one, Numbers("b", nil)}, "a name of its own": {one, one}, "no rows": {Labels("a", nil)},
		"the code 1": {{Name: "a", Levels: []string{"x"}, Codes: []int{1}}}, "a level twice": {{Name: "a", Levels: []string{"x", "x"}, Codes: []int{1}}},
		"not a finite": {Numbers("a", []float64{math.Inf(-1)})}, "labels, not numbers": {Labels("a", []string{"1"})},
	} {
		table, err := Memory(columns...).Open(t.Context())
		if err == nil {
			_, err = table.column(0, Number)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %s: %v", want, err)
		}
	}
}

func TestPrepend(t *testing.T) {
	table := open(t, Files(Options{}, save(t, "a", ".row;.row.1;x\n1;2;0,5\n3;4;1,5\n")...))
	e := must(table.Excerpt(t.Context(), []int{1}))
	must(0, table.Close())
	renamed := e.Prepend(Numbers(".row", []float64{1e14}), Numbers(".weight", []float64{1e21}), Labels(".file", []string{"NA"}))
	if got := fmt.Sprint(renamed, e.Names(), e.Rows()); got != "[[.row .row.2]] [.row .weight .file .row.2 .row.1 x] [[100000000000000 1e+21 NA 3 4 1.5]]" {
		t.Error(got)
	}
	var out strings.Builder
	must(table.Derive([]string{"a"}, [][]string{{"=1"}}).Write("-", WriteOptions{Stdout: &out}))
	if _, err := os.Stat("-"); err == nil || out.String() != "a\n'=1\n" {
		t.Errorf("standard output has %q, and a file: %v", out.String(), err == nil)
	}
}
