package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
)

// absence tells the cells that are missing, and remembers which of the user's own marks it has met.
type absence struct {
	usual  marks // empty if the user has given marks
	own    []string
	values []float64 // of own; NaN for a word
	met    []atomic.Bool
}

func newAbsence(own []string) *absence {
	a := &absence{met: make([]atomic.Bool, len(own))}
	if own == nil {
		a.usual = newMarks(nil)
	}
	for _, mark := range own {
		mark = strings.TrimSpace(mark)
		value, ok := style{point: true, decimal: tell([]byte(mark))}.parse([]byte(mark))
		if !ok || padded(mark) {
			value = math.NaN()
		}
		a.own, a.values = append(a.own, mark), append(a.values, value)
	}
	return a
}

// marked reports whether one of the user's marks has the cell's text or its value, which is NaN for a word.
func (a *absence) marked(cell []byte, value float64) bool {
	found := false
	for i, mark := range a.own {
		if a.values[i] == value || mark != "" && mark == string(cell) {
			found = true
			a.met[i].Store(true)
		}
	}
	return found
}

// label reports whether a cell of a category is missing. The usual marks are for cells without a type.
func (a *absence) label(cell []byte, f *field) bool {
	if len(cell) == 0 || f.typing == untyped && a.usual.label(cell) {
		return true
	}
	value, ok := f.style.parse(cell)
	if !ok || padded(string(cell)) {
		value = math.NaN()
	}
	return a.marked(cell, value)
}

// warnings names the user's marks that no cell has matched.
func (a *absence) warnings() []Warning {
	var warnings []Warning
	for i, mark := range a.own {
		if mark != "" && !a.met[i].Load() && slices.Index(a.own, mark) == i {
			warnings = append(warnings, Warning{Text: fmt.Sprintf("the mark %q of [Missing] matches no cell of the columns in use", mark)})
		}
	}
	return warnings
}
