package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/transform"

	"github.com/pith/pith/internal/textenc"
)

// foreign lists the formats that are mistaken for tables and that mimetype cannot name, by their first bytes.
var foreign = map[string]string{
	"\xd0\xcf\x11\xe0":        "an old .xls workbook, or one with a password",
	"\x93NUMPY":               "a NumPy array",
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
	err := t.decode(ctx, o.Encoding)
	switch binary := errors.Is(err, textenc.ErrBinary); {
	case binary && (extension == "" || extension == ".txt"):
		return notATable("binary data, such as a file of Stata, SPSS, SAS or R")
	case binary || slices.Contains(documents, extension):
		return notATable("a " + extension + " file")
	}
	return err
}

func notATable(format string) error {
	return fmt.Errorf("this is %s, which pith does not read; export the table as CSV, Parquet or xlsx from the program that made it", format)
}

// decode converts the text to UTF-8, unless it is that already.
func (t *textFile) decode(ctx context.Context, asked string) error {
	name, err := textenc.Canonical(asked)
	if asked == "" || name == textenc.UTF8 {
		name, err = textenc.Detect(t.text.reader())
		if err == nil && asked != "" && name != textenc.UTF8 {
			return fmt.Errorf("[Encoding] is %s, but the text is not valid UTF-8; it looks like %s", asked, name)
		}
	}
	if err != nil || name == textenc.UTF8 {
		return err
	}
	t.remark("%s", name)
	decoder, err := textenc.Decoder(name)
	if err != nil {
		return err
	}
	return t.replace(slurp(ctx, transform.NewReader(t.text.reader(), decoder), t.memory, t.text.held()))
}
