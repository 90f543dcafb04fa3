package table

import (
	"bytes"
	"io"
	"strings"
)

// The layout is judged from the first records, up to these bounds.
const (
	sampleRecords = 500
	sampleCells   = 500_000
	sampleBytes   = 4 << 20
)

// record is a record of the sample.
type record struct {
	position
	end   int64
	cells [][]byte
}

// isComment reports whether a record begins like a comment or a code fence.
func isComment(cells [][]byte) bool {
	return bytes.HasPrefix(cells[0], []byte("#")) || bytes.HasPrefix(cells[0], []byte("```"))
}

const byteOrderMark = "\uFEFF"

// begin passes over a byte-order mark, skip lines, and Excel's sep= line, whose separator it returns.
func (t *textFile) begin(skip int) (start position, separator byte, err error) {
	start.line = 1
	if t.text.head(len(byteOrderMark)) == byteOrderMark {
		start.offset = int64(len(byteOrderMark))
	}
	var c cursor
	for start.offset < t.text.size {
		text, err := c.load(t.text, start.offset, min(start.offset+chunkSize, t.text.size))
		if err != nil {
			return start, 0, err
		}
		for line := range bytes.Lines(text) {
			hint := strings.ToLower(strings.Trim(string(line[:min(len(line), 16)]), "\"\r\n"))
			if len(hint) == len("sep=;") && strings.HasPrefix(hint, "sep=") {
				separator = hint[4]
			} else if start.line > skip {
				return start, separator, nil
			}
			start.offset += int64(len(line))
			if line[len(line)-1] == '\n' {
				start.line++
			}
		}
	}
	return start, separator, nil
}

// sample returns the first records that are not blank, and what stopped it early.
func (t *textFile) sample(start position, separator byte) (records []record, err error) {
	total, size := 0, int64(0)
	err = new(cursor).scan(t.text, start, separator, func(at position, end int64, cells [][]byte) error {
		if reach(cells) == 0 {
			return nil
		}
		kept := make([][]byte, len(cells))
		for i, cell := range cells {
			kept[i] = bytes.Clone(cell)
		}
		records, total, size = append(records, record{at, end, kept}), total+len(cells), size+end-at.offset
		if len(records) >= sampleRecords || len(records) > 2 && (total > sampleCells || size > sampleBytes) {
			return io.EOF
		}
		return nil
	})
	return records, err
}

// usualWidth returns the width of the records that hold the most cells between
// them, the first such on a tie, and their number. Comments do not count.
func usualWidth(records []record) (width, votes int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		if isComment(r.cells) && (n == 1 || len(r.cells[0]) == 1 || r.cells[0][1] == ' ') {
			continue
		}
		if counts[n]++; counts[n]*n > votes*width {
			width, votes = n, counts[n]
		}
	}
	return max(width, 1), votes
}

// chooseSeparator returns the separator that gives the most records one width.
// Ties go to the one that is least likely inside a cell.
func (t *textFile) chooseSeparator(start position) byte {
	best, most := byte(','), 0
	for _, separator := range []byte("\t;|,") {
		records, _ := t.sample(start, separator) // the chosen one's fault is met again later
		if width, votes := usualWidth(records); width > 1 && votes > most {
			best, most = separator, votes
		}
	}
	// Blanks are common in labels, so they need numbers between them.
	records, _ := t.sample(start, ' ')
	if width, votes := usualWidth(records); width > 1 && votes > 2*most && 2*votes > len(records) {
		_, numbers := filled(records[len(records)-1].cells)
		if numbers > 0 && (len(records[0].cells) > 1 || width > 2) {
			return ' '
		}
	}
	return best
}

func separatorName(separator byte) string {
	name, known := map[byte]string{',': "commas", ';': "semicolons", '\t': "tabs", ' ': "blanks"}[separator]
	if !known {
		name = `"` + string(rune(separator)) + `"`
	}
	return "separated by " + name
}
