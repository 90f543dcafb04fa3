package table

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestParquetFromPyarrow(t *testing.T) {
	empty := open(t, Files(Options{}, "testdata/empty-row-group.parquet"))
	if got := summary(t, empty); empty.Len() != 6 || strings.HasPrefix(got, "error") || strings.Count(copied(t, empty), "\n") != 7 {
		t.Error(got)
	}
	codes := open(t, Files(Options{}, "testdata/codes.parquet"))
	if got := must(codes.column(must(codes.Index("g")), Category)).Levels; fmt.Sprint(got) != "[250 345.1 345.10]" {
		t.Error(got)
	}
}

func TestParquetKeepsItsTypes(t *testing.T) {
	source, path := open(t, Files(Options{}, "testdata/types.parquet")), filepath.Join(t.TempDir(), "a.parquet")
	must(must(source.Excerpt(t.Context(), []int{0, 1})).Write(path, WriteOptions{}))
	again := open(t, Files(Options{}, path))
	for col, f := range source.fields {
		if f.node != nil && !parquet.EqualNodes(f.node, again.fields[col].node) {
			t.Errorf("%s is %v, and its copy %v", f.name, f.node, again.fields[col].node)
		}
	}
	if spelt(again) != spelt(source) {
		t.Error(spelt(again))
	}
	for name, want := range map[string]float64{"single": 0.1, "half": -1.5, "decimal": -12.5, "int8": -3, "uint": 1 << 64} {
		if got := must(source.column(must(source.Index(name)), Auto)).Numbers[0]; got != want {
			t.Errorf("%s is %v", name, got)
		}
	}
	if _, err := source.Index("list"); !strings.Contains(fmt.Sprint(err), "holds lists") {
		t.Error(err)
	}
}

// The files are from apache/parquet-testing, and are not part of this project.
func TestUnsupportedParquetFeaturesAreNamed(t *testing.T) {
	for name, want := range map[string]string{
		"column_chunk_key_value_metadata": "key without a value", "datapage_v2_empty_datapage.snappy": "only nulls", "hadoop_lz4_compressed": "Hadoop's LZ4",
	} {
		raw, err := os.ReadFile(filepath.Join(os.Getenv("PITH_DATA"), "..", "cases", "parquet-testing", name+".parquet"))
		if errors.Is(err, os.ErrNotExist) {
			t.Skip("not beside PITH_DATA")
		}
		if got := parsed(string(raw), Options{}); !strings.Contains(got, want) || strings.Contains(got, "damaged") {
			t.Errorf("%s: %s", name, got)
		}
	}
}

// writeWide writes columns of random doubles, but with each row's position in the first.
func writeWide(path string, rows, columns int, options ...parquet.WriterOption) {
	schema := parquet.Group{}
	for col := range columns {
		schema[fmt.Sprintf("x%02d", col)] = parquet.Optional(parquet.Leaf(parquet.DoubleType))
	}
	file, random := must(os.Create(path)), rand.New(rand.NewPCG(1, 2))
	writer := parquet.NewWriter(file, append(options, parquet.NewSchema("wide", schema), parquet.Compression(&parquet.Snappy))...)
	record := make(parquet.Row, columns)
	for row := range rows {
		for col := range record {
			record[col] = parquet.DoubleValue(random.NormFloat64()).Level(0, 1, col)
		}
		record[0] = parquet.DoubleValue(float64(row)).Level(0, 1, 0)
		must(writer.WriteRows([]parquet.Row{record}))
	}
	must(0, errors.Join(writer.Close(), file.Close()))
}

func TestOnlyTheColumnsInUseAreRead(t *testing.T) {
	const rows = 25_000
	path := filepath.Join(t.TempDir(), "wide.parquet")
	writeWide(path, rows, 21, parquet.MaxRowsPerRowGroup(10_000), parquet.PageBufferSize(50_000))
	chosen := []int{0, 1, 1, 6271, 6272, 6273, 9999, 10_000, rows - 1}
	for i, row := range must(open(t, Files(Options{}, path)).Excerpt(t.Context(), chosen)).Rows() {
		if row[0] != fmt.Sprint(chosen[i]) {
			t.Errorf("row %d is copied as %s", chosen[i], row[0])
		}
	}
	raw := must(os.ReadFile(path))
	for _, group := range must(parquet.OpenFile(bytes.NewReader(raw), int64(len(raw)))).Metadata().RowGroups {
		for _, c := range group.Columns[3:] {
			clear(raw[c.MetaData.DataPageOffset:][:c.MetaData.TotalCompressedSize])
		}
	}
	must(0, os.WriteFile(path, raw, 0o600))
	table := open(t, Files(Options{MaxMemory: 1 << 20}, path)) // a quarter of the file
	for row, value := range must(table.Columns(t.Context(), []Request{{0, Auto}, {1, Auto}, {2, Auto}}))[0].Numbers {
		if value != float64(row) {
			t.Fatalf("row %d is %v", row, value)
		}
	}
	if _, err := table.column(3, Auto); !strings.Contains(fmt.Sprint(err), "damaged") {
		t.Errorf("a column that was wiped: %v", err)
	}
}

func BenchmarkWideParquet(b *testing.B) {
	path := filepath.Join(b.TempDir(), "wide.parquet")
	writeWide(path, 3_000_000, 21, parquet.MaxRowsPerRowGroup(1<<20))
	for _, columns := range []int{3, 21} {
		b.Run(fmt.Sprintf("columns=%d", columns), func(b *testing.B) {
			requests := make([]Request, columns)
			for col := range requests {
				requests[col].Column = col
			}
			b.ReportAllocs()
			for b.Loop() {
				table := must(Files(Options{}, path).Open(b.Context()))
				must(0, errors.Join(must(table.Parse(b.Context(), requests)).Close(), table.Close()))
			}
		})
	}
}
