package table

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// parsedWhole matches the parts that become structures many times their size.
var parsedWhole = regexp.MustCompile(`(?i)styles|workbook|theme|calcchain|content_types|\.rels$`)

// noValue matches what follows the closing tag of a formula that has no saved value, up to the next tag.
var noValue = regexp.MustCompile(`^(v ?/?|/c)><`)

// copySheet writes a sheet as CSV, a line for each of its rows.
func (t *textFile) copySheet(ctx context.Context, w io.Writer, wanted string) (err error) {
	defer func() { // excelize trusts its input more than it should
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
	}()
	if err := t.checkArchive(); err != nil {
		return err
	}
	book, err := excelize.OpenReader(t.text.reader(), excelize.Options{
		UnzipSizeLimit: t.memory, UnzipXMLSizeLimit: min(t.memory, 4<<20), ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	sheet, err := chooseSheet(book, wanted)
	if err != nil {
		return err
	}
	if sheets := len(book.GetSheetList()); sheets > 1 {
		t.remark("xlsx sheet %q of %d, which [Sheet] can change", sheet, sheets)
	} else {
		t.remark("xlsx")
	}
	keepDateFormats(book)
	stored, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.Close()) }()
	shown, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shown.Close()) }()
	var record []byte
	for stored.Next() && shown.Next() {
		values, err := stored.Columns(excelize.Options{RawCellValue: true})
		texts, failed := shown.Columns()
		if err := errors.Join(err, failed, ctx.Err()); err != nil {
			return err
		}
		record = record[:0]
		for col, value := range values {
			if col < len(texts) {
				value = sheetCell(value, texts[col])
			}
			if record = appendCell(record, []byte(value), ','); len(record) > maxRecord {
				return fmt.Errorf("a row is longer than the limit of %d MiB", maxRecord>>20)
			}
		}
		if _, err := w.Write(endRecord(record)); err != nil {
			return err
		}
	}
	return stored.Error()
}

// checkArchive refuses by the sizes that the parts claim, to which archive/zip holds them.
func (t *textFile) checkArchive() error {
	archive, err := zip.NewReader(t.text, t.text.size)
	if err != nil {
		return fmt.Errorf("the workbook is damaged or cut short: %w", err)
	}
	total, workbook := float64(t.text.size), false
	for _, part := range archive.File {
		size := float64(part.UncompressedSize64)
		if parsedWhole.MatchString(part.Name) {
			size *= 16
		}
		total += size
		workbook = workbook || strings.HasSuffix(strings.ToLower(part.Name), "workbook.xml")
	}
	if !workbook {
		return errors.New("this is a zip archive but not an xlsx workbook; unpack it, or save the table as CSV, Parquet or xlsx")
	}
	if 4*total > float64(t.memory) {
		return tooLarge("the unpacked workbook", t.memory)
	}
	for _, part := range archive.File {
		if strings.HasSuffix(strings.ToLower(part.Name), ".xml") {
			if err := t.checkCells(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkCells refuses overlong text between tags, which the XML parser would copy several times.
// It also notices formulas without a saved value, which programs that cannot calculate write.
func (t *textFile) checkCells(part *zip.File) error {
	content, err := part.Open()
	if err != nil {
		return err
	}
	reader := bufio.NewReaderSize(content, int(min(part.UncompressedSize64+1, maxCell)))
	for formula := false; err == nil; {
		var tag []byte
		tag, err = reader.ReadSlice('<')
		t.unsaved = t.unsaved || formula && noValue.Match(tag)
		formula = string(tag) == "/f><"
	}
	switch {
	case errors.Is(err, io.EOF):
		err = nil
	case errors.Is(err, bufio.ErrBufferFull):
		err = fmt.Errorf("a cell is longer than the limit of %d MiB", maxCell>>20)
	}
	return errors.Join(err, content.Close())
}

// chooseSheet finds the wanted sheet, or else the first visible one that starts most like a table.
func chooseSheet(book *excelize.File, wanted string) (string, error) {
	sheets := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return fold(name) == fold(wanted) }); i >= 0 {
			return sheets[i], nil
		}
		if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(sheets) {
			return sheets[number-1], nil
		}
		return "", fmt.Errorf("[Sheet]: there is no sheet %q, only %s", wanted, list(sheets))
	}
	best, highest := "", 0
	for _, sheet := range sheets {
		if visible, err := book.GetSheetVisible(sheet); err != nil || !visible {
			continue
		}
		if score := tableScore(book, sheet); score > highest {
			best, highest = sheet, score
		}
	}
	if best == "" {
		return "", errors.New("there are no rows: every visible sheet is empty")
	}
	return best, nil
}

// tableScore is 0 for an empty sheet or a chart, and grows with the rows of several cells, up to three.
func tableScore(book *excelize.File, sheet string) int {
	rows, err := book.Rows(sheet)
	if err != nil {
		return 0
	}
	score := 0
	for read := 0; read < sampleRecords && score < 4 && rows.Next(); read++ {
		cells, _ := rows.Columns(excelize.Options{RawCellValue: true}) // a fault is met again if this sheet is chosen
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == "" })
		if len(cells) > 0 {
			score = max(score, 1) + min(len(cells)-1, 1)
		}
	}
	_ = rows.Close() // it was only read
	return score
}
