package table

import (
	"fmt"
	"sync/atomic"
)

// textFile is one file of delimited text, or a sheet that was rewritten as such.
type textFile struct {
	source    string
	text      *store
	separator byte
	starts    []int64 // where each row begins in text
	end       int64   // where the last one ends
	fields    []field
	missing   marks
	memory    int64    // the limit
	remarks   []string // for Describe
	failure   atomic.Pointer[error]
}

// Len returns the number of rows.
func (t *textFile) Len() int { return len(t.starts) }

// Row returns the cells of a row as they were typed, without their quotes and
// the blanks around them. If the file can no longer be read the cells are
// empty, and both Close and a [Write] with this Source fail.
func (t *textFile) Row(row int) []string {
	texts := make([]string, len(t.fields))
	err := new(cursor).visit(t, row, row+1, func(_ int, cells [][]byte) {
		for col, f := range t.fields {
			texts[col] = string(at(cells, f.place))
		}
	})
	if err != nil {
		t.failure.Store(&err)
	}
	return texts
}

// Text returns one cell of [Table.Row].
func (t *textFile) Text(row, col int) string { return t.Row(row)[col] }

func (t *textFile) err() error {
	if failure := t.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (t *textFile) remark(format string, args ...any) {
	t.remarks = append(t.remarks, fmt.Sprintf(format, args...))
}
