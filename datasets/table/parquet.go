package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/pith/pith/internal/parallel"
	"github.com/pith/pith/internal/plural"
)

var errNoTypedRows = errors.New("there are no rows")

// unsupported is a feature of sound Parquet files that parquet-go cannot read.
type unsupported string

func (u unsupported) Error() string {
	return "the Parquet file has " + string(u) + ", which pith cannot read; save it again, as with pyarrow"
}

// damaged blames the file for an error of decoding.
func damaged(err error) error {
	if _, sound := errors.AsType[unsupported](err); sound || errors.Is(err, errChanged) {
		return err
	}
	return fmt.Errorf("the Parquet file is damaged: %w", err)
}

// catch makes an error of a panic, as the library trusts its input more than it should.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

func openParquet(content *store) (_ *parquet.File, err error) {
	defer catch(&err)
	file, err := parquet.OpenFile(content, content.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	switch {
	case err == nil || errors.Is(err, errChanged):
		return file, err
	case strings.HasSuffix(err.Error(), "LIST<STRUCT>: missing required field: 2:FIELD<BINARY>"): // the format makes KeyValue.value optional
		return nil, unsupported("a metadata key without a value")
	}
	return nil, fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
}

// parquetFile is the format of a Parquet file.
type parquetFile struct{ memory int64 } // the limit

// readParquet finds the rows and the flat columns of the file in t.text, from its footer alone.
func (p *part) readParquet(t *textFile, o Options) (err error) {
	defer catch(&err)
	if o.Skip > 0 || o.Header == NoHeader || o.HeaderRows > 1 {
		return errors.New("[Skip], [HeaderRows] and [Header] no do not apply to Parquet")
	}
	file, err := openParquet(t.text)
	if err != nil {
		return err
	}
	if len(file.Metadata().Schema) > maxColumns+1 {
		return errColumns
	}
	for _, group := range file.RowGroups() {
		// Whatever uses the table keeps a number or more for each row.
		if rows := group.NumRows(); rows < 0 || rows >= t.memory/8-int64(p.rows) {
			return tooLarge(plural.Count(int(file.NumRows()), "row"), t.memory)
		}
		p.rows += int(group.NumRows())
	}
	var (
		flat     []*parquet.Column
		header   [][]byte
		elements []field
	)
	lists := &listFile{&parquetFile{t.memory}, map[int]int{}}
	for _, column := range file.Root().Columns() {
		if !column.Leaf() || column.Repeated() {
			own, err := lists.listFields(t.text, file, column, o)
			if err != nil {
				return err
			}
			if elements = append(elements, own...); own == nil {
				p.nested = append(p.nested, column.Name())
			}
			continue
		}
		flat = append(flat, column)
		header = append(header, []byte(cmp.Or(tidy(column.Name()), "Unnamed: "+strconv.Itoa(column.Index()))))
	}
	if flat == nil && elements == nil {
		return errors.New("there is no column of plain values")
	}
	t.remark("Parquet")
	if p.nested != nil {
		t.remark("nested %s left out", list(p.nested))
	}
	if err := t.name(&layout{header: header, width: len(header)}, make([]evidence, len(header)), o.Names); err != nil {
		return err
	}
	leaves := schemaLeaves(file)
	for col, column := range flat {
		t.fields[col].place = column.Index()
		t.fields[col].adoptType(column.Type(), leaves[column.Index()], o.Decimal)
	}
	p.fields, p.format = slices.Concat(t.fields, elements), lists
	if p.rows == 0 {
		return errNoTypedRows
	}
	return nil
}

func schemaLeaves(file *parquet.File) []format.SchemaElement {
	return slices.DeleteFunc(slices.Clone(file.Metadata().Schema[1:]), func(e format.SchemaElement) bool { return e.NumChildren.V > 0 })
}

// chunk is the work on one column of one row group.
type chunk struct {
	want
	pages    parquet.ColumnChunk
	metadata *format.ColumnMetaData
	first    int   // the group's first row in the file
	count    int   // its rows
	rows     []int // the wanted ones, or nil for all
	place    int   // the position of the first of those among all that are scanned
}

func (f *parquetFile) scan(ctx context.Context, content *store, rows []int, wants []want) (err error) {
	defer catch(&err)
	file, err := openParquet(content)
	if err != nil {
		return err
	}
	var chunks []chunk
	first := 0
	for g, group := range file.RowGroups() {
		c := chunk{first: first, count: int(group.NumRows()), place: first}
		first += c.count
		if rows != nil {
			c.place, _ = slices.BinarySearch(rows, c.first)
			end, _ := slices.BinarySearch(rows, first)
			c.rows = rows[c.place:end]
		}
		if c.count == 0 || rows != nil && len(c.rows) == 0 {
			continue
		}
		for _, w := range wants {
			c.want, c.pages, c.metadata = w, group.ColumnChunks()[w.place], &file.Metadata().RowGroups[g].Columns[w.place].MetaData
			chunks = append(chunks, c)
		}
	}
	workers := make([]decoder, runtime.GOMAXPROCS(0))
	limit := f.memory / 3
	var large sync.Mutex // chunks beyond a worker's share of the limit take turns
	return parallel.Do(ctx, len(workers), len(chunks), func(worker, job int) (err error) {
		defer catch(&err)
		c := chunks[job]
		size, err := largestPages(content, c.metadata, limit)
		switch {
		case err != nil:
			return damaged(err)
		case size > limit:
			return tooLarge("the unpacked pages", f.memory)
		case size > limit/int64(len(workers)):
			large.Lock()
			defer large.Unlock()
		}
		return workers[worker].read(ctx, c)
	})
}

// decoder turns pages into batches through buffers that it reuses.
type decoder struct {
	values  []parquet.Value
	numbers []float64
	cells   [][]byte
	text    []byte
}

func (d *decoder) read(ctx context.Context, c chunk) error {
	pages := c.pages.Pages()
	defer pages.Close() //nolint:errcheck // it is only read
	for row, end := c.first, c.first+c.count; row < end && (c.rows == nil || len(c.rows) > 0); {
		page, err := pages.ReadPage()
		if err != nil {
			return damaged(err)
		}
		next := row + int(page.NumValues())
		switch {
		case next > end:
			err = damaged(errors.New("a column is longer than its row group"))
		case c.rows == nil:
			err = d.deliver(&c, page)
		}
		for err == nil && len(c.rows) > 0 && c.rows[0] < next {
			run := 1
			for run < len(c.rows) && c.rows[run] == c.rows[0]+run && c.rows[run] < next {
				run++
			}
			some := page.Slice(int64(c.rows[0]-row), int64(c.rows[0]-row+run))
			err = d.deliver(&c, some)
			parquet.Release(some)
			c.rows = c.rows[run:]
		}
		parquet.Release(page)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		row = next
	}
	return nil
}

// deliver gives all the values of a page to the chunk's taker.
func (d *decoder) deliver(c *chunk, page parquet.Page) error {
	reader := page.Values()
	for left := int(page.NumValues()); left > 0; {
		d.values = slices.Grow(d.values[:0], batchRows)[:min(left, batchRows)]
		n, err := reader.ReadValues(d.values)
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			return damaged(cmp.Or(err, io.ErrNoProgress))
		}
		b := batch{first: c.place, values: d.values[:n]}
		if c.numbers && c.plain {
			b.numbers = d.convert(b.values)
		} else if b.cells, err = d.spell(b.values, c.spell); err != nil {
			return err
		}
		if err := c.take(b); err != nil {
			return err
		}
		c.place += n
		left -= n
	}
	return nil
}

func (d *decoder) convert(values []parquet.Value) []float64 {
	d.numbers = slices.Grow(d.numbers[:0], len(values))[:len(values)]
	for i, v := range values {
		switch {
		case v.IsNull():
			d.numbers[i] = math.NaN()
		case v.Kind() == parquet.Double:
			d.numbers[i] = v.Double()
		default:
			d.numbers[i] = float64(integer(v))
		}
	}
	return d.numbers
}

func (d *decoder) spell(values []parquet.Value, spell speller) ([][]byte, error) {
	d.cells, d.text = d.cells[:0], d.text[:0]
	for _, v := range values {
		start := len(d.text)
		if !v.IsNull() {
			d.text = spell(d.text, v)
		}
		if len(d.text)-start > maxCell || len(d.text) > maxBatchText {
			return nil, fmt.Errorf("a cell is longer than the limit of %d MiB, or %d of them take more than %d MiB", maxCell>>20, batchRows, maxBatchText>>20)
		}
		d.cells = append(d.cells, d.text[start:])
	}
	return d.cells, nil
}

// maxBatchText stops a dictionary from multiplying one long value without bound.
const maxBatchText = 256 << 20
