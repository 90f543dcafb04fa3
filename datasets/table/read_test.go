package table

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

func readText(text string, o Options) (*Table, error) {
	o.Stdin = strings.NewReader(text)
	return Files(o, "-").Open(context.Background())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (t *Table) column(col int, kind Kind) (Column, error) {
	columns, err := t.Columns(context.Background(), []Request{{col, kind}})
	if err != nil {
		return Column{}, err
	}
	return columns[0], nil
}

// row returns the cells of a row as they were typed.
func (t *Table) row(row int) (cells []string) {
	for _, c := range must(t.Excerpt(context.Background(), []int{row})).columns {
		cells = append(cells, c.cells[0])
	}
	return cells
}

// parsed spells every column of the text, or gives the first error.
func parsed(text string, o Options) string {
	t, err := readText(text, o)
	if err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for col := range t.Names() {
		switch c, err := t.column(col, Auto); {
		case err != nil:
			return "error: " + err.Error()
		case t.IsIndex(col):
			parts = append(parts, "index")
		case c.Numbers != nil:
			parts = append(parts, fmt.Sprint(c.Name, c.Numbers))
		default:
			parts = append(parts, fmt.Sprint(c.Name, c.Levels, c.Codes))
		}
	}
	return strings.Join(parts, " ")
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(text)))
	must(0, w.Close())
	return packed.String()
}

func littleEndian(text string) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	return string(raw)
}

const (
	cleanHeader = "g,x,n\n"
	cleanRows   = "é,1234.5,1\nb,-0.25,2\né,3,30\n"
	clean       = cleanHeader + cleanRows
	twoHeaders  = "id,Pets,,\n,Cat,Dog,Fish\n1,Cat,,Fish\n2,,Dog,Fish\n3,Cat,Dog,\n"
)

var resaved = map[string]string{
	"clean":            clean,
	"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":               strings.ReplaceAll(clean, "\n", "\r"),
	"no last line end": strings.TrimSpace(clean),
	"byte-order mark":  "\uFEFF" + `"g"` + clean[1:],
	"UTF-16":           littleEndian("\uFEFF" + clean),
	"split accent":     strings.Replace(clean, "é", "e\u0301", 1),
	"gzip":             gzipped(clean),
	"tabs":             strings.ReplaceAll(clean, ",", "\t"),
	"pipes":            strings.ReplaceAll(clean, ",", "|"),
	"blanks":           " g   x n\né 1234.5  1 \nb -0.25\t2\né 3 30\n",
	"spaces":           strings.ReplaceAll(clean, ",", " , "),
	"quotes":           `"g", "x" ,"n"` + "\n\"é\",\"1,234.5\",\"1\"\nb,−0.25,2.0\né,3,3e1\n",
	"decimal commas":   "g;x;n\né;1.234,5;1\nb;-0,25;2\né;3;30\n",
	"spaced thousands": "g;x;n\né;1\u00a0234,5;1\nb;-0,25;2\né;3;30\n",
	"sep line":         "sep=:\r\n" + strings.ReplaceAll(clean, ",", ":"),
	"titles":           "Survey, 2024\n\nBy hand\n" + clean,
	"padded titles":    "Survey,,\nRows,3,\n,,\n" + clean + ",,\n",
	"comments":         "# a, b, c\n" + cleanHeader + "# more\n" + cleanRows,
	"NumPy's header":   "# " + clean,
	"units":            cleanHeader + ",kg,-\n" + cleanRows,
	"totals":           clean + "Total,1237.25,33\n",
	"repeated header":  "g,x,n\né,1234.5,1\ng,x,n\nb,-0.25,2\né,3,30\n",
	"blank rows":       "\n" + strings.ReplaceAll(clean, "\n", "\n \n") + "\x1a",
	"empty margins":    ",g,x,n,\n,é,1234.5,1,\n,b,-0.25,2,\n,é,3,30,\n",
	"rows end in ,":    cleanHeader + strings.ReplaceAll(cleanRows, "\n", ",\n"),
}

