package terminal

import (
	"io"
	"regexp"
	"strconv"
	"strings"
)

// control matches what a terminal obeys instead of showing, but for tabs and newlines:
// the control characters, and those that change the direction of text.
var control = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func escape(text string) string {
	return control.ReplaceAllStringFunc(text, func(c string) string { return strings.Trim(strconv.Quote(c), `"`) })
}

// Cell returns a label as [Plain] shows it, and without tabs or newlines, so that it keeps its place in a table.
func Cell(label string) string {
	return strings.NewReplacer("\t", `\t`, "\n", `\n`).Replace(escape(label))
}

// Plain returns a writer that spells out control characters, as in \x1b, so that
// text from a file cannot clear the screen or rewrite what the program has said.
func Plain(w io.Writer) io.Writer { return plain{w} }

// Raw undoes [Plain], for data, which keep their bytes, and for bars, which move the cursor.
func Raw(w io.Writer) io.Writer {
	if p, ok := w.(plain); ok {
		return p.raw
	}
	return w
}

type plain struct{ raw io.Writer }

func (p plain) Write(text []byte) (int, error) {
	if _, err := io.WriteString(p.raw, escape(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}
