package subset

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pith/pith/datasets/table"
	"github.com/pith/pith/internal/indices"
	"github.com/pith/pith/internal/plural"
	"github.com/pith/pith/internal/textfile"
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
	if invalid, ok := errors.AsType[textfile.InvalidError](err); ok {
		return nil, invalid // Selections are written in UTF-8, whatever the table's encoding.
	}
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
	case t.Len() > maxPrototypes:
		return nil, fmt.Errorf("there are %d rows, and the limit is %d", t.Len(), maxPrototypes)
	}
	excerpt, err := t.Excerpt(ctx, indices.UpTo(t.Len()))
	if err != nil {
		return nil, err
	}
	var rows []int
	copies := excerpt.Rows()
	for _, cells := range copies {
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
	// An index that pandas or R has added numbers the selection's rows, not the table's.
	names := excerpt.Names()
	for col, name := range names {
		if own, err := t.Index(name); err != nil || t.IsIndex(own) || name == rowColumn || name == weightColumn || name == fileColumn {
			names[col] = ""
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rows))), d.checkCopies(ctx, rows, names, copies)
}

// checkCopies makes sure that some rows still hold the cells that a selection copied from them,
// since after sorting or filtering the same numbers are other records. Columns are matched by name.
func (d *data) checkCopies(ctx context.Context, rows []int, names []string, copies [][]string) error {
	var places []int
	for _, row := range slices.Compact(slices.Sorted(slices.Values(rows))) {
		places = append(places, d.place(row))
	}
	originals, err := d.Excerpt(ctx, places)
	if err != nil {
		return err
	}
	checked := false
	for col, name := range originals.Names() {
		copied := slices.IndexFunc(names, func(other string) bool { return other == name || other == "'"+name })
		if copied < 0 {
			continue
		}
		checked = true
		for i, row := range rows {
			if at, _ := slices.BinarySearch(places, d.place(row)); !originals.Matches(at, col, copies[i][copied]) {
				return fmt.Errorf("the cells differ: %s has %q in %q, but the selection has %q; give the table that it was made from, "+
					"in the same order, or take that column out of the selection if it was changed on purpose",
					d.describeRow(row), originals.Rows()[at][col], name, copies[i][copied])
			}
		}
	}
	if !checked {
		d.log.note("[Keep] has none of the table's columns, so nothing shows that its rows are still the same records")
	}
	return nil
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