func TestResavedFilesReadAsTheCleanOne(t *testing.T) {
	const want = "g[b é] [1 0 1] x[1234.5 -0.25 3] n[1 2 30]"
	for name, text := range resaved {
		if got := parsed(text, Options{}); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestLayouts(t *testing.T) {
	const adult = "39, State-gov, 77516, <=50K\n50, ?, 83311, >50K\n\n"
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{adult, Options{}, "1[39 50] 2[State-gov] [0 -1] 3[77516 83311] 4[<=50K >50K] [0 1]"},
		{adult, Options{Names: []string{"a", "b", "c", "d"}}, "a[39 50] b[State-gov] [0 -1] c[77516 83311] d[<=50K >50K] [0 1]"},
		{"|1x3 Cross validator\n25, Private, <=50K.\n38, Private, >50K.\n", Options{}, "1[25 38] 2[Private] [0 0] 3[<=50K. >50K.] [0 1]"},
		{"\"fixed acidity\";\"job\"\n7.4;\"a;b\"\n7.8;\"c\"\n", Options{}, "fixed acidity[7.4 7.8] job[a;b c] [0 1]"},
		{"x,sex\n1,NA\nNA,f\n.,None\n", Options{}, "x[1 NaN NaN] sex[None f] [-1 1 0]"},
		{"land,x\nNA,-999\nDE,2\n", Options{Missing: []string{"-999"}}, "land[DE NA] [1 0] x[NaN 2]"},
		{"\"\",\"x\"\n\"1\",5\n\"2\",6\n", Options{}, "index x[5 6]"},
		{",0,1\n0,5,7\n1,6,8\n", Options{}, "index 0[5 6] 1[7 8]"},
		{"\"x\" \"y\"\n\"1\" 5 7\n\"2\" 6 8\n", Options{}, "index x[5 6] y[7 8]"},
		{"a,b\n\"x\r\ny\",\"say \"\"hi\"\"\"\n\"Big\" Jim,5\" tall\n", Options{}, `a["Big" Jim x y] [1 0] b[5" tall say "hi"] [1 0]`},
		{"city\nNew York\nSan Jose\n", Options{}, "city[New York San Jose] [0 1]"},
		{"u,v\nu,w\nz,v\n", Options{}, "1[u z] [0 0 1] 2[v w] [0 1 0]"},
		{"1,,\n2,3,4\n5,6,7\n", Options{}, "1[1 2 5] 2[NaN 3 6] 3[NaN 4 7]"},
		{"a,a\n1,2\n", Options{}, "a[1] a.2[2]"},
		{"#id,c\n1,x\n2,#f\n", Options{}, "#id[1 2] c[#f x] [1 0]"},
		{"x;y\n1,234;1\n", Options{Decimal: ','}, "x[1.234] y[1]"},
		{"x;y\n1,234;1\n", Options{Decimal: '.'}, "x[1234] y[1]"},
		{"x;y\n1,234;0,5\n", Options{}, "x[1.234] y[0.5]"},
		{"x,y\n1.234,1\n", Options{}, "x[1.234] y[1]"},
		{"x\n1,5\n2,5\n", Options{Separator: ';'}, "x[1.5 2.5]"},
		{"p,q\nx,y\n1,2\n", Options{Skip: 1}, "x[1] y[2]"},
		{"1,2\n3,4\n", Options{Header: WithHeader}, "1[3] 2[4]"},
		{"a,b\nc,d\n", Options{Header: NoHeader}, "1[a c] [0 1] 2[b d] [0 1]"},
		{"x,y\n.,.\n1,2\n3,4\n", Options{}, "x[NaN 1 3] y[NaN 2 4]"},
		{"x,y\n-,None\n1,2\n3,4\n", Options{}, "x[NaN 1 3] y[NaN 2 4]"},
		{"MZ,DZ\n1,2\n", Options{}, "MZ[1] DZ[2]"},
		{"rownames,x\n1,5\n2,6\n", Options{}, "index x[5 6]"},
		{twoHeaders, Options{HeaderRows: 2}, "id[1 2 3] Pets[Cat] [0 -1 0] 3[Dog] [-1 0 0] 4[Fish] [0 0 -1]"},
		{"# a, b\nQ1,Q2\nTall?,Team?\n\n\"{1,\n2}\",{3}\n5,a\n6,b\n", Options{HeaderRows: 3}, "Q1[5 6] Q2[a b] [0 1]"},
		{"id,Smoke\n,Response\n1,Yes\n2,No\n", Options{HeaderRows: 2}, "id[1 2] Smoke[No Yes] [1 0]"},
		{"1,2\n3,4\n", Options{HeaderRows: 1}, "1[3] 2[4]"},
		{"\xff\n1\n", Options{Encoding: "windows-1251"}, "я[1]"},
		{littleEndian("é\n1\n"), Options{Encoding: "utf-16le"}, "é[1]"},
	} {
		if got := parsed(c.text, c.o); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for _, c := range []struct {
		text string
		o    Options
		want string
	}{
		{"x,y\n1,1\n\n2,1\n3o,1\n4,1\n", Options{}, `row 3, column "x": "3o" is not`},
		{"x,y\n$1,1\n$2,1\n", Options{}, `row 1, column "x": "$1" is not`},
		{"x,y\n1,1\nInf,1\n", Options{}, `"Inf" is not a plain, finite`},
		{"x,y\n\"1,234\",1\n", Options{}, "[Decimal] point or [Decimal] comma"},
		{"x;y\n1.234;1\n", Options{}, "[Decimal] point or [Decimal] comma"},
		{"x;y\n1.5;1\n2,5;1\n", Options{}, `"2,5" does not fit the column's decimal mark`},
		{"x\n1,5\n2,5\n", Options{}, "[Separator]"},
		{"0,1,2\n5,6,7\n", Options{}, "[Header] yes or [Header] no"},
		{"a,b,c\r\n1,2,3\r\n4,5\r\n6,7,8\r\n", Options{}, "line 3 has 2 cells"},
		{"a,b\n1,2\n3,4,5\n6,7\n", Options{}, "line 3 has 3 cells"},
		{"a,b\n1,2,3,4\n5,6,7,8\n", Options{}, "line 1 has 2 cells"},
		{"a,b\n1,2\n3,\"4\n5,6\n", Options{}, "line 3: a quote is opened"},
		{twoHeaders, Options{}, "[HeaderRows]"},
		{"Q1,Q2\nTall?,Team?\n{1},{3}\n5,a\n6,b\n7,a\n", Options{}, "[HeaderRows]"},
		{clean, Options{HeaderRows: 4}, "no rows"},
		{"x\n" + strings.Repeat("1\n", 700), Options{HeaderRows: 600}, "[HeaderRows] is 600"},
		{" \n", Options{}, "empty"},
		{"a,b\n", Options{}, "no rows"},
		{clean, Options{Skip: 9}, "[Skip] 9"},
		{clean, Options{Names: []string{"a"}}, "[Names] has 1 name"},
		{clean, Options{Sheet: "1"}, "[Sheet]"},
		{clean, Options{Encoding: "klingon"}, "unknown encoding"},
		{"a\n\xe9\n", Options{Encoding: "utf8"}, "line 2 is not UTF-8"},
		{strings.ReplaceAll(clean, "é", "\xe9"), Options{}, "[Encoding] windows-1252"},
		{littleEndian(clean), Options{}, "[Encoding] utf-16le"},
		{gzipped(clean)[:30], Options{}, "gzip"},
		{"\xd0\xcf\x11\xe0", Options{}, ".xls"},
		{strings.Repeat("\x01\x02\x03", 99), Options{}, "binary"},
		{"r\x02\x01\x00\x03\x00\x1e" + strings.Repeat("\x00", 99), Options{}, "Stata, SPSS, SAS or R, which pith does not read; export"},
		{gzipped(gzipped(strings.Repeat(clean, 9))), Options{}, "a .gz file"},
		{"<!DOCTYPE html>\n<p>1,2\n", Options{}, "a .html file"},
		{`[{"a":1,"b":2}]`, Options{}, "a .json file"},
		{"{\"a\":1}\n{\"a\":2}\n", Options{}, "a .ndjson file"},
		{"PK\x03\x04", Options{}, "damaged"},
		{"PAR1\x15\x00", Options{}, "damaged"},
	} {
		if got := parsed(c.text, c.o); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, c.want) {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRowNamesAreNoted(t *testing.T) {
	if got := must(readText("x,y,z\n1.5,1,1,0\n2.5,0,3,0\n", Options{})).Describe(); !strings.Contains(got, "row name") {
		t.Error(got)
	}
}

func TestIndex(t *testing.T) {
	table := must(readText("Body Mass ,ab,AB,1\n1,2,3,4\n", Options{Header: WithHeader}))
	for name, want := range map[string]int{"body\u00a0MASS": 0, "ab": 1, "AB": 2, "1": 3, "2": 1} {
		if got, err := table.Index(name); got != want || err != nil {
			t.Errorf("Index(%q) = %d, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{"body_mas": `did you mean "Body Mass"`, "5": "from 1 to 4", "Ab": "exact name"} {
		if _, err := table.Index(name); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("Index(%q): %v", name, err)
		}
	}
}

func TestLargeFileIsReadFromDisk(t *testing.T) {
	const rows = 40_000
	text := []byte("i,note\r\n")
	for i := range rows {
		text = fmt.Appendf(text, "%d,\"line\r\n%d\"\r\n", i, i%7)
	}
	path := filepath.Join(t.TempDir(), "large.csv")
	must(0, os.WriteFile(path, text, 0o600))
	table := must(Files(Options{MaxMemory: 4 << 20}, path).Open(t.Context()))
	columns := must(table.Columns(t.Context(), []Request{{0, Auto}, {1, Auto}}))
	if table.parts[0].content.held() != 0 || table.Len() != rows || table.row(rows - 1)[1] != "line\n1" {
		t.Fatalf("%d bytes held, %s", table.parts[0].content.held(), table.Describe())
	}
	for i := range rows {
		if columns[0].Numbers[i] != float64(i) || columns[1].Codes[i] != i%7 {
			t.Fatalf("row %d is misread", i)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := table.Columns(cancelled, []Request{{0, Auto}}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	must(0, os.WriteFile(path, text[1:], 0o600))
	if _, err := table.Excerpt(t.Context(), []int{0}); !errors.Is(err, errChanged) {
		t.Errorf("after a change: %v", err)
	}
	must(0, table.Close())
}

func TestPublishedFiles(t *testing.T) {
	for name, want := range map[string][2]int{
		"adult/adult.data": {32561, 15}, "adult/adult.test": {16281, 15}, "bank/bank.csv": {4521, 17}, "bike/hour.csv": {17379, 17},
		"wine/winequality-red.csv": {1599, 12}, "penguins/penguins.csv": {344, 8}, "usps/zip.test.gz": {2007, 257},
	} {
		t.Run(name, func(t *testing.T) {
			table, err := Files(Options{}, filepath.Join(os.Getenv("PITH_DATA"), name)).Open(t.Context())
			if errors.Is(err, os.ErrNotExist) && os.Getenv("PITH_REQUIRE_DATA") != "1" {
				t.Skip("not in PITH_DATA")
			} else if err != nil {
				t.Fatal(err)
			}
			var all []Request
			for col := range table.Names() {
				all = append(all, Request{Column: col})
			}
			if columns := must(table.Columns(t.Context(), all)); table.Len() != want[0] || len(columns) != want[1] {
				t.Error(table.Describe())
			}
			if col, err := table.Index("weathersit"); err == nil {
				storms := slices.DeleteFunc(must(table.column(col, Category)).Codes, func(code int) bool { return code != 3 })
				if len(storms) != 3 {
					t.Errorf("%d rows of the worst weather", len(storms))
				}
			}
		})
	}
}
