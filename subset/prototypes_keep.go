package subset

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/plural"
)

// keptRows finds the rows of an earlier selection among the complete rows, in ascending order.
func (s PrototypeSpec) keptRows(ctx context.Context, d *data) ([]int, error) {
	if s.Keep == nil {
		return nil, nil
	}
	rows, err := readKept(ctx, *s.Keep, d)
	if err != nil {
		return nil, fmt.Errorf("[Keep]: %w", err)
	}
	if len(rows) > s.Size {
		return nil, fmt.Errorf("[Keep] has %d rows, but [Size], which counts them too, is %d", len(rows), s.Size)
	}
	return rows, nil
}

func readKept(ctx context.Context, selection table.Source, d *data) ([]int, error) {
	t, err := selection.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer t.Close() //nolint:errcheck // Only read.
	rowAt, fileAt := slices.Index(t.Names(), rowColumn), slices.Index(t.Names(), fileColumn)
	switch {
	case rowAt < 0:
		return nil, fmt.Errorf("there is no column %s, which a selection has", rowColumn)
	case fileAt < 0 && len(d.Files()) > 1:
		return nil, fmt.Errorf("the table has several files, but there is no column %s to say which holds each row", fileColumn)
	case t.Len() > mostPrototypes:
		return nil, fmt.Errorf("there are %d rows, and the limit is %d", t.Len(), mostPrototypes)
	}
	excerpt, err := t.Excerpt(ctx, indices.UpTo(t.Len()))
	if err != nil {
		return nil, err
	}
	var rows []int
	for _, cells := range excerpt.Rows() {
		file := 0
		if fileAt >= 0 {
			file = slices.IndexFunc(d.Files(), func(path string) bool { return filepath.Clean(path) == filepath.Clean(cells[fileAt]) })
		}
		if file < 0 {
			return nil, fmt.Errorf("the file %q is not among the table's, which are %s", cells[fileAt], plural.List(d.Files(), 3))
		}
		row, err := d.findRow(file, cells[rowAt])
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	return slices.Compact(rows), nil
}

// findRow returns the complete row that has a number, from 1, in one of the files.
func (d *data) findRow(file int, number string) (int, error) {
	wanted, err := strconv.Atoi(strings.TrimSuffix(number, ".0")) // as pandas writes a column that has had a gap
	if err != nil {
		return 0, fmt.Errorf("%s has %q, which is no row number", rowColumn, number)
	}
	row, found := sort.Find(d.rows, func(row int) int {
		ownFile, ownRow := d.Locate(d.place(row))
		return slices.Compare([]int{file, wanted}, []int{ownFile, ownRow + 1})
	})
	if !found {
		return 0, fmt.Errorf("row %d is not in the table, or was dropped from it", wanted)
	}
	return row, nil
}
