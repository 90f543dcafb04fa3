package figure

import (
	"gonum.org/v1/plot/vg"

	"github.com/pith/pith/harness"
)

const (
	swatchWidth = 22
	legendGap   = 10
)

// legend is a table of entries, in as many columns as fit.
type legend struct {
	entries []entry
	columns []vg.Length
	rows    []vg.Length
}

type entry struct {
	lines  []string
	swatch func(c vg.Canvas, centre vg.Point)
}

func newLegend(p *panel, width vg.Length) legend {
	var l legend
	if p.Kind == harness.Grid {
		return l
	}
	add := func(label string, swatch func(vg.Canvas, vg.Point)) {
		l.entries = append(l.entries, entry{legendType.wrap(label, width-swatchWidth-textGap), swatch})
	}
	for _, s := range p.series {
		add(s.label, func(c vg.Canvas, centre vg.Point) {
			if p.Kind == harness.Bars {
				s.drawBar(c, centre.Sub(pt(8, 4.05)), centre.Add(pt(8, 4.05)))
				return
			}
			if p.Kind == harness.Scatter {
				s.drawDot(c, centre)
				return
			}
			s.pen().swatch(c, centre)
			s.drawMarker(c, centre)
		})
	}
	for _, s := range p.series {
		switch {
		case s.hasPublishedCurve(p.Kind):
			add(s.publishedLabel, s.publishedPen().swatch)
		case len(s.published) > 0:
			add(s.publishedLabel, s.drawPublished)
		}
	}
	// Published values get a column of their own if there is room.
	if l.arrange(len(p.series)); len(l.entries) > len(p.series) && len(p.series) <= 5 && l.width() <= width {
		return l
	}
	// Otherwise take the fewest rows that fit; entries run down each column in turn.
	for rows := 1; rows <= len(l.entries); rows++ {
		if l.arrange(rows); l.width() <= width {
			break
		}
	}
	return l
}

func (p pen) swatch(c vg.Canvas, centre vg.Point) {
	p.line(c, centre.Sub(pt(swatchWidth/2, 0)), centre.Add(pt(swatchWidth/2, 0)))
}

func (l *legend) arrange(rows int) {
	l.rows, l.columns = make([]vg.Length, rows), make([]vg.Length, (len(l.entries)+rows-1)/rows)
	for i, e := range l.entries {
		l.rows[i%rows] = max(l.rows[i%rows], legendType.leading()+1.5, legendType.height(e.lines)+1.5)
		l.columns[i/rows] = max(l.columns[i/rows], swatchWidth+textGap+legendType.width(e.lines...)+legendGap)
	}
}

func sum(lengths []vg.Length) (total vg.Length) {
	for _, l := range lengths {
		total += l
	}
	return total
}

func (l *legend) width() vg.Length { return sum(l.columns) - legendGap }

func (l *legend) height() vg.Length {
	if len(l.entries) == 0 {
		return 0
	}
	return textGap + sum(l.rows)
}

// draw hangs the legend from the middle of its top edge.
func (l *legend) draw(c vg.Canvas, top vg.Point) {
	for i, e := range l.entries {
		row, column := i%len(l.rows), i/len(l.rows)
		corner := top.Add(pt(sum(l.columns[:column])-l.width()/2, -textGap-sum(l.rows[:row])))
		e.swatch(c, corner.Add(pt(swatchWidth/2, -legendType.leading()/2)))
		legendType.draw(c, corner.Add(pt(swatchWidth+textGap, 0)), flushLeft, e.lines...)
	}
}
