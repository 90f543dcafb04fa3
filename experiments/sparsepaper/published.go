package sparsepaper

import (
	_ "embed" // for go:embed
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/pith/pith/harness"
)

// publishedCSV holds the sparse paper's curves as figure, method, x and value.
// published/README.md says how they were read off its plots.
//
//go:embed published/sparse-paper.csv
var publishedCSV string

type publishedKey struct{ figure, method string }

var publishedCurves = sync.OnceValue(func() map[publishedKey][]harness.Point {
	rows, err := csv.NewReader(strings.NewReader(publishedCSV)).ReadAll()
	if err != nil {
		panic(err) // The file is part of the program, and a test reads it.
	}
	curves := map[publishedKey][]harness.Point{}
	for _, row := range rows[1:] {
		x, errX := strconv.ParseFloat(row[2], 64)
		y, errY := strconv.ParseFloat(row[3], 64)
		if errX != nil || errY != nil {
			panic(fmt.Sprintf("published curves: bad row %q", row))
		}
		key := publishedKey{figure: row[0], method: row[1]}
		curves[key] = append(curves[key], harness.Point{X: x, Y: y})
	}
	return curves
})

// published returns a curve of the sparse paper by ascending x. Callers share
// it, and must not change it.
func published(figure, method string) []harness.Point {
	return publishedCurves()[publishedKey{figure, method}]
}
