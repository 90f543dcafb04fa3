package datasets

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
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

// parseFields reads comma-separated text after its first lines. Without fields, it takes every column as numbers.
func parseFields(text []byte, skip int, fields []field) (*mat.Dense, error) {
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[skip:]
	if fields == nil {
		for at := range strings.Count(lines[0], ",") + 1 {
			fields = append(fields, field{at: at})
		}
	}
	table := mat.NewDense(len(lines), len(fields), nil)
	for i, line := range lines {
		cells := strings.Split(line, ",")
		for j, f := range fields {
			value, err := f.value(strings.TrimSpace(cells[f.at]))
			if err != nil {
				return nil, fmt.Errorf("line %d: %s: %w", skip+i+1, f.name, err)
			}
			table.Set(i, j, value)
		}
	}
	return table, nil
}

func (f field) value(cell string) (float64, error) {
	if f.levels == nil {
		return strconv.ParseFloat(cell, 64)
	}
	// Adult's test file ends each line with a full stop.
	level := slices.Index(f.levels, strings.TrimSuffix(cell, "."))
	if level < 0 {
		return 0, fmt.Errorf("%q is not among %q", cell, f.levels)
	}
	return float64(level), nil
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
