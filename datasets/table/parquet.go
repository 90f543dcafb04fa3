package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// copyParquet writes the flat columns of a Parquet file as CSV, losing no digit.
func (t *textFile) copyParquet(ctx context.Context, w io.Writer) error {
	file, err := parquet.OpenFile(t.text, t.text.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
	}
	if err := t.checkPages(ctx, file.Metadata()); err != nil {
		return err
	}
	t.remark("Parquet")
	var (
		spellers = make([]speller, len(file.Schema().Columns()))
		header   []byte
		nested   []string
	)
	leaves := slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return e.NumChildren.V > 0 })
	for _, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			nested = append(nested, column.Name())
			continue
		}
		spellers[column.Index()] = spellerOf(column.Type())
		if _, half := leaves[column.Index()].LogicalType.Value.(*format.Float16Type); half { // Type does not tell
			spellers[column.Index()] = spellHalf
		}
		name := column.Name()
		if name == "" {
			name = "Unnamed: " + strconv.Itoa(column.Index())
		}
		header = appendCell(header, []byte(name), ',')
	}
	if header == nil {
		return errors.New("there is no column of plain values")
	}
	if nested != nil {
		t.remark("nested %s left out", list(nested))
	}
	if file.NumRows() == 0 {
		return errors.New("there are no rows")
	}
	if _, err := w.Write(endRecord(header)); err != nil {
		return err
	}
	for _, group := range file.RowGroups() {
		rows := group.Rows()
		if err := errors.Join(copyRows(ctx, w, rows, spellers), rows.Close()); err != nil {
			return err
		}
	}
	return nil
}

func copyRows(ctx context.Context, w io.Writer, rows parquet.Rows, spellers []speller) error {
	batch := make([]parquet.Row, 64)
	var record, cell []byte
	for ctx.Err() == nil {
		n, err := rows.ReadRows(batch)
		for _, row := range batch[:n] {
			record = record[:0]
			for _, value := range row {
				switch spell := spellers[value.Column()]; {
				case spell == nil:
				case value.IsNull():
					record = append(record, ',')
				case value.Kind() == parquet.Double:
					record = append(spell(record, value), ',')
				default:
					cell = spell(cell[:0], value)
					record = appendCell(record, cell, ',')
				}
				if len(record) > maxRecord {
					return fmt.Errorf("a row is longer than the limit of %d MiB", maxRecord>>20)
				}
			}
			if _, err := w.Write(endRecord(record)); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the Parquet file is damaged: %w", err)
		}
	}
	return ctx.Err()
}
