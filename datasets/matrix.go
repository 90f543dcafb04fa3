package datasets

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/datasets/internal/npy"
	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/large"
	"github.com/pith/pith/internal/textfile"
)

// MatrixOptions adjust [ReadMatrix]. Of the table's options, a NumPy file heeds MaxMemory and Stdin.
type MatrixOptions struct {
	table.Options
	// Array names the array of a .npz file that has several.
	Array string
	// Columns names the columns to take from a table; by default all but an index.
	Columns []string
}

// ReadMatrix reads a matrix, and says in one line what it read. The path "-" is
// standard input. The content may be anything that package table reads, if all
// its cells are numbers, or a NumPy .npy (perhaps gzipped) or .npz of floats,
// integers or booleans, in either order and byte order. An array of one
// dimension becomes one row, and its NaNs and infinities are passed on.
func ReadMatrix(ctx context.Context, path string, o MatrixOptions) (x *mat.Dense, description string, err error) {
	content, size, name := o.Stdin, int64(npy.UnknownSize), "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, "", err
		}
		defer file.Close() //nolint:errcheck // Only read.
		content, size, name = file, regularSize(file), path
	} else if content == nil {
		content = os.Stdin
	}
	buffered := bufio.NewReaderSize(content, npy.SniffLength)
	head, _ := buffered.Peek(npy.SniffLength)
	format := npy.Sniff(head)
	if o.Array != "" && format != npy.Archive {
		return nil, "", fmt.Errorf("%s: an array is named, but this is no .npz file", name)
	}
	if o.Columns != nil && format != npy.Other {
		return nil, "", fmt.Errorf("%s: columns are named, but a NumPy array has no names", name)
	}
	limit := arrayLimit(o.MaxMemory, format == npy.Plain && size != npy.UnknownSize)
	switch format {
	case npy.Plain:
		x, err = npy.Read(buffered, size, limit)
	case npy.Gzipped:
		x, err = npy.ReadGzipped(buffered, limit)
	case npy.Archive:
		if at, ok := content.(io.ReaderAt); ok && size != npy.UnknownSize {
			x, err = npy.ReadArchive(at, size, o.Array, limit)
		} else {
			err = errors.New("a .npz archive must be a file, not a pipe")
		}
	default:
		if size == npy.UnknownSize && len(head) > 0 {
			path, o.Stdin = "-", buffered
		}
		return readNumbers(ctx, path, o)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", name, err)
	}
	rows, cols := x.Dims()
	return x, fmt.Sprintf("read %d rows and %d columns from %s (NumPy)", rows, cols, name), nil
}

func regularSize(file *os.File) int64 {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return npy.UnknownSize
}

// arrayLimit trusts a plain file, whose size vouches for its header, with all the memory there is.
func arrayLimit(asked int64, vouched bool) int64 {
	switch {
	case asked > 0:
		return asked
	case vouched:
		return min(large.Room(), 1<<38)
	}
	return min(large.Room()/2, 1<<30)
}

func readNumbers(ctx context.Context, path string, o MatrixOptions) (*mat.Dense, string, error) {
	t, err := table.Files(o.Options, path).Open(ctx)
	if err != nil {
		return nil, "", err
	}
	defer t.Close() //nolint:errcheck // Only read.
	var requests []table.Request
	for _, name := range o.Columns {
		col, err := t.Index(name)
		if err != nil {
			return nil, "", err
		}
		requests = append(requests, table.Request{Column: col, Kind: table.Number})
	}
	for col := range t.Names() {
		if o.Columns == nil && !t.IsIndex(col) {
			requests = append(requests, table.Request{Column: col, Kind: table.Number})
		}
	}
	columns, err := completeColumns(ctx, t, requests)
	if err != nil {
		return nil, "", fmt.Errorf("%w; [Columns] chooses the columns to use", err)
	}
	x := mat.NewDense(t.Len(), len(columns), large.Make[float64](t.Len()*len(columns)))
	for j, column := range columns {
		x.SetCol(j, column.Numbers)
	}
	return x, t.Describe(), nil
}

// completeColumns parses numeric columns, and refuses a gap.
func completeColumns(ctx context.Context, t *table.Table, requests []table.Request) ([]table.Column, error) {
	if len(requests) == 0 || t.Len() == 0 {
		return nil, errors.New("the table holds no numbers")
	}
	columns, err := t.Columns(ctx, requests)
	if err != nil {
		return nil, err
	}
	for _, column := range columns {
		if row := slices.IndexFunc(column.Numbers, math.IsNaN); row >= 0 {
			return nil, fmt.Errorf("row %d, column %q is empty or marked as missing, but every cell needs a number", row+1, column.Name)
		}
	}
	return columns, nil
}

// ReadColumn returns a column of a table, every cell of which must be a finite number.
func ReadColumn(ctx context.Context, path, column string) ([]float64, error) {
	t, err := table.Files(table.Options{}, path).Open(ctx)
	if invalid, ok := errors.AsType[textfile.InvalidError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, invalid) // There is no option to suggest.
	}
	if err != nil {
		return nil, err
	}
	defer t.Close() //nolint:errcheck // Only read.
	col, err := t.Index(column)
	if err != nil {
		return nil, err
	}
	columns, err := completeColumns(ctx, t, []table.Request{{Column: col, Kind: table.Number}})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return columns[0].Numbers, nil
}
