// Package table reads tables as people save them, and writes them safely.
//
// The format is told from the content: delimited text, Parquet or an Excel
// workbook, any of them gzipped. Cells are kept as typed, and only the columns
// that are asked for are parsed. Rows and columns count from 0 in calls, and
// from 1 in messages. Titles, the header and blank lines are not rows.
//
// Where a file is ambiguous, the error names the option that settles it, spelt
// as a flag of the pith command: --decimal stands for Options.Decimal.
package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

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
	Encoding   string    // such as "utf-8", "utf-16le" or "windows-1250"
	Header     Header    // whether the first record holds names
	HeaderRows int       // rows of header, of which the first gives the names; 0 leaves it to Header
	Names      []string  // names for all the columns, in place of the header's
	Skip       int       // lines, or rows of a sheet, to pass over first
	Sheet      string    // a sheet's name, or its number from 1
	Missing    []string  // if not nil, replaces the usual marks; an empty cell is always missing
	MaxMemory  int64     // bytes for the text and the parsed columns; 0 means 1 GiB
	Stdin      io.Reader // read when the path is "-"
}

// Kind says how to parse a column.
type Kind int

// The kinds of column.
const (
	// Auto gives numbers if most cells are numbers, and categories otherwise.
	Auto Kind = iota
	Number
	Category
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

// field describes one column.
type field struct {
	name  string
	place int // among the cells of a record
	index bool
	style style
}

// Table gives the cells of a file. Its methods may be called concurrently.
// A large plain file stays on disk, so it must not change before Close.
type Table struct{ *textFile }

// Names returns the names of the columns, which differ from each other.
// A column without a name is called by its number from 1, or "index" if it is one.
func (t *Table) Names() []string {
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		names[i] = f.name
	}
	return names
}

// Index finds a column by its exact name, else by its name ignoring case and
// stray spaces, else by its number from 1. The error suggests the nearest name.
func (t *Table) Index(name string) (int, error) {
	names := t.Names()
	if col := slices.Index(names, name); col >= 0 {
		return col, nil
	}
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
	hint := suggest.Hint(wanted, names)
	if len(names) > 1 && names[0] == "1" && names[1] == "2" {
		hint = "; it has no header, so give column numbers or --names (or --header yes, if it has one)"
	} else if hint == "" {
		hint = "; it has " + list(names)
	}
	return 0, fmt.Errorf("%s has no column %q%s", t.source, name, hint)
}

// IsIndex reports whether the column is the unnamed index that R and pandas write.
func (t *Table) IsIndex(col int) bool { return t.fields[col].index }

// Column parses one column.
func (t *Table) Column(col int, kind Kind) (Column, error) {
	columns, err := t.Columns(context.Background(), []Request{{col, kind}})
	if err != nil {
		return Column{}, err
	}
	return columns[0], nil
}

// Describe says in one line what was read and what was skipped.
func (t *Table) Describe() string {
	return fmt.Sprintf("read %s and %s from %s (%s)",
		plural.Count(t.Len(), "row"), plural.Count(len(t.fields), "column"), t.source, strings.Join(t.remarks, ", "))
}

// Close releases the file. It also reports any earlier failure of Row or Text.
func (t *Table) Close() error { return errors.Join(t.err(), t.text.close()) }

// tidy removes differences that a reader cannot see.
func tidy(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func fold(text string) string { return strings.ToLower(tidy(text)) }

func list(names []string) string {
	const most = 12
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.40q", names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}
