package table

import (
	"math"
	"strings"
	"time"
)

// dateLayouts are the forms of ISO 8601 that a Date may have. Seconds may have a fraction.
var dateLayouts = []string{time.DateOnly, time.DateTime, time.DateTime + "Z07:00", "2006-01-02 15:04"}

// Days reads a date such as 2021-02-01, with or without a time, as days since 1970.
// A time without a zone is taken to be in UTC.
func Days(text string) (days float64, ok bool) {
	const secondsPerDay = 86400
	text = strings.Replace(text, "T", " ", 1)
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return (float64(t.Unix()) + float64(t.Nanosecond())/1e9) / secondsPerDay, true
		}
	}
	return math.NaN(), false
}

func (p *parser) parseDates(dst []float64, cells [][]byte, first int, f *field, counts *tally) {
	for i, cell := range cells {
		cell = trim(cell)
		days, ok := Days(string(cell))
		switch {
		case p.absence.label(cell, f), !ok && p.absence.usual.number(cell):
			days = math.NaN()
		case ok:
			counts.numbers++
		default:
			counts.fault(first+i, cell, f)
		}
		dst[i] = days
	}
}
