package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/pith/pith/internal/plural"
)

var (
	totalLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum|summe|gesamt|totaal|totale):?$`)
	indexName  = regexp.MustCompile(`^(rownames|Unnamed: 0(\.\d+)?|\.\.\.1|__index_level_\d+__)$`)
)

var errNoRows = errors.New("there is a header but no rows; if that line is a row, give [Header] no")

// evidence is what the cells of a column have shown.
type evidence struct {
	values  bool
	decimal byte // of the first number that tells
}

// index records where the rows begin, checks their widths and names the columns.
func (t *textFile) index(ctx context.Context, l *layout, o Options) error {
	seen := make([]evidence, l.width)
	others := 0
	err := new(cursor).scan(t.text, l.body, t.separator, func(start position, end int64, cells [][]byte) error {
		switch fits := l.fits(cells); {
		case reach(cells) == 0:
			return nil
		case (!fits || l.width > 2 && reach(cells) == 1) && isComment(cells), l.width > 1 && slices.EqualFunc(cells, l.header, bytes.Equal):
			others++
			return nil
		case !fits:
			return t.ragged(start.line, len(cells), l)
		case start == l.body && o.HeaderRows <= 1 && l.isUnits(cells, t.missing):
			t.remark("a row of units skipped")
			return nil
		}
		if n := len(t.starts); n == cap(t.starts) {
			// The old index and the new one, twice as long, both exist for a moment.
			room := max(2*n, 64)
			if t.text.held()+8*int64(n+room) > t.memory {
				return tooLarge(fmt.Sprintf("more than %d rows", n), t.memory)
			}
			t.starts = append(make([]int64, 0, room), t.starts...)
		}
		t.starts, t.end = append(t.starts, start.offset), end
		for col, cell := range cells[:min(len(cells), l.width)] {
			if e := &seen[col]; e.decimal == 0 && len(cell) > 0 {
				e.values, e.decimal = true, tell(cell)
			}
		}
		if len(t.starts)%4096 == 0 {
			return ctx.Err()
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := t.name(l, seen, o.Names); err != nil {
		return err
	}
	if t.Len() == 0 {
		return errNoRows
	}
	t.chooseStyles(seen, o.Decimal)
	if l.skipped > 0 {
		t.remark("%s skipped at the top", plural.Count(l.skipped, "line"))
	}
	if others > 0 {
		t.remark("%s of comments or repeated headers skipped", plural.Count(others, "line"))
	}
	totals, err := t.endsInTotals()
	if totals {
		t.starts = t.starts[:t.Len()-1]
		t.remark("a last row of totals skipped")
	}
	return err
}

func (t *textFile) ragged(line, cells int, l *layout) error {
	if t.sheet {
		return fmt.Errorf("line %d of the sheet has a value in column %d, to the right of the table", line, cells)
	}
	return fmt.Errorf("line %d has %s, but the table has %s %s; mend or remove the line, or give [Separator] or [Skip]",
		line, plural.Count(cells, "cell"), plural.Count(l.width, "column"), separatorName(t.separator))
}

// isUnits reports whether the line below the header has a word or a dash above
// every column of numbers, of which there are several, and labels nothing.
// A line of nothing but dots or dashes is a row of missing values.
func (l *layout) isUnits(cells [][]byte, missing marks) bool {
	units, words, usual := 0, false, newMarks(nil)
	for col, numeric := range l.numeric {
		switch cell := at(cells, col); {
		case len(cell) == 0:
		case numeric && (meantAsNumber(cell) || missing.label(cell)), !numeric && !bytes.ContainsAny(cell[:1], "-[("):
			return false
		case numeric:
			units++
			words = words || !usual.number(cell)
		}
	}
	return l.header != nil && units > 1 && words
}

// name makes the fields, leaving out columns that have neither a name nor a value.
func (t *textFile) name(l *layout, seen []evidence, names []string) error {
	for place := range l.width {
		name := tidy(string(at(l.header, place)))
		inner := l.header == nil && !t.sheet && (place < l.least || place < len(names))
		if name != "" || seen[place].values || inner {
			index := l.header != nil && len(t.fields) == 0 && name == "" || indexName.MatchString(name)
			t.fields = append(t.fields, field{name: name, place: place, index: index, unsaved: t.unsaved && !seen[place].values})
		}
	}
	if names != nil && len(names) != len(t.fields) {
		return fmt.Errorf("[Names] has %s, but the table has %s", plural.Count(len(names), "name"), plural.Count(len(t.fields), "column"))
	}
	owner := map[string]int{} // the first column that was given each name
	for col := len(t.fields) - 1; col >= 0; col-- {
		f := &t.fields[col]
		if names != nil {
			f.name, f.index = tidy(names[col]), f.index && tidy(names[col]) == ""
		}
		owner[f.name] = col
	}
	var renamed []string
	for col := range t.fields {
		f := &t.fields[col]
		name := cmp.Or(f.name, strconv.Itoa(col+1))
		if f.name == "" && f.index {
			name = "index"
		}
		for other, taken := owner[name]; taken && other != col; other, taken = owner[name] {
			name += "." + strconv.Itoa(col+1)
		}
		if f.name != "" && name != f.name {
			renamed = append(renamed, name)
		}
		f.name, owner[name] = name, col
	}
	if renamed != nil {
		t.remark("repeated names changed to %s", list(renamed))
	}
	return nil
}

// chooseStyles gives a column the decimal mark that its own numbers show, or
// else the one on which the other columns agree.
func (t *textFile) chooseStyles(seen []evidence, asked byte) {
	shows := func(mark byte) bool {
		return slices.ContainsFunc(seen, func(e evidence) bool { return e.decimal == mark })
	}
	var common byte
	switch point, comma := shows('.'), shows(','); {
	case point && !comma:
		common = '.'
	case comma && !point:
		common = ','
	}
	commas := false
	for col := range t.fields {
		s := &t.fields[col].style
		own := seen[t.fields[col].place].decimal
		s.decimal = cmp.Or(asked, own, common)
		switch {
		case !t.sheet: // semicolons suggest a country where 1.234 is over a thousand
			s.point = s.decimal == 0 && t.separator != ';'
		case own == ',': // numbers stored as text
		case own == 0 && common == ',': // 1.234 may be stored as a number or as text
			s.decimal = asked
		default:
			s.point = true
		}
		commas = commas || s.decimal == ','
	}
	if commas {
		t.remark("decimal commas")
	}
}

// endsInTotals reports whether the last row starts with a word such as Total,
// which the first rows do not use, and goes on with nothing but numbers.
func (t *textFile) endsInTotals() (totals bool, err error) {
	var place int
	var label string
	last := t.Len() - 1
	err = new(cursor).visit(t, last, last+1, func(_ int, cells [][]byte) {
		place = max(0, slices.IndexFunc(cells, func(cell []byte) bool { return len(cell) > 0 }))
		label = string(cells[place])
		isWord := func(cell []byte) bool { return !meantAsNumber(cell) && !t.missing.number(cell) }
		rest := cells[place+1:]
		totals = last > 1 && totalLabel.MatchString(label) && slices.ContainsFunc(rest, meantAsNumber) && !slices.ContainsFunc(rest, isWord)
	})
	for row := 0; row < min(last, sampleRecords) && totals && err == nil; row++ {
		err = new(cursor).visit(t, row, row+1, func(_ int, cells [][]byte) { totals = string(at(cells, place)) != label })
	}
	return totals, err
}
