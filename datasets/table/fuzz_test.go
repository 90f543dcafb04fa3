package table

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

func checkRead(t *testing.T, raw []byte, o Options) {
	o.MaxMemory = 16 << 20
	table, err := readText(string(raw), o)
	if err != nil {
		return
	}
	for col, name := range table.Names()[:min(len(table.fields), 20)] {
		if found, err := table.Index(name); found != col || err != nil {
			t.Fatalf("column %d, %q, is found at %d: %v", col, name, found, err)
		}
		c, err := table.column(col, Auto)
		if err == nil && len(c.Numbers)+len(c.Codes) != table.Len() {
			t.Fatalf("column %q is not as long as the table", name)
		}
		for _, code := range c.Codes {
			if code < -1 || code >= len(c.Levels) {
				t.Fatalf("code %d among %d levels", code, len(c.Levels))
			}
		}
	}
	if _, err := table.Excerpt(t.Context(), []int{table.Len() - 1}); err != nil {
		t.Fatalf("a row that was indexed cannot be read: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range resaved {
		f.Add([]byte(text), uint8(0))
	}
	f.Fuzz(func(t *testing.T, raw []byte, choice uint8) {
		checkRead(t, raw, Options{Header: Header(choice % 3), Skip: int(choice >> 7), Separator: "\x00\x00; "[choice>>2&3]})
	})
}

func FuzzReadBinary(f *testing.F) {
	for _, path := range must(filepath.Glob("testdata/*.[px][al]*")) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, raw []byte) { checkRead(t, raw, Options{}) })
}

// What appendCell quotes, split gives back.
func FuzzSplit(f *testing.F) {
	f.Add([]byte(`a"b`), []byte("c,\nd"))
	f.Add([]byte(` "`), []byte(""))
	f.Fuzz(func(t *testing.T, a, b []byte) {
		record := endRecord(appendCell(appendCell(nil, a, ','), b, ','))
		cells, n, err := split(record, ',', true, nil)
		want := func(cell []byte) []byte { return trim(bytes.ReplaceAll(cell, []byte("\r\n"), []byte("\n"))) }
		if err != nil || n != len(record) || len(cells) != 2 || !bytes.Equal(cells[0], want(a)) || !bytes.Equal(cells[1], want(b)) {
			t.Fatalf("%q gives %q, %v", record, cells, err)
		}
	})
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"-0.000123456789012345678", "9007199254740993", "1e-400", "1,234.5", "1 234,5", ".", "0x1p2", ".0", "１２"} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseFloat(text, 64)
		got, ok := parsePlain([]byte(text), '.')
		if ok != (err == nil && decimal.MatchString(text)) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gives %v, %v; strconv gives %v, %v", text, got, ok, want, err)
		}
		for _, mark := range []byte{0, '.', ','} {
			if value, ok := (style{decimal: mark}).parse([]byte(text)); ok && (math.IsNaN(value) || math.IsInf(value, 0)) {
				t.Fatalf("%q gives %v", text, value)
			}
		}
	})
}
