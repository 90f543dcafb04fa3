package table

import (
	"math"
	"regexp"
	"strings"
)

var (
	usualMarks = newMarks(nil)
	digit      = regexp.MustCompile(`\d`)
	dateOrTime = regexp.MustCompile(`^\d+([-/.]\w+[-/.]\d|:\d\d)`)
	// A spreadsheet keeps 15 digits.
	shortInteger = regexp.MustCompile(`^-?\d{1,15}$`)
)

// Matches reports whether some text could be a copy of a cell, once pith has written it and
// another program has saved it again. A value that is missing on either side matches anything.
func (e *Excerpt) Matches(row, col int, text string) bool {
	c := e.columns[col]
	cell := c.cells[row]
	if cell == text || c.missing.label([]byte(cell), c.fields[row]) || usualMarks.number([]byte(cell)) || usualMarks.number([]byte(text)) {
		return true
	}
	cell, text = bare(cell), bare(text)
	switch {
	case isNumber([]byte(cell)):
		return sameNumber(cell, text)
	case dateOrTime.MatchString(cell) || meantAsNumber([]byte(cell)):
		// Spreadsheets lay out dates, $5 and 5% in ways of their own, so only like layouts can be compared.
		return cell == text || digit.ReplaceAllString(cell, "0") != digit.ReplaceAllString(text, "0")
	}
	return cell == text
}

// bare drops letter case, stray blanks and the guard against formulas, and makes truth values numbers.
func bare(cell string) string {
	switch cell = fold(strings.TrimLeft(cell, "'")); cell {
	case "true":
		return "1"
	case "false":
		return "0"
	}
	return cell
}

// sameNumber allows either decimal mark, and the six digits to which a spreadsheet may round.
func sameNumber(a, b string) bool {
	tolerance := 1e-5
	if shortInteger.MatchString(a) && shortInteger.MatchString(b) {
		tolerance = 0 // Neighbouring ids must differ.
	}
	for _, decimals := range []string{"..", ",.", ".,", ",,"} {
		x, isX := parseMarked([]byte(a), decimals[0])
		y, isY := parseMarked([]byte(b), decimals[1])
		if isX && isY && math.Abs(x-y) <= tolerance*math.Abs(x) {
			return true
		}
	}
	return false
}
