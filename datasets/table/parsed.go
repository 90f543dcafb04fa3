package table

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/pith/pith/internal/fault"
)

// Warning is something that the user should know of how a table was read.
type Warning struct {
	Column string // empty if it is about no one column
	Text   string // a whole clause
}

// Parsed holds parsed columns, in memory or in a temporary file. They count
// from 0 in the order of their requests, and outlive their table. Numbers and
// Codes may be called concurrently, and are fastest for runs of ascending rows.
type Parsed struct {
	columns  []parsedColumn
	heads    []Column
	warnings []Warning
	spill    *spill
}

type parsedColumn struct {
	Column  // with the caller's own codes, if it is from memory
	missing int
	numbers vector[float64]
	codes   vector[int16] // provisional
	final   []int         // the level of each provisional code
}

// Columns returns the name of each column, and its levels if it is a category, but no
// numbers or codes. Callers share the result, and must not change it.
func (p *Parsed) Columns() []Column { return p.heads }

// Missing returns the number of rows that lack a value in the column.
func (p *Parsed) Missing(column int) int { return p.columns[column].missing }

// Warnings tells of spellings that were merged into one level, and of marks for missing values that matched nothing.
func (p *Parsed) Warnings() []Warning { return p.warnings }

// Numbers sets dst[i] to the number in row rows[i], or to NaN if it is missing.
func (p *Parsed) Numbers(dst []float64, column int, rows []int) error {
	c := &p.columns[column]
	if c.Levels != nil {
		return fmt.Errorf("column %q is a category, and has no numbers", c.Name)
	}
	if c.numbers.file != nil && consecutive(rows) {
		return c.numbers.read(dst[:len(rows)], rows[0])
	}
	return gatherRows(dst, &c.numbers, rows)
}

// consecutive reports whether there are rows, and each follows the one before it.
func consecutive(rows []int) bool {
	if len(rows) == 0 {
		return false
	}
	first, gaps := rows[0], 0
	for i, row := range rows {
		gaps |= row - first - i
	}
	return gaps == 0
}

// Codes sets dst[i] to the position among the levels of the value in row rows[i], or to −1 if it is missing.
func (p *Parsed) Codes(dst []int, column int, rows []int) error {
	c := &p.columns[column]
	if c.Levels == nil {
		return fmt.Errorf("column %q holds numbers, and has no codes", c.Name)
	}
	if c.Codes != nil {
		for i, row := range rows {
			dst[i] = c.Codes[row]
		}
		return nil
	}
	if err := gatherRows(dst, &c.codes, rows); err != nil {
		return err
	}
	for i, code := range dst[:len(rows)] {
		if code != missingCode {
			dst[i] = c.final[code]
		}
	}
	return nil
}

// Close releases the temporary file, if there is one.
func (p *Parsed) Close() error {
	s := p.spill
	if s == nil {
		return nil
	}
	p.spill = nil
	if s.linked {
		return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
	}
	return s.file.Close()
}

// spill is the temporary file of the columns that do not fit in memory.
type spill struct {
	file   *os.File
	size   int64
	linked bool // whether it still has a name, as Windows insists
}

// openSpill removes the file's name at once, so that nothing is left however the process ends.
func (p *Parsed) openSpill() error {
	file, err := os.CreateTemp("", "pith-columns-")
	if err == nil {
		p.spill = &spill{file: file, linked: os.Remove(file.Name()) != nil}
	}
	return spillFailure(err)
}

func spillFailure(err error) error {
	if err == nil {
		return nil
	}
	return fault.Failure(fmt.Errorf("keeping the parsed columns in the temporary folder, which TMPDIR can change: %w", err))
}

type element interface{ float64 | int16 }

// vector has a value for each row, in memory or else in a stretch of a file.
type vector[T element] struct {
	values []T
	file   *os.File
	offset int64
	// buffers holds *[]T with room for a batch, for values on their way to or from the file.
	buffers *sync.Pool
}

func sizeOf[T element]() int { return int(unsafe.Sizeof(T(0))) }

func bytesOf[T element](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[T]())
}

// newVector makes room in s, or in memory if it is nil.
func newVector[T element](rows int, s *spill) vector[T] {
	if s == nil {
		return vector[T]{values: make([]T, rows)}
	}
	newBuffer := func() any { return new(make([]T, batchRows)) }
	v := vector[T]{file: s.file, offset: s.size, buffers: &sync.Pool{New: newBuffer}}
	s.size += int64(rows) * int64(sizeOf[T]())
	return v
}

// fill has set give the values of count rows from first on.
func (v *vector[T]) fill(first, count int, set func(dst []T)) error {
	if v.file == nil {
		set(v.values[first : first+count])
		return nil
	}
	buffer := v.buffers.Get().(*[]T)
	defer v.buffers.Put(buffer)
	*buffer = slices.Grow((*buffer)[:0], count)[:count]
	set(*buffer)
	_, err := v.file.WriteAt(bytesOf(*buffer), v.position(first))
	return spillFailure(err)
}

// read sets dst to the values of the file's rows from first on.
func (v *vector[T]) read(dst []T, first int) error {
	_, err := v.file.ReadAt(bytesOf(dst), v.position(first))
	return spillFailure(err)
}

func (v *vector[T]) position(row int) int64 { return v.offset + int64(row)*int64(sizeOf[T]()) }

// gatherRows sets dst[i] to the value in row rows[i]. One read of the file serves a run of nearby ascending rows.
func gatherRows[D float64 | int, T element](dst []D, v *vector[T], rows []int) error {
	if v.file == nil {
		for i, row := range rows {
			dst[i] = D(v.values[row])
		}
		return nil
	}
	// Copying a longer gap costs more than another read.
	const nearby = 128
	pooled := v.buffers.Get().(*[]T)
	defer v.buffers.Put(pooled)
	buffer := (*pooled)[:batchRows]
	for len(rows) > 0 {
		first, n := rows[0], 1
		for n < len(rows) && rows[n] >= rows[n-1] && rows[n] < min(rows[n-1]+nearby, first+batchRows) {
			n++
		}
		if err := v.read(buffer[:rows[n-1]-first+1], first); err != nil {
			return err
		}
		for i, row := range rows[:n] {
			dst[i] = D(buffer[row-first])
		}
		dst, rows = dst[n:], rows[n:]
	}
	return nil
}
