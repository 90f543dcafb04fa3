package table

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/pith/pith/datasets/internal/npy"
	"github.com/pith/pith/internal/plural"
)

// A block of vectors holds about this many numbers (8 MiB).
const blockNumbers = 1 << 20

// WithVectors returns the source with two more kinds of content. A NumPy .npy matrix is a table
// whose columns are named 1, 2 and so on. A Parquet column of equally long lists of floats gives
// the columns name[1], name[2] and so on, which an [Excerpt] leaves out.
func (s Source) WithVectors() Source {
	s.options.vectors = true
	return s
}

// List returns the name of the Parquet list of which a column is an element, or "" if it is none.
func (t *Table) List(col int) string { return t.fields[col].list }

// plainColumns lists the columns that are not elements of a list.
func (t *Table) plainColumns() (columns []int) {
	for col, f := range t.fields {
		if f.list == "" {
			columns = append(columns, col)
		}
	}
	return columns
}

// numPyFile is the format of a .npy file.
type numPyFile struct{ npy.Matrix }

func (p *part) readNumPy(t *textFile, o Options) error {
	if o.Skip > 0 || o.Header == WithHeader || o.HeaderRows > 0 || o.Sheet != "" {
		return errors.New("[Skip], [Sheet], [HeaderRows] and [Header] yes do not apply to a NumPy array")
	}
	m, err := npy.Open(t.text, t.text.size)
	switch {
	case err != nil:
		return err
	case m.Columns > maxColumns:
		return errColumns
	case int64(m.Rows) >= t.memory/8:
		return tooLarge(plural.Count(m.Rows, "row"), t.memory)
	}
	t.remark("NumPy")
	header := make([][]byte, m.Columns)
	for col := range header {
		header[col] = strconv.AppendInt(nil, int64(col+1), 10)
	}
	if err := t.name(&layout{header: header, width: len(header)}, make([]evidence, len(header)), o.Names); err != nil {
		return err
	}
	for col := range t.fields {
		t.fields[col].typing, t.fields[col].style, t.fields[col].element = typedNumber, style{decimal: '.'}, col
	}
	p.rows, p.fields, p.format = m.Rows, t.fields, numPyFile{m}
	return nil
}

func (f numPyFile) scan(ctx context.Context, content *store, rows []int, wants []want) error {
	b := newVectorBlock(f.Columns, f.Single, rows, wants)
	for first := 0; first < f.Rows && !b.done(); first += b.capacity {
		if rows != nil {
			first = b.rows[0]
		}
		b.values = b.values[:min(b.capacity, f.Rows-first)*f.Columns]
		if err := errors.Join(ctx.Err(), f.Read(content, b.values, first)); err != nil {
			return err
		}
		if err := b.deliver(first); err != nil {
			return err
		}
	}
	return nil
}

// vectorBlock turns runs of whole vectors into batches of their elements.
type vectorBlock struct {
	// values holds up to capacity vectors of the length.
	values           []float64
	length, capacity int
	bits             int // of the precision in which they are spelt
	wants            []want
	// rows holds those that are still wanted, or is nil for all, and place counts those that were delivered.
	rows  []int
	place int
}

func newVectorBlock(length int, single bool, rows []int, wants []want) *vectorBlock {
	b := &vectorBlock{length: length, capacity: min(max(1, blockNumbers/length), batchRows), bits: 64, wants: wants, rows: rows}
	b.values = make([]float64, 0, b.capacity*length)
	if single {
		b.bits = 32
	}
	return b
}

func (b *vectorBlock) done() bool { return b.rows != nil && len(b.rows) == 0 }

// deliver gives out the wanted ones of the vectors, which start at row first, and empties the block.
func (b *vectorBlock) deliver(first int) error {
	count := len(b.values) / b.length
	if b.rows != nil {
		count, _ = slices.BinarySearch(b.rows, first+count)
	}
	numbers := make([]float64, count)
	for _, w := range b.wants {
		for i := range numbers {
			row := i
			if b.rows != nil {
				row = b.rows[i] - first
			}
			numbers[i] = b.values[row*b.length+w.element]
		}
		own := batch{first: b.place, numbers: numbers}
		if !w.numbers {
			own.numbers, own.cells = nil, make([][]byte, count)
			for i, number := range numbers {
				own.cells[i] = spellFloat(nil, number, b.bits)
			}
		}
		if err := w.take(own); err != nil {
			return err
		}
	}
	if b.rows != nil {
		b.rows = b.rows[count:]
	}
	b.values, b.place = b.values[:0], b.place+count
	return nil
}
