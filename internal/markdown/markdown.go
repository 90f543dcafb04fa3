// Package markdown writes text and tables as Markdown.
package markdown

import (
	"strings"
	"unicode"
)

// Escape keeps text as it is within a line, or within a table's cell.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			r = ' '
		case strings.ContainsRune("\\`*_[]<>|&#~$", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Table lays out rows, of which the first is the header. It passes each cell through escape.
func Table(rows [][]string, escape func(string) string) string {
	var text strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			text.WriteString("| " + escape(cell) + " ")
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return text.String()
}
