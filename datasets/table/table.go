// Package table reads tables as people save them, and writes them safely.
//
// A table comes from one file, many files, a folder or memory: see [Source].
// A file's format is told from its content: delimited text, Parquet or an Excel
// workbook, any of them gzipped. Only the columns that are asked for are parsed.
// Rows and columns count from 0 in calls, and
// from 1 in messages. Titles, the header and blank lines are not rows.
//
// Where a file is ambiguous, the error names the option that settles it, in
// square brackets: "[Decimal]" stands for Options.Decimal.
package table

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"github.com/pith/pith/internal/plural"
	"github.com/pith/pith/internal/suggest"
)

// Header says whether the first record holds the names of the columns.
type Header int

// The choices of Header.
const (
	DetectHeader Header = iota
	WithHeader
	NoHeader
)

// Options settle what would otherwise be detected. The zero value detects everything.
type Options struct {
	Separator  byte      // between cells; ' ' stands for any run of blanks
	Decimal    byte      // '.' or ','
	Encoding   string    // such as "windows-1250"; by default UTF-8, and a byte-order mark overrides it
	Header     Header    // whether the first record holds names
	HeaderRows int       // rows of header, of which the first gives the names; 0 leaves it to Header
	Names      []string  // names for all the columns, in place of the header's
	Skip       int       // lines, or rows of a sheet, to pass over first
	Sheet      string    // a sheet's name, or its number from 1
	Missing    []string  // if not nil, replaces the usual marks; a number matches by value, and an empty cell is always missing
	MaxMemory  int64     // bytes for the text and the parsed columns; 0 means 1 GiB
	Stdin      io.Reader // read when the path is "-"

	vectors bool // see [Source.WithVectors]
}

// Kind says how to parse a column.
type Kind int

// The kinds of column.
const (
	// Auto gives numbers if most cells are numbers, and categories otherwise.
	Auto Kind = iota
	Number
	Category
	// Date gives numbers, as [Days] does.
	Date
)

// Request asks for one column.
type Request struct {
	Column int
	Kind   Kind
}

// Column is a parsed column. It has either Numbers, or Levels and Codes.
type Column struct {
	Name    string
	Numbers []float64 // NaN where missing, and otherwise finite
	Levels  []string  // sorted; numerically if all are numbers
	Codes   []int     // positions in Levels; −1 where missing
}

// Table gives the cells of all the parts of a [Source]. Its methods may be
// called concurrently. Its files must not change before Close.
type Table struct {
	source   string
	parts    []*part
	given    []Column       // of a table from memory
	fields   []field        // those of the first part with rows
	position map[string]int // of each field, by its name
	marks    []string       // Options.Missing
	memory   int64          // the limit
	remarks  []string       // for Describe
	// verbatim marks the columns found to hold quoted codes, such as "345.10", which a copy must keep as text.
	verbatim []atomic.Bool
}

// Len returns the number of rows.
func (t *Table) Len() int {
	last := t.parts[len(t.parts)-1]
	return last.first + last.rows
}

// Files returns the paths of the parts, or nil for a table from memory.
func (t *Table) Files() []string {
	var paths []string
	for _, p := range t.parts {
		if p.path != "" {
			paths = append(paths, p.path)
		}
	}
	return paths
}

// Locate returns the position in [Table.Files] of the file that holds a row, and the row's position there.
func (t *Table) Locate(row int) (file, rowInFile int) {
	file = sort.Search(len(t.parts), func(i int) bool { return t.parts[i].first > row }) - 1
	return file, row - t.parts[file].first
}

// Names returns the names of the columns, which differ from each other.
// A column without a name is called by its number from 1, or "index" if it is one.
func (t *Table) Names() []string { return namesOf(t.fields) }

// Index finds a column by its exact name, else by its name ignoring case and
// stray spaces, else by its number from 1. The error suggests the nearest name.
func (t *Table) Index(name string) (int, error) {
	if col, ok := t.position[name]; ok {
		return col, nil
	}
	names := t.Names()
	found, wanted := -1, fold(name)
	for col := range names {
		if fold(names[col]) != wanted {
			continue
		}
		if found >= 0 {
			return 0, fmt.Errorf("%q could be column %q or %q; give the exact name", name, names[found], names[col])
		}
		found = col
	}
	if found >= 0 {
		return found, nil
	}
	if number, err := strconv.Atoi(wanted); err == nil {
		if number < 1 || number > len(names) {
			return 0, fmt.Errorf("%s has no column %d: its columns are numbered from 1 to %d", t.source, number, len(names))
		}
		return number - 1, nil
	}
	if slices.ContainsFunc(t.parts[0].nested, func(nested string) bool { return fold(nested) == wanted }) {
		return 0, fmt.Errorf("%s: column %q holds lists or records, which are left out; save it as plain columns", t.source, name)
	}
	hint := suggest.Hint(wanted, names)
	if len(names) > 1 && names[0] == "1" && names[1] == "2" {
		hint = "; it has no header, so give column numbers or [Names] (or [Header] yes, if it has one)"
	} else if hint == "" {
		hint = "; it has " + list(names)
	}
	return 0, fmt.Errorf("%s has no column %q%s", t.source, name, hint)
}

// IsIndex reports whether the column is the unnamed index that R and pandas write.
func (t *Table) IsIndex(col int) bool { return t.fields[col].index }

// Describe says in one line what was read and what was skipped.
func (t *Table) Describe() string {
	line := fmt.Sprintf("read %s and %s from %s", plural.Count(t.Len(), "row"), plural.Count(len(t.fields), "column"), t.source)
	if len(t.remarks) == 0 {
		return line
	}
	return fmt.Sprintf("%s (%s)", line, strings.Join(t.remarks, ", "))
}

// Close releases the file.
func (t *Table) Close() error { return t.parts[0].content.close() }

// tidy removes differences that a reader cannot see.
func tidy(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func fold(text string) string { return strings.ToLower(tidy(text)) }

func list(names []string) string { return plural.List(names, 12) }
