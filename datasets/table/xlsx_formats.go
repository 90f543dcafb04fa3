package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// Numbers of built-in formats, from ECMA-376 part 1, 18.8.30.
const (
	noFormat    = -1
	dateAndTime = 22
)

// codeMark ends the displayed text of a code, to tell it from a month such as 07.
const codeMark = "\uE000"

// codeFormat matches the formats of codes such as 007 and 012-345.
var codeFormat = regexp.MustCompile(`^0[-\\0]*0$`)

// keepDateFormats takes every format from the cells, but those of dates, times and codes.
// Streamed rows do not tell a cell's format, so its displayed text has to.
func keepDateFormats(book *excelize.File) {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	custom := map[int]bool{} // whether each is kept
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			code := codeFormat.MatchString(format.FormatCode)
			custom[format.NumFmtID] = code || isDateFormat(format.FormatCode)
			if code {
				format.FormatCode += `"` + codeMark + `"`
			}
		}
	}
	for _, style := range book.Styles.CellXfs.Xf {
		id := style.NumFmtID
		if id == nil {
			continue
		}
		switch kept, own := custom[*id]; {
		case kept, !own && (*id >= 14 && *id <= dateAndTime || *id == 45 || *id == 47):
		case !own && (*id >= 27 && *id <= 36 || *id >= 50 && *id <= 58): // dates and times, as the locale writes them
			*id = dateAndTime
		default:
			*id = noFormat
		}
	}
}

// isDateFormat reports whether a format shows a date or a time of day. A duration such as [h]:mm is a number of days.
func isDateFormat(format string) bool {
	has := map[string]bool{}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(format) {
		for _, token := range section.Items {
			has[token.TType] = true
		}
	}
	return has[nfp.TokenTypeDateTimes] && !has[nfp.TokenTypeElapsedDateTimes]
}

// sheetCell chooses between what a cell stores and what it shows after keepDateFormats.
func sheetCell(stored, shown string) string {
	const rounding = 1e-14 // Excel shows 15 digits
	if code, ok := strings.CutSuffix(shown, codeMark); ok {
		if _, err := strconv.ParseUint(stored, 10, 64); err == nil {
			return code
		}
		return stored
	}
	value, _ := strconv.ParseFloat(stored, 64)
	if rounded, err := strconv.ParseFloat(shown, 64); err == nil && math.Abs(rounded-value) <= rounding*math.Abs(value) {
		return stored
	}
	return shown
}
