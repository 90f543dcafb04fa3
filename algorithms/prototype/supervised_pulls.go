package prototype

import (
	"iter"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/kernel"
)

const (
	// A query heeds enough rows to hold heededPrototypes on average; the next
	// prototype pulls far less than the first.
	heededPrototypes = 16
	// With fewestHeededPrototypes on average, about one query in e⁸ ≈ 3,000 heeds none.
	fewestHeededPrototypes = 8
	// fewestHeededRows widens the view at large sizes, where the nearest
	// prototypes are at much the same distance.
	fewestHeededRows = 256
)

// pullAt returns d⁻⁸, given 1/d.
func pullAt(closeness float32) float64 {
	second := float64(closeness) * float64(closeness)
	fourth := second * second
	return fourth * fourth
}

// pulledQuery is a query and its closeness to some row.
type pulledQuery struct {
	query     uint32
	closeness float32
}

// influence lists the queries that a row would pull as a prototype: those of its
// own class, and those of the others.
type influence struct{ classmates, rivals []pulledQuery }

func (f *influence) add(query int, closeness float32, sameClass bool) {
	pulled := pulledQuery{uint32(query), closeness} //nolint:gosec // the lists of 2³² queries would not fit in memory
	if sameClass {
		f.classmates = append(f.classmates, pulled)
	} else {
		f.rivals = append(f.rivals, pulled)
	}
}

// pullSource says which rows pull which queries, and how hard.
type pullSource interface {
	// influences returns that of each row. They are valid until the next call.
	influences(rows []int) []influence
	// pulling yields the selected rows that pull a query, with their closeness.
	pulling(query int, selected []bool) iter.Seq2[int, float32]
}

// pullsFor returns the lists if they reach enough prototypes at this size.
func (t *TrainingSet) pullsFor(size int) pullSource {
	complete := t.listed == t.n-1
	if !complete && t.listed*size < fewestHeededPrototypes*t.n {
		return &computedPulls{set: t}
	}
	wanted := heededPrototypes * t.n / size
	if wanted <= fewestHeededRows || t.listed <= fewestHeededRows {
		return t.narrowestPulls()
	}
	return newListedPulls(t, min(wanted, t.listed))
}

// listedPulls lets each query heed the first rows of its list. It never changes.
type listedPulls struct {
	set    *TrainingSet
	heeded int
	byRow  []influence
}

func newListedPulls(t *TrainingSet, heeded int) *listedPulls {
	// Counting first gives each influence exactly the memory that it needs.
	classmates, all := make([]int, t.n), make([]int, t.n)
	for query, list := range t.nearest {
		for _, near := range list[:heeded] {
			all[near.row()]++
			if t.labels[near.row()] == t.labels[query] {
				classmates[near.row()]++
			}
		}
	}
	byRow := make([]influence, t.n)
	for row := range byRow {
		byRow[row].classmates = make([]pulledQuery, 0, classmates[row])
		byRow[row].rivals = make([]pulledQuery, 0, all[row]-classmates[row])
	}
	for query, list := range t.nearest {
		for _, near := range list[:heeded] {
			byRow[near.row()].add(query, near.closeness(), t.labels[near.row()] == t.labels[query])
		}
	}
	return &listedPulls{set: t, heeded: heeded, byRow: byRow}
}

func (p *listedPulls) influences(rows []int) []influence {
	found := make([]influence, len(rows))
	for i, row := range rows {
		found[i] = p.byRow[row]
	}
	return found
}

func (p *listedPulls) pulling(query int, selected []bool) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for _, near := range p.set.nearest[query][:p.heeded] {
			if selected[near.row()] && !yield(near.row(), near.closeness()) {
				return
			}
		}
	}
}

// computedPulls lets each query heed every row, and keeps no distances.
type computedPulls struct {
	set   *TrainingSet
	dots  mat.Dense
	found []influence
}

func (p *computedPulls) influences(rows []int) []influence {
	t := p.set
	reshape(&p.dots, len(t.sources), len(rows))
	kernel.MulTrans(&p.dots, t.queries, gather(t.queries, rows))
	for len(p.found) < len(rows) {
		p.found = append(p.found, influence{})
	}
	for i, old := range p.found {
		p.found[i] = influence{old.classmates[:0], old.rivals[:0]}
	}
	for query, source := range t.sources {
		dots := p.dots.RawRowView(query)
		for i, row := range rows {
			if row != source {
				p.found[i].add(query, t.closeness(query, row, dots[i]), t.labels[row] == t.labels[query])
			}
		}
	}
	return p.found[:len(rows)]
}

func (p *computedPulls) pulling(query int, selected []bool) iter.Seq2[int, float32] {
	t := p.set
	return func(yield func(int, float32) bool) {
		for row, isPrototype := range selected {
			if !isPrototype || row == t.sources[query] {
				continue
			}
			dot := kernel.Dot(t.queries.RawRowView(query), t.queries.RawRowView(row))
			if !yield(row, t.closeness(query, row, dot)) {
				return
			}
		}
	}
}
