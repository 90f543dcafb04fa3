package table

import (
	"errors"
	"fmt"
	"maps"
	"math"

	"github.com/parquet-go/parquet-go"

	"github.com/pith/pith/internal/plural"
)

// Memory is a table of columns of equal length. Nothing in them is interpreted:
// "NA" and "007" are labels like any other, and only NaN and the code −1 are
// missing. Levels keep their order. The slices are neither copied nor changed.
func Memory(columns ...Column) Source { return Source{columns: columns} }

// Numbers returns a column of the values, where NaN is missing.
func Numbers(name string, values []float64) Column { return Column{Name: name, Numbers: values} }

// Labels returns a category of the values, where "" is missing. Its levels are sorted, by value if all are numbers.
func Labels(name string, values []string) Column {
	codes := map[string]int{}
	for _, value := range values {
		codes[value] = missingCode
	}
	delete(codes, "")
	numbers := map[string]float64{}
	for level := range codes {
		number, ok := pointField.style.parse([]byte(level))
		if !ok {
			clear(numbers)
			break
		}
		numbers[level] = number
	}
	c := Column{Name: name, Levels: sortLevels(maps.Keys(codes), numbers), Codes: make([]int, len(values))}
	for code, level := range c.Levels {
		codes[level] = code
	}
	codes[""] = missingCode
	for row, value := range values {
		c.Codes[row] = codes[value]
	}
	return c
}

func (c Column) isCategory() bool { return c.Levels != nil || c.Codes != nil }

func (c Column) rows() int { return len(c.Numbers) + len(c.Codes) }

func (c Column) check(rows int) error {
	switch {
	case c.isCategory() && c.Numbers != nil:
		return errors.New("has both numbers and levels")
	case c.rows() != rows:
		return fmt.Errorf("has %s, but the first has %d", plural.Count(c.rows(), "row"), rows)
	case len(distinct(c.Levels)) < len(c.Levels):
		return errors.New("has a level twice")
	}
	for row, code := range c.Codes {
		if code < missingCode || code >= len(c.Levels) {
			return fmt.Errorf("has the code %d in row %d, but %s", code, row+1, plural.Count(len(c.Levels), "level"))
		}
	}
	return nil
}

func (t *Table) openMemory(columns []Column) error {
	p := &part{name: "memory", rows: columns[0].rows()}
	for col, c := range columns {
		if _, taken := t.position[c.Name]; taken || c.Name == "" {
			return fmt.Errorf("column %d needs a name of its own, and has %q", col+1, c.Name)
		}
		t.position[c.Name] = col
		if err := c.check(p.rows); err != nil {
			return fmt.Errorf("column %q %w", c.Name, err)
		}
		p.fields = append(p.fields, c.field())
	}
	if p.rows == 0 {
		return errNoTypedRows
	}
	t.source, t.parts, t.fields, t.given = p.name, []*part{p}, p.fields, columns
	return nil
}

// field describes a column of the caller's.
func (c Column) field() field {
	f := field{name: c.Name, style: pointField.style, typing: typedText}
	f.cell = func(row int) []byte {
		if c.Codes[row] == missingCode {
			return nil
		}
		return []byte(c.Levels[c.Codes[row]])
	}
	if !c.isCategory() {
		f.typing, f.node = typedNumber, parquet.Leaf(parquet.DoubleType)
		f.cell = func(row int) []byte { return spellFloat(nil, c.Numbers[row], 64) }
	}
	return f
}

// borrow takes a column of the caller's as it is parsed already.
func borrow(c Column, kind Kind) (parsedColumn, error) {
	p := parsedColumn{Column: c, numbers: vector[float64]{values: c.Numbers}}
	for row, value := range c.Numbers {
		if math.IsInf(value, 0) {
			return p, fmt.Errorf("row %d, column %q: %v is not a finite number", row+1, c.Name, value)
		}
		if math.IsNaN(value) {
			p.missing++
		}
	}
	if !c.isCategory() {
		return p, nil
	}
	if kind == Number {
		return p, fmt.Errorf("column %q holds labels, not numbers", c.Name)
	}
	p.Levels = append([]string{}, c.Levels...)
	used := make([]bool, len(c.Levels))
	var levels []string // a factor may have many that no row has
	for _, code := range c.Codes {
		if code == missingCode {
			p.missing++
		} else if !used[code] {
			used[code], levels = true, append(levels, c.Levels[code])
		}
	}
	if err := checkLevels(levels, len(c.Codes)-p.missing); err != nil {
		return p, fmt.Errorf("column %q %w", c.Name, err)
	}
	return p, nil
}
