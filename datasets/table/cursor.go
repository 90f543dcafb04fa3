package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// cursor reads records through buffers that it reuses.
type cursor struct {
	buffer []byte
	cells  [][]byte
}

// load returns text[from:to] with lone carriage returns made line feeds. One
// in the last byte stays, as its line feed may follow.
func (c *cursor) load(text *store, from, to int64) ([]byte, error) {
	c.buffer = slices.Grow(c.buffer[:0], int(to-from)+1)[:to-from+1]
	c.buffer[to-from] = 0 // no stale quote may follow the last cell: see isQuoted
	b := c.buffer[:to-from]
	if n, err := text.ReadAt(b, from); n < len(b) {
		return nil, err
	}
	for i := find(b, 0, len(b), '\r'); i+1 < len(b); i = find(b, i+1, len(b), '\r') {
		if b[i+1] != '\n' {
			b[i] = '\n'
		}
	}
	return b, nil
}

// position is a place in the text.
type position struct {
	offset int64
	line   int // from 1
}

// scan calls each for the records from start on, until it returns an error;
// io.EOF just ends the scan. The cells last only for the call.
func (c *cursor) scan(text *store, start position, separator byte, each func(start position, end int64, cells [][]byte) error) error {
	for window := int64(chunkSize); start.offset < text.size; {
		from, to := start.offset, min(start.offset+window, text.size)
		rest, err := c.load(text, from, to)
		for err == nil && len(rest) > 0 {
			var n int
			if c.cells, n, err = split(rest, separator, to == text.size, c.cells[:0]); err != nil {
				err = fmt.Errorf("line %d: %w", start.line, err)
				break
			}
			err = each(start, start.offset+int64(n), c.cells)
			start = position{start.offset + int64(n), start.line + bytes.Count(rest[:n], []byte{'\n'})}
			rest = rest[n:]
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, errMore):
			return err
		case start.offset == from && window >= maxRecord:
			return fmt.Errorf("line %d is longer than the limit of %d MiB", start.line, maxRecord>>20)
		case start.offset == from:
			window *= 4
		}
	}
	return nil
}

// visit calls each for the rows from first up to, but without, last.
func (c *cursor) visit(t *textFile, first, last int, each func(row int, cells [][]byte)) error {
	from, to := t.starts[first], t.end
	if last < t.Len() {
		to = t.starts[last]
	}
	to = min(to, t.starts[last-1]+maxRecord) // blank lines may follow without end
	text, err := c.load(t.text, from, to)
	for row := first; row < last && err == nil; row++ {
		if c.cells, _, err = split(text[t.starts[row]-from:], t.separator, true, c.cells[:0]); err == nil {
			each(row, c.cells)
		}
	}
	return err
}
