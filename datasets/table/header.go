package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/pith/pith/internal/plural"
)

// isHeader judges the first record: names stand out as words above numbers, or by not recurring.
func (l *layout) isHeader(records []record, o Options, missing marks) (bool, error) {
	cells := records[0].cells
	if o.Header != DetectHeader || o.HeaderRows > 0 || l.lacksIndex(cells) {
		return o.Header != NoHeader, nil
	}
	words, numbers, fractions, recurring := 0, 0, 0, 0
	for col, cell := range cells[:min(len(cells), l.width)] {
		switch {
		case missing.number(cell):
		case !l.numeric[col]:
			if slices.ContainsFunc(records[1:], func(r record) bool {
				return bytes.Equal(at(r.cells, col), cell) && !slices.EqualFunc(r.cells, cells, bytes.Equal)
			}) {
				recurring++
			}
		case !meantAsNumber(cell):
			words++
		default:
			numbers++
			if bytes.ContainsAny(cell, ".,") {
				fractions++
			}
		}
	}
	switch {
	case words > 0:
		return words >= numbers || fractions+recurring == 0, nil
	case numbers == 0:
		return recurring == 0 && o.Names == nil, nil
	case len(cells) > 1 && len(cells[0]) == 0 && counts(cells[1:], 0):
		return true, nil
	case recurring+fractions == 0 && o.Names == nil && looksNumbered(cells, records[1:]):
		return false, fmt.Errorf("line %d could be the names of the columns or a row of numbers; say which with [Header] yes or [Header] no", records[0].line)
	}
	return false, nil
}

// counts reports whether the cells count up in ones from first.
func counts(cells [][]byte, first int) bool {
	for i, cell := range cells {
		if string(cell) != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// looksNumbered recognises pandas' names 0, 1, 2 and a run of years.
func looksNumbered(cells [][]byte, rest []record) bool {
	if len(cells) < 2 || len(rest) == 0 {
		return false
	}
	year, _ := strconv.Atoi(string(cells[1]))
	return counts(cells, 0) && (len(cells) > 2 || bytes.ContainsAny(at(rest[0].cells, 0), ".,")) ||
		len(cells) > 2 && year >= 1800 && year <= 2200 && counts(cells[1:], year)
}

// checkTitle refuses to pass over what may be the header, or a row, of the wrong width.
func (l *layout) checkTitle(titles []record, separator byte, o Options) error {
	if len(titles) == 0 || isComment(titles[len(titles)-1].cells) {
		return nil
	}
	last := titles[len(titles)-1]
	switch values, numbers := filled(last.cells); {
	case values > 1 && l.fits(last.cells):
		return fmt.Errorf("line %d could be a title, or the start of a header of several rows; give [Skip] %d for the first, or [HeaderRows] for the second", last.line, last.line)
	case values > 1 || numbers > 0:
		return fmt.Errorf("line %d has %s, but the lines below it have %d; if it is a title, give [Skip] %d, and otherwise check [Separator]",
			last.line, plural.Count(len(last.cells), "cell"), l.width, last.line)
	case l.width == 2 && !l.sheet && o.Header == DetectHeader:
		return fmt.Errorf("line %d could be a title above two columns %s, or the name of one column; give [Skip] %d for the first, or a [Separator] that the file lacks for the second",
			last.line, separatorName(separator), last.line)
	}
	return nil
}

// adopt takes the cells as the header.
func (l *layout) adopt(cells [][]byte) {
	if l.lacksIndex(cells) {
		cells = append([][]byte{nil}, cells...)
	}
	cells[0] = bytes.TrimPrefix(cells[0], []byte("# ")) // as numpy.savetxt writes it
	l.header, l.width = cells, max(l.width, reach(cells))
	if !l.sheet {
		l.least = max(l.least, reach(cells))
	}
}
