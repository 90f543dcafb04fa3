package datasets

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets/table"
)

// knownFile is a comma-separated file whose bytes are known in advance.
type knownFile struct {
	sha256 string
	// skip counts the lines before the data.
	skip   int
	fields []field
}

// field is a column that is kept. If it has levels, a cell becomes its position among them.
type field struct {
	name   string
	at     int
	levels []string
}

func (k knownFile) parse(raw []byte) (*mat.Dense, error) {
	if got := fmt.Sprintf("%x", sha256.Sum256(raw)); got != k.sha256 {
		return nil, fmt.Errorf("the SHA-256 is %s, not %s", got, k.sha256)
	}
	return parseFields(raw, k.skip, k.fields)
}

// parseFields reads comma-separated text, perhaps gzipped, after its first lines. Without fields, it takes every column as numbers.
func parseFields(raw []byte, skip int, fields []field) (*mat.Dense, error) {
	ctx := context.Background()
	t, err := table.Files(table.Options{Separator: ',', Header: table.NoHeader, Skip: skip, Stdin: bytes.NewReader(raw)}, "-").Open(ctx)
	if err != nil {
		return nil, err
	}
	defer t.Close() //nolint:errcheck // Only read.
	if fields == nil {
		for at := range t.Names() {
			fields = append(fields, field{at: at})
		}
	}
	requests := make([]table.Request, len(fields))
	for j, f := range fields {
		requests[j] = table.Request{Column: f.at, Kind: table.Number}
		if f.levels != nil {
			requests[j].Kind = table.Category
		}
	}
	columns, err := t.Columns(ctx, requests)
	if err != nil {
		return nil, err
	}
	x := mat.NewDense(t.Len(), len(fields), nil)
	for j, column := range columns {
		for _, code := range column.Codes {
			// Adult's test file ends each line with a full stop.
			level := slices.Index(fields[j].levels, strings.TrimSuffix(column.Levels[code], "."))
			column.Numbers = append(column.Numbers, float64(level))
		}
		x.SetCol(j, column.Numbers)
	}
	return x, nil
}

// columns returns the fields of one part of a set, by their names.
func (s source) columns(part int, fields []field) (map[string][]float64, error) {
	tables, err := s.load()
	if err != nil {
		return nil, err
	}
	columns := map[string][]float64{}
	for j, f := range fields {
		columns[f.name] = mat.Col(nil, j, tables[part])
	}
	return columns, nil
}
