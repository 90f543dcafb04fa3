package table

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pith/pith/internal/plural"
)

// Columns parses several columns together, on all processors.
//
// A cell of a numeric column that is neither a finite number nor missing is an
// error, which names the first such cell. So is a category with too many levels,
// or with nearly as many as it has cells. Among the levels of a category, 1 and
// 1.0 agree if all are numbers, and so do TRUE and true; 007 and 7 do not.
func (t *Table) Columns(ctx context.Context, requests []Request) ([]Column, error) {
	if t.text.held()+8*int64(t.Len())*int64(len(requests)+1) > t.memory {
		what := fmt.Sprintf("%s of %s", plural.Count(len(requests), "column"), plural.Count(t.Len(), "row"))
		return nil, fmt.Errorf("%s: %w", t.source, tooLarge(what, t.memory))
	}
	parsers := make([]*parser, len(requests))
	for i, r := range requests {
		if r.Column < 0 || r.Column >= len(t.fields) {
			return nil, fmt.Errorf("%s has no column %d", t.source, r.Column+1)
		}
		parsers[i] = &parser{field: t.fields[r.Column], Request: r}
	}
	if err := t.guessKinds(parsers); err != nil {
		return nil, err
	}
	// A column whose first rows misled the guess is swept again as the other kind.
	for pending := parsers; len(pending) > 0; {
		if err := t.sweep(ctx, pending); err != nil {
			return nil, err
		}
		pending = slices.DeleteFunc(slices.Clone(pending), func(p *parser) bool { return !p.reconsider(t.missing) })
	}
	columns := make([]Column, len(parsers))
	for i, p := range parsers {
		var err error
		if columns[i], err = p.finish(t); err != nil {
			return nil, fmt.Errorf("%s: %w", t.source, err)
		}
	}
	return columns, nil
}

// tally counts the cells of a numeric column that are not missing.
type tally struct {
	numbers  int // including faulty ones that were meant as numbers
	words    int
	faults   int
	firstRow int // with a fault
}

func (a *tally) add(b tally) {
	if b.faults > 0 && (a.faults == 0 || b.firstRow < a.firstRow) {
		a.firstRow = b.firstRow
	}
	a.numbers, a.words, a.faults = a.numbers+b.numbers, a.words+b.words, a.faults+b.faults
}

// parser gathers one column.
type parser struct {
	field
	Request
	category bool
	numbers  []float64
	tally    tally
	codes    []int
	labels   *labels
}

// guessKinds starts each column as the kind that its first rows suggest.
func (t *Table) guessKinds(parsers []*parser) error {
	lead := make([]int, len(parsers))
	err := new(cursor).visit(t.textFile, 0, min(t.blockEnd(0), 100), func(_ int, cells [][]byte) {
		for i, p := range parsers {
			if cell := at(cells, p.place); isNumber(cell) {
				lead[i]++
			} else if !t.missing.number(cell) {
				lead[i]--
			}
		}
	})
	for i, p := range parsers {
		p.category = p.Kind == Category || p.Kind == Auto && lead[i] < 0
	}
	return err
}

// reconsider changes the kind of an Auto column if most of its cells are of the other.
func (p *parser) reconsider(missing marks) bool {
	switch counted := p.tally != (tally{}); {
	case p.Kind != Auto:
		return false
	case p.category && !counted && p.labels.mayBeNumbers(missing):
		p.category, p.codes, p.labels = false, nil, nil
		return true
	case !p.category && p.tally.words > 0 && p.tally.words >= p.tally.numbers:
		p.category, p.numbers = true, nil
		return true
	}
	return false
}

// blockEnd returns the row after a block of text that starts at the given one.
func (t *Table) blockEnd(first int) int {
	last, _ := slices.BinarySearch(t.starts, t.starts[first]+chunkSize)
	return last
}

func (t *Table) sweep(ctx context.Context, parsers []*parser) error {
	for _, p := range parsers {
		if p.category {
			p.codes, p.labels = make([]int, t.Len()), &labels{codes: map[string]int{}}
		} else {
			p.numbers = make([]float64, t.Len())
		}
	}
	bounds := []int{0}
	for row := 0; row < t.Len(); bounds = append(bounds, row) {
		row = t.blockEnd(row)
	}
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		mutex   sync.Mutex
		failure error
	)
	numeral := t.missing.numeral()
	for range min(runtime.GOMAXPROCS(0), len(bounds)-1) {
		workers.Go(func() {
			tallies, known := make([]tally, len(parsers)), make([]map[string]int, len(parsers))
			each := func(row int, cells [][]byte) {
				for i, p := range parsers {
					if cell := at(cells, p.place); p.category {
						p.codes[row] = p.labels.code(cell, t.missing, &known[i])
					} else {
						p.numbers[row] = p.number(cell, row, t.missing, numeral, &tallies[i])
					}
				}
			}
			var c cursor
			err := ctx.Err()
			for block := int(next.Add(1)); block < len(bounds) && err == nil; block = int(next.Add(1)) {
				if err = c.visit(t.textFile, bounds[block-1], bounds[block], each); err == nil {
					err = ctx.Err()
				}
			}
			mutex.Lock()
			defer mutex.Unlock()
			for i, p := range parsers {
				p.tally.add(tallies[i])
			}
			if err != nil {
				failure = err
			}
		})
	}
	workers.Wait()
	return failure
}

// number parses and counts a cell. numeral says that a number may be a mark for missing.
func (p *parser) number(cell []byte, row int, missing marks, numeral bool, counts *tally) float64 {
	value, ok := p.style.parse(cell)
	switch {
	case (!ok || numeral) && missing.number(cell):
	case ok:
		counts.numbers++
		return value
	case meantAsNumber(cell):
		counts.add(tally{numbers: 1, faults: 1, firstRow: row})
	default:
		counts.add(tally{words: 1, faults: 1, firstRow: row})
	}
	return math.NaN()
}

func (p *parser) finish(t *Table) (Column, error) {
	if p.category {
		levels, err := p.labels.settle(p.codes, p.style)
		if err != nil {
			return Column{}, fmt.Errorf("column %q %w", p.name, err)
		}
		return Column{Name: p.name, Levels: levels, Codes: p.codes}, nil
	}
	if p.tally.faults == 0 {
		return Column{Name: p.name, Numbers: p.numbers}, nil
	}
	cell := t.Text(p.tally.firstRow, p.Column)
	where := fmt.Sprintf("row %d, column %q: %.40q", p.tally.firstRow+1, p.name, cell)
	if isNumber([]byte(cell)) && p.style.decimal == 0 {
		return Column{}, fmt.Errorf("%s could have a decimal mark or a mark between thousands; say which mark is decimal with --decimal point or --decimal comma", where)
	}
	if isNumber([]byte(cell)) {
		return Column{}, fmt.Errorf("%s does not fit the column's decimal mark %q; mend the cell, or give --decimal", where, string(p.style.decimal))
	}
	advice := "mend the cell (or remove the row, if it holds units or totals), or name it in --missing"
	if p.Kind == Auto {
		advice += ", or name the column in --categorical"
	}
	if p.tally.faults > 1 {
		advice = fmt.Sprintf("%s in all are like it; %s", plural.Count(p.tally.faults, "cell"), advice)
	}
	return Column{}, fmt.Errorf("%s is not a plain, finite number; %s", where, advice)
}
