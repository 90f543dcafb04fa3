package table

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"runtime"
	"slices"

	"github.com/pith/pith/internal/parallel"
)

// textFile is one file of delimited text, or a sheet that was rewritten as such.
type textFile struct {
	text      *store
	sheet     bool // rows may be short, and numbers have a decimal point
	separator byte
	starts    []int64 // where each row begins in text
	end       int64   // where the last one ends
	fields    []field
	unsaved   bool // the workbook has formulas without saved values
	missing   marks
	memory    int64    // the limit
	remarks   []string // for Describe
}

// Len returns the number of rows.
func (t *textFile) Len() int { return len(t.starts) }

func (t *textFile) remark(format string, args ...any) {
	t.remarks = append(t.remarks, fmt.Sprintf(format, args...))
}

// readText finds the rows and columns of delimited text or of a sheet.
func (p *part) readText(ctx context.Context, t *textFile, o Options, alone bool) error {
	if err := t.convert(ctx, o); err != nil {
		return err
	}
	shape, err := t.survey(o)
	if err != nil {
		return err
	}
	err = t.index(ctx, shape, o)
	p.rows, p.fields = t.Len(), t.fields
	for col := range p.fields {
		p.fields[col].separator = t.separator
	}
	index := &textIndex{separator: t.separator, end: t.end}
	p.format = index
	if alone {
		index.starts = t.starts
		return err
	}
	previous := int64(0)
	for _, start := range t.starts {
		index.gaps = binary.AppendUvarint(index.gaps, uint64(start-previous))
		previous = start
	}
	return err
}

// textIndex says where the rows of a text begin.
type textIndex struct {
	separator byte
	starts    []int64
	gaps      []byte // in place of starts for one file of many: their differences, at a byte or two a row
	end       int64
}

func (x *textIndex) offsets() []int64 {
	starts, start := x.starts, int64(0)
	for gaps := x.gaps; len(gaps) > 0; {
		gap, size := binary.Uvarint(gaps)
		start += int64(gap)
		starts, gaps = append(starts, start), gaps[size:]
	}
	return starts
}

// span is a run of consecutive rows that is read at once. The first is at position place among those scanned.
type span struct{ place, first, end int }

// spans cuts the rows, or all if they are nil, into runs of about chunkSize bytes at most.
func (t *textFile) spans(rows []int) []span {
	var spans []span
	for place := 0; place < len(rows) || rows == nil && place < t.Len(); {
		first := place
		if rows != nil {
			first = rows[place]
		}
		end, _ := slices.BinarySearch(t.starts, t.starts[first]+chunkSize)
		if rows != nil {
			run := 1
			for place+run < len(rows) && rows[place+run] == first+run {
				run++
			}
			end = min(end, first+run)
		}
		spans = append(spans, span{place, first, end})
		place += end - first
	}
	return spans
}

func (x *textIndex) scan(ctx context.Context, content *store, rows []int, wants []want) error {
	t := &textFile{text: content, separator: x.separator, starts: x.offsets(), end: x.end}
	spans := t.spans(rows)
	type scratch struct {
		cursor
		columns [][]byte // the cells of a span, column after column
	}
	workers := make([]scratch, runtime.GOMAXPROCS(0))
	return parallel.Do(ctx, len(workers), len(spans), func(worker, job int) error {
		own, s := &workers[worker], spans[job]
		n := s.end - s.first
		own.columns = slices.Grow(own.columns[:0], n*len(wants))[:n*len(wants)]
		err := own.visit(t, s.first, s.end, func(row int, cells [][]byte) {
			for i := range wants {
				own.columns[i*n+row-s.first] = at(cells, wants[i].place)
			}
		})
		for i := 0; i < len(wants) && err == nil; i++ {
			err = wants[i].take(batch{first: s.place, cells: own.columns[i*n : (i+1)*n]})
		}
		return err
	})
}

// isQuoted reports whether a cell from split had quotes that it did not need,
// which mark it as text. Such a cell still lies in the text, before its closing quote.
func isQuoted(cell []byte, separator byte) bool {
	after := cell[len(cell):cap(cell)]
	return len(after) > 0 && after[0] == '"' && bytes.IndexByte(cell, separator) < 0
}
