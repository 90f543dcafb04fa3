package prototype

import (
	"iter"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms/internal/simd"
)

const (
	// A query consults enough rows to hold neighbourPrototypes on average; the next
	// prototype votes far less than the first.
	neighbourPrototypes = 16
	// With minNeighbourPrototypes on average, about one query in e⁸ ≈ 3,000 consults none.
	minNeighbourPrototypes = 8
	// minNeighbourRows widens the view at large sizes, where the nearest
	// prototypes are at much the same distance.
	minNeighbourRows = 256
)

// voteAt returns d⁻⁸, given 1/d.
func voteAt(closeness float32) float64 {
	second := float64(closeness) * float64(closeness)
	fourth := second * second
	return float64(fourth * fourth)
}

// nearQuery is a query and its closeness to some row.
type nearQuery struct {
	query     uint32
	closeness float32
}

// influence lists the queries that a row would vote on as a prototype: those of its
// own class, and those of the others.
type influence struct{ classmates, rivals []nearQuery }

func (f *influence) add(query int, closeness float32, sameClass bool) {
	near := nearQuery{uint32(query), closeness} //nolint:gosec // the lists of 2³² queries would not fit in memory
	if sameClass {
		f.classmates = append(f.classmates, near)
	} else {
		f.rivals = append(f.rivals, near)
	}
}

// voteSource says which rows vote on which queries, and with what weight.
type voteSource interface {
	// influences returns that of each row. They are valid until the next call.
	influences(rows []int) []influence
	// voters yields the selected rows that vote on a query, with their closeness.
	voters(query int, selected []bool) iter.Seq2[int, float32]
}

// votesFor returns the lists if they reach enough prototypes at this size.
func (t *TrainingSet) votesFor(size int) voteSource {
	complete := t.listed == t.n-1
	if !complete && t.listed*size < minNeighbourPrototypes*t.n {
		return &computedVotes{set: t}
	}
	wanted := neighbourPrototypes * t.n / size
	if wanted <= minNeighbourRows || t.listed <= minNeighbourRows {
		return t.narrowestVotes()
	}
	return newListedVotes(t, min(wanted, t.listed))
}

// listedVotes lets each query consult the first rows of its list. It never changes.
type listedVotes struct {
	set        *TrainingSet
	neighbours int
	byRow      []influence
}

func newListedVotes(t *TrainingSet, neighbours int) *listedVotes {
	// Counting first gives each influence exactly the memory that it needs.
	classmates, all := make([]int, t.n), make([]int, t.n)
	for query, list := range t.nearest {
		for _, near := range list[:neighbours] {
			all[near.row()]++
			if t.labels[near.row()] == t.labels[query] {
				classmates[near.row()]++
			}
		}
	}
	byRow := make([]influence, t.n)
	for row := range byRow {
		byRow[row].classmates = make([]nearQuery, 0, classmates[row])
		byRow[row].rivals = make([]nearQuery, 0, all[row]-classmates[row])
	}
	for query, list := range t.nearest {
		for _, near := range list[:neighbours] {
			byRow[near.row()].add(query, near.closeness(), t.labels[near.row()] == t.labels[query])
		}
	}
	return &listedVotes{set: t, neighbours: neighbours, byRow: byRow}
}

func (p *listedVotes) influences(rows []int) []influence {
	found := make([]influence, len(rows))
	for i, row := range rows {
		found[i] = p.byRow[row]
	}
	return found
}

func (p *listedVotes) voters(query int, selected []bool) iter.Seq2[int, float32] {
	return func(yield func(int, float32) bool) {
		for _, near := range p.set.nearest[query][:p.neighbours] {
			if selected[near.row()] && !yield(near.row(), near.closeness()) {
				return
			}
		}
	}
}

// computedVotes lets each query consult every row, and keeps no distances.
type computedVotes struct {
	set   *TrainingSet
	dots  mat.Dense
	found []influence
}

func (p *computedVotes) influences(rows []int) []influence {
	t := p.set
	reshape(&p.dots, len(t.sources), len(rows))
	simd.MulTrans(&p.dots, t.queries, gather(t.queries, rows))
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

func (p *computedVotes) voters(query int, selected []bool) iter.Seq2[int, float32] {
	t := p.set
	return func(yield func(int, float32) bool) {
		for row, isPrototype := range selected {
			if !isPrototype || row == t.sources[query] {
				continue
			}
			dot := simd.Dot(t.queries.RawRowView(query), t.queries.RawRowView(row))
			if !yield(row, t.closeness(query, row, dot)) {
				return
			}
		}
	}
}
