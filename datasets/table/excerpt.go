package table

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

// Excerpt is a copy of some whole rows, each cell as its own file meant it. It outlives its table.
// The zero value has no columns.
type Excerpt struct{ columns []outgoing }

// outgoing is a column to write.
type outgoing struct {
	name     string
	cells    []string
	fields   []*field // where each cell came from
	missing  *absence
	verbatim bool // as in Table

	node   parquet.Node // the type that all parts give the column, if any
	values []parquet.Value
}

func newOutgoing(name string, cells []string, f *field, missing *absence) outgoing {
	return outgoing{name: name, cells: cells, fields: slices.Repeat([]*field{f}, len(cells)), missing: missing}
}

// Excerpt copies the rows, which must be in ascending order.
func (t *Table) Excerpt(ctx context.Context, rows []int) (*Excerpt, error) {
	if !slices.IsSorted(rows) || len(rows) > 0 && (rows[0] < 0 || rows[len(rows)-1] >= t.Len()) {
		return nil, fmt.Errorf("the rows to copy must ascend, and be among the %d of %s", t.Len(), t.source)
	}
	columns := t.plainColumns()
	e := &Excerpt{make([]outgoing, len(columns))}
	missing := newAbsence(t.marks)
	for i, col := range columns {
		f := t.fields[col]
		c := newOutgoing(f.name, make([]string, len(rows)), nil, missing)
		c.verbatim = t.verbatim[col].Load()
		if f.node != nil && t.everyPart(col, func(own *field) bool { return own.node != nil && parquet.EqualNodes(own.node, f.node) }) {
			c.node, c.values = f.node, make([]parquet.Value, len(rows))
		}
		e.columns[i] = c
	}
	for done := 0; done < len(rows); {
		file, _ := t.Locate(rows[done])
		p := t.parts[file]
		end, _ := slices.BinarySearch(rows, p.first+p.rows)
		own := make([]int, end-done)
		for i := range own {
			own[i] = rows[done+i] - p.first
		}
		wants := make([]want, len(e.columns))
		for i, col := range columns {
			wants[i] = e.columns[i].want(&p.fields[col], done)
		}
		if err := p.scan(ctx, own, wants); err != nil {
			return nil, err
		}
		done = end
	}
	return e, nil
}

// Derive makes an excerpt of new rows, each with a cell for every name. A column that is
// named as one of the table's follows its decimal mark and its marks for missing values.
// The table may be closed already.
func (t *Table) Derive(names []string, rows [][]string) *Excerpt {
	e, missing := new(Excerpt), newAbsence(t.marks)
	for i, name := range names {
		cells := make([]string, len(rows))
		for row := range rows {
			cells[row] = rows[row][i]
		}
		f := &pointField
		// Where the parts disagree on the decimal mark, nothing says whose a cell is.
		if col, ok := t.position[name]; ok && t.everyPart(col, func(own *field) bool { return own.style == t.fields[col].style }) {
			f = &t.fields[col]
		}
		e.columns = append(e.columns, newOutgoing(name, cells, f, missing))
	}
	return e
}

// want asks a part for the cells from position first on.
func (c *outgoing) want(f *field, first int) want {
	return want{field: f, take: func(b batch) error {
		for i, cell := range b.cells {
			row := first + b.first + i
			c.cells[row], c.fields[row] = string(cell), f
			if c.node != nil && f.cell != nil {
				number, _ := strconv.ParseFloat(c.cells[row], 64) // pith has spelt it
				c.values[row] = parquet.DoubleValue(number)
			} else if c.node != nil {
				c.values[row] = b.values[i].Clone()
			}
		}
		return nil
	}}
}

// Names returns the names of the columns.
func (e *Excerpt) Names() []string {
	names := make([]string, len(e.columns))
	for col, c := range e.columns {
		names[col] = c.name
	}
	return names
}

// Rows returns the cells as CSV output has them, before formulas are guarded: as typed, except that decimal commas become points.
func (e *Excerpt) Rows() [][]string {
	if len(e.columns) == 0 {
		return nil
	}
	rows := make([][]string, len(e.columns[0].cells))
	for _, c := range e.columns {
		numbers := c.plain()
		for i, cell := range c.cells {
			if numbers != nil && numbers[i] != "" && c.fields[i].style.decimal == ',' {
				cell = numbers[i]
			}
			rows[i] = append(rows[i], cell)
		}
	}
	return rows
}

// rowColumn is the column of row numbers, which have no exponent.
const rowColumn = ".row"

// Prepend puts columns in front, each as long as the excerpt. Any of the table's own
// that has the name of one is renamed, as .row to .row.1; it returns the old and new names.
func (e *Excerpt) Prepend(columns ...Column) (renamed [][2]string) {
	var added []outgoing
	names := e.Names()
	for _, c := range columns {
		added, names = append(added, c.outgoing()), append(names, c.Name)
	}
	for col := range e.columns {
		old := names[col]
		if !slices.Contains(names[len(e.columns):], old) {
			continue
		}
		free := old
		for n := 1; slices.Contains(names, free); n++ {
			free = old + "." + strconv.Itoa(n)
		}
		names[col], e.columns[col].name = free, free
		renamed = append(renamed, [2]string{old, free})
	}
	e.columns = append(added, e.columns...)
	return renamed
}

func (c Column) outgoing() outgoing {
	cells := make([]string, c.rows())
	f := c.field()
	for row := range c.Codes {
		cells[row] = string(f.cell(row))
	}
	for row, value := range c.Numbers {
		if c.Name == rowColumn && value == math.Trunc(value) && math.Abs(value) < 1e15 {
			cells[row] = strconv.FormatFloat(value, 'f', -1, 64)
		} else if !math.IsNaN(value) {
			cells[row] = strconv.FormatFloat(value, 'g', -1, 64)
		}
	}
	return newOutgoing(c.Name, cells, &f, newAbsence(nil))
}

// isText reports whether the column is text, whatever its cells look like.
func (c outgoing) isText() bool {
	return c.verbatim || slices.ContainsFunc(c.fields, func(f *field) bool { return f.typing == typedText })
}

// plain returns the cells as plain numbers with every digit kept, or "" where
// missing. It returns nil unless the column holds numbers and nothing else.
func (c outgoing) plain() []string {
	if c.verbatim {
		return nil
	}
	numbers := make([]string, len(c.cells))
	for i, text := range c.cells {
		cell, f := []byte(text), c.fields[i]
		_, ok := f.style.parse(cell)
		switch {
		case ok && !padded(text) && f.typing == typedText:
			numbers[i] = text
		case ok && !padded(text):
			numbers[i] = f.style.withPoint(text)
		case !c.missing.usual.number(cell) && !c.missing.label(cell, f):
			return nil
		}
	}
	return numbers
}

// withPoint spells a number with a decimal point, and without marks between thousands.
func (s style) withPoint(number string) string {
	if _, ok := parsePlain([]byte(number), '.'); ok && (s.point || s.decimal != ',') {
		return number
	}
	return string(ungroup(nil, []byte(number), s.decimal))
}
