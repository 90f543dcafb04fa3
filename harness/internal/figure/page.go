package figure

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// Lengths are in points.
const (
	pageMargin = 10
	panelGap   = 14
	textGap    = 4
	tickLength = 3
)

// page is a grid of panels above the notes.
type page struct {
	width, height vg.Length
	frames        []*frame
	notes         []string
	noteLines     []string
}

// newPage lines the panels' axes up across each row and down each column.
func newPage(panels []*panel, data string, notes []string) *page {
	columns := min(len(panels), 3)
	if len(panels) == 4 {
		columns = 2
	}
	plot := [...]vg.Point{1: {X: 340, Y: 215}, 2: {X: 255, Y: 175}, 3: {X: 220, Y: 160}}[columns]

	p := &page{notes: notes}
	lefts := make([]vg.Length, columns)
	rows := (len(panels) + columns - 1) / columns
	aboves, axes, legends := make([]vg.Length, rows), make([]vg.Length, rows), make([]vg.Length, rows)
	for i, panel := range panels {
		f := newFrame(panel, plot)
		p.frames = append(p.frames, f)
		row, column := i/columns, i%columns
		lefts[column] = max(lefts[column], f.left())
		aboves[row] = max(aboves[row], f.above())
		axes[row] = max(axes[row], f.below())
		legends[row] = max(legends[row], f.legend.height())
	}

	xs := make([]vg.Length, columns)
	p.width = pageMargin
	for column, left := range lefts {
		xs[column] = p.width + left
		p.width = xs[column] + plot.X + panelGap
	}
	if data != "" {
		p.noteLines = noteType.wrap("Data: "+data+".", p.width-2*pageMargin)
	}
	for _, note := range notes {
		p.noteLines = append(p.noteLines, noteType.wrap(note, p.width-2*pageMargin)...)
	}

	// The origin is at the foot of the page, so the rows are stacked from the last.
	ys := make([]vg.Length, rows)
	p.height = pageMargin
	if len(p.noteLines) > 0 {
		p.height += noteType.height(p.noteLines) + 2*textGap
	}
	for row := rows - 1; row >= 0; row-- {
		ys[row] = p.height + legends[row] + axes[row]
		p.height = ys[row] + plot.Y + aboves[row] + panelGap
	}
	p.width = vg.Length(math.Ceil(float64(p.width)))
	p.height = vg.Length(math.Ceil(float64(p.height - panelGap + pageMargin)))

	for i, f := range p.frames {
		row, column := i/columns, i%columns
		f.origin = pt(xs[column], ys[row])
		f.legendTop = ys[row] - axes[row]
	}
	return p
}

func (p *page) draw(c vg.Canvas) {
	fill(c, white, box(pt(0, 0), pt(p.width, p.height)))
	for _, f := range p.frames {
		f.draw(c)
	}
	noteType.draw(c, pt(pageMargin, pageMargin+noteType.height(p.noteLines)), flushLeft, p.noteLines...)
}
