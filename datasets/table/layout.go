package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// layout is what the first records say of the whole text.
type layout struct {
	sheet   bool
	body    position // of the first row
	header  [][]byte // nil if there is none
	width   int      // cells in a record
	least   int      // of them that a record must have
	skipped int      // lines above the header, other than blank ones
	used    int      // columns that have values
	numeric []bool   // whether most of a column's values are numbers
}

var errEmpty = errors.New("there are no rows: the file is empty")

// survey finds the separator, the titles and the header.
func (t *textFile) survey(o Options) (*layout, error) {
	start, hinted, err := t.begin(o.Skip)
	if err != nil {
		return nil, err
	}
	if t.sheet {
		t.separator = ','
	} else if t.separator = cmp.Or(o.Separator, hinted); t.separator == 0 {
		t.separator = t.chooseSeparator(start)
	}
	records, err := t.sample(start, t.separator)
	switch {
	case err != nil:
		return nil, err
	case len(records) == 0 && o.Skip > 0:
		return nil, fmt.Errorf("there are no rows after [Skip] %d", o.Skip)
	case len(records) == 0:
		return nil, errEmpty
	}
	l := &layout{sheet: t.sheet}
	l.measure(records, t.missing)
	first := l.titles(records, o)
	headed, err := l.isHeader(records[first:], o, t.missing)
	if err != nil {
		return nil, err
	}
	if !t.sheet {
		t.remark("%s", separatorName(t.separator))
	}
	l.body, l.skipped = records[first].position, first+o.Skip
	if !headed {
		t.remark("no header")
		return l, l.checkTitle(records[:first], t.separator, o)
	}
	if l.lacksIndex(records[first].cells) {
		t.remark("the first cell of each row taken as a row name, since the header is one cell short")
	}
	l.adopt(records[first].cells)
	if next := first + max(o.HeaderRows, 1); next < len(records) {
		l.body = records[next].position
	} else if last := records[len(records)-1]; last.end < t.text.size && o.HeaderRows > 1 {
		return nil, fmt.Errorf("[HeaderRows] is %d, which leaves no rows among the first %d", o.HeaderRows, len(records))
	} else {
		l.body = position{last.end, last.line + 1}
	}
	return l, nil
}

// fits reports whether the cells make a record, give or take empty ones at the end.
func (l *layout) fits(cells [][]byte) bool {
	return len(cells) >= l.least && (len(cells) <= l.width || reach(cells) <= l.width)
}

// measure sets the width, and judges the columns by the later records, which are surely rows.
func (l *layout) measure(records []record, missing marks) {
	l.width, _ = usualWidth(records)
	if l.sheet {
		for _, r := range records {
			l.width = max(l.width, len(r.cells))
		}
	}
	l.numeric = make([]bool, l.width)
	used := map[int]bool{}
	lead := make([]int, l.width) // of numbers over other values
	for _, r := range records[min(len(records)/2, 30):] {
		if len(r.cells) != l.width && !l.sheet {
			continue
		}
		for col, cell := range r.cells {
			if len(cell) > 0 {
				used[col] = true
			}
			switch {
			case missing.number(cell):
			case meantAsNumber(cell):
				lead[col]++
			default:
				lead[col]--
			}
		}
	}
	l.used = len(used)
	for col := range lead {
		l.numeric[col] = lead[col] > 0
		if used[col] && !l.sheet {
			l.least = col + 1
		}
	}
}

// filled counts the cells that are not empty, and the numbers among them.
func filled(cells [][]byte) (values, numbers int) {
	for _, cell := range cells {
		if len(cell) > 0 {
			values++
		}
		if isNumber(cell) {
			numbers++
		}
	}
	return values, numbers
}

// lacksIndex reports whether the cells are a header from R's write.table, which has no cell for the row names.
func (l *layout) lacksIndex(cells [][]byte) bool {
	values, numbers := filled(cells)
	return l.least == l.width && len(cells) == l.width-1 && values == len(cells) && numbers == 0 && !isComment(cells)
}

// titles returns the number of records above the table. A record of the wrong
// width is a title. So is a sparse one, if a full record of words follows.
func (l *layout) titles(records []record, o Options) int {
	used, first := l.used, 0
	for i, r := range records {
		values, numbers := filled(r.cells)
		fits := l.fits(r.cells)
		comment := isComment(r.cells) && i+1 < len(records) && (values < used || l.wordy(records[i+1].cells) && len(r.cells[0]) > 1 && r.cells[0][1] == ' ')
		sparse := values < used && values <= max(2, (used+1)/2) && (values < used-1 || len(r.cells[0]) > 0)
		switch {
		case l.lacksIndex(r.cells) && l.width > 2 && i+1 < len(records) && l.fits(records[i+1].cells) && !l.wordy(records[i+1].cells):
			return i
		case o.HeaderRows > 0 && fits && !comment:
			return i
		case !fits || comment || values == 1 && numbers == 0 && used > 2:
			if i == first {
				first++
			}
		case sparse && o.Header != NoHeader:
		case numbers == 0 && values >= used-1:
			return i
		default:
			return first
		}
	}
	if first == len(records) {
		return 0
	}
	return first
}

// wordy reports whether the cells could only be names: there are some, and none is a number.
func (l *layout) wordy(cells [][]byte) bool {
	values, numbers := filled(cells)
	return values > 0 && numbers == 0 && (slices.Contains(l.numeric, true) || l.width == 1)
}
