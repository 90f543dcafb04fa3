package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding"

	"github.com/pith/pith/datasets/internal/npy"
	"github.com/pith/pith/internal/textfile"
)

// foreign lists the formats that are mistaken for tables and that mimetype cannot name, by their first bytes.
var foreign = map[string]string{
	"\xd0\xcf\x11\xe0":        "an old .xls workbook, or one with a password",
	npy.Magic:                 "a NumPy array",
	"<stata_dta>":             "a Stata file",
	"version https://git-lfs": "a Git LFS pointer",
}

// documents are the formats that may pass for text, but hold no delimited table.
var documents = []string{".html", ".xml", ".json", ".ndjson", ".geojson", ".pdf"}

// headSize is as much of a file as mimetype looks at.
const headSize = 4096

// isParquet tells Parquet from a text whose first name starts with PAR1.
func isParquet(content *store) bool {
	head := content.head(5)
	return len(head) > 4 && head[:4] == "PAR1" && head[4] < '\x1f' && head[4] != '\t' && head[4] != '\n' && head[4] != '\r'
}

// convert leaves delimited UTF-8 in t.text.
func (t *textFile) convert(ctx context.Context, o Options) error {
	head := t.text.head(headSize)
	if t.sheet = strings.HasPrefix(head, "PK\x03\x04"); t.sheet {
		return t.replace(gather(t.memory, t.text.held(), func(w io.Writer) error { return t.copySheet(ctx, w, o.Sheet) }))
	}
	if o.Sheet != "" {
		return errors.New("[Sheet] is for xlsx workbooks, and this is not one")
	}
	for start, format := range foreign {
		if strings.HasPrefix(head, start) {
			return notATable(format)
		}
	}
	// Only a file that is refused anyway is named by its signature: a header such as MZ,DZ has that of a program.
	extension := mimetype.Detect([]byte(head)).Extension()
	if err := t.decode(ctx, o.Encoding); err != nil {
		return err
	}
	switch binary := isBinary(t.text.head(headSize)); {
	case binary && (extension == "" || extension == ".txt"):
		return fmt.Errorf("%w; if it is UTF-16 text without a byte-order mark, give [Encoding] utf-16le",
			notATable("binary data, such as a file of Stata, SPSS, SAS or R"))
	case binary || slices.Contains(documents, extension):
		return notATable("a " + extension + " file")
	}
	return textfile.Advise(textfile.Check(t.text.reader()))
}

// isBinary reports whether there are more control characters than stray ones explain.
func isBinary(head string) bool {
	controls := 0
	for _, b := range []byte(head) {
		if b < '\t' || b > '\r' && b < '\x1a' {
			controls++
		}
	}
	return controls > 1+len(head)/50
}

func notATable(format string) error {
	return fmt.Errorf("this is %s, which pith does not read; export the table as CSV, Parquet or xlsx from the program that made it", format)
}

// decode converts the text to UTF-8. Text that claims to be that already is not copied, so it may stay on disk.
func (t *textFile) decode(ctx context.Context, name string) error {
	from, err := textfile.Encoding(name)
	switch mark := t.text.head(len(byteOrderMark)); {
	case strings.HasPrefix(mark, "\xff\xfe"), strings.HasPrefix(mark, "\xfe\xff"):
		name = "UTF-16"
	case err != nil, from == encoding.Nop, mark == byteOrderMark:
		return err
	}
	t.remark("%s", name)
	return t.replace(slurp(ctx, textfile.Decode(t.text.reader(), from), t.memory, t.text.held()))
}
