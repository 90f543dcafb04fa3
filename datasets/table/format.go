package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pith/pith/internal/textenc"
)

// origin says how much is known about delimited text. Sheets are rewritten as
// CSV, so that both share one set of rules.
type origin int

const (
	typedByHand origin = iota
	fromSheet          // rows may be short, and numbers have a decimal point
)

// foreign lists the formats that are mistaken for tables, by their first bytes.
var foreign = [][2]string{
	{"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password"},
	{"\x93NUMPY", "a NumPy array"}, {"%PDF-", "a PDF document"}, {"ARROW1", "an Arrow or Feather file"},
	{"BZh91AY", "compressed with bzip2"}, {"\xfd7zXZ", "compressed with xz"}, {"\x28\xb5\x2f\xfd", "compressed with zstd"},
	{gzipMagic, "gzipped twice"}, {"SQLite format", "an SQLite database"}, {"RDX", "R data"}, {"X\n\x00\x00", "R data"},
	{"<stata_dta>", "a Stata file"}, {"$FL2", "an SPSS file"}, {"PARE\x15", "encrypted Parquet"},
	{"<!DOCTYPE", "a web page"}, {"<!doctype", "a web page"}, {"<html", "a web page"}, {"<?xml", "XML"},
	{`{"`, "JSON"}, {`[{"`, "JSON"}, {"version https://git-lfs", "a Git LFS pointer"},
}

// isParquet tells Parquet from a text whose first name starts with PAR1.
func isParquet(content *store) bool {
	head := content.head(5)
	return len(head) > 4 && head[:4] == "PAR1" && head[4] < '\x1f' && head[4] != '\t' && head[4] != '\n' && head[4] != '\r'
}

// convert leaves delimited UTF-8 in t.text.
func (t *textFile) convert(ctx context.Context, o Options) (origin, error) {
	rewrite := func(write func(io.Writer) error) error {
		return t.replace(gather(t.memory, t.text.held(), func(w io.Writer) (err error) {
			defer func() { // the libraries trust their input more than they should
				if cause := recover(); cause != nil {
					err = fmt.Errorf("the file is damaged: %v", cause)
				}
			}()
			return write(w)
		}))
	}
	head := t.text.head(32)
	switch {
	case strings.HasPrefix(head, "PK\x03\x04"):
		return fromSheet, rewrite(func(w io.Writer) error { return t.copySheet(ctx, w, o.Sheet) })
	case o.Sheet != "":
		return 0, errors.New("[Sheet] is for xlsx workbooks, and this is not one")
	}
	for _, format := range foreign {
		if strings.HasPrefix(head, format[0]) {
			return 0, fmt.Errorf("this is %s; save the table as CSV, Parquet or xlsx", format[1])
		}
	}
	return typedByHand, t.decode(ctx, o.Encoding)
}

func (t *textFile) decode(ctx context.Context, asked string) error {
	name, err := textenc.Canonical(asked)
	if asked == "" || name == textenc.UTF8 {
		if name, err = textenc.Detect(t.text.reader()); err != nil {
			return fmt.Errorf("%w; save the table as CSV, Parquet or xlsx, or give [Encoding]", err)
		}
		if asked != "" && name != textenc.UTF8 {
			return fmt.Errorf("[Encoding] is %s, but the text is not valid UTF-8; it looks like %s", asked, name)
		}
	}
	if err != nil || name == textenc.UTF8 {
		return err
	}
	t.remark("%s", name)
	decoded, err := textenc.NewReader(t.text.reader(), name)
	if err != nil {
		return err
	}
	return t.replace(slurp(ctx, decoded, t.memory, t.text.held()))
}
