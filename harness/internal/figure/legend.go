package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pith/pith/harness"
)

const (
	swatchWidth  = 22
	legendGap    = 11
	legendTopGap = 6
)

// legend sets columns side by side, since a [plot.Legend] has only one.
type legend struct {
	columns []plot.Legend
	size    vg.Point
}

type entry struct {
	label  string
	swatch []plot.Thumbnailer
}

// inset keeps a swatch that fills its box clear of those above and below.
type inset struct{ plot.Thumbnailer }

func (i inset) Thumbnail(c *draw.Canvas) {
	smaller := draw.Crop(*c, 3, -3, 1.25, -1.25)
	i.Thumbnailer.Thumbnail(&smaller)
}

// entries lists our curves, and then the published ones.
func (p *panel) entries() []entry {
	var ours, published []entry
	for _, s := range p.series {
		marker := &plotter.Scatter{GlyphStyle: s.glyph()}
		switch p.Kind {
		case harness.Lines, harness.Intervals:
			ours = append(ours, entry{s.label, []plot.Thumbnailer{&plotter.Line{LineStyle: s.line()}, marker}})
		case harness.Bars:
			ours = append(ours, entry{s.label, []plot.Thumbnailer{inset{s.bar()}, marker}})
		case harness.Scatter:
			ours = append(ours, entry{s.label, []plot.Thumbnailer{&plotter.Scatter{GlyphStyle: s.dot()}}})
		}
		if s.hasPublishedCurve(p.Kind) {
			published = append(published, entry{s.publishedLabel, []plot.Thumbnailer{&plotter.Line{LineStyle: s.publishedLine()}}})
		} else if len(s.published) > 0 {
			published = append(published, entry{s.publishedLabel, []plot.Thumbnailer{&plotter.Scatter{GlyphStyle: s.publishedGlyph()}}})
		}
	}
	return append(ours, published...)
}

// newLegend gives published values a column of their own if there is room, and
// otherwise takes the fewest rows that fit.
func (p *panel) newLegend(width vg.Length) legend {
	entries := p.entries()
	for i, e := range entries {
		entries[i].label = wrap(tickStyle, e.label, width-swatchWidth-textGap)
	}
	if l := inColumns(entries, len(p.series)); len(entries) > len(p.series) && len(p.series) <= 5 && l.size.X <= width {
		return l
	}
	for rows := 1; ; rows++ {
		if l := inColumns(entries, rows); l.size.X <= width || rows >= len(entries) {
			return l
		}
	}
}

func inColumns(entries []entry, rows int) legend {
	style := tickStyle
	style.Handler = typesetter{shift: vg.Point{X: textGap / 2}}
	l := legend{size: vg.Point{X: -legendGap}}
	for chunk := range slices.Chunk(entries, rows) {
		column := plot.Legend{TextStyle: style, Padding: 1.5, Top: true, Left: true, ThumbnailWidth: swatchWidth, YPosition: draw.PosBottom}
		for _, e := range chunk {
			column.Add(e.label, e.swatch...)
		}
		column.XOffs, column.YOffs = l.size.X+legendGap, -legendTopGap
		size := column.Rectangle(draw.Canvas{}).Size()
		l.columns, l.size = append(l.columns, column), vg.Point{X: column.XOffs + size.X, Y: max(l.size.Y, legendTopGap+size.Y)}
	}
	return l
}

// draw hangs the legend from the middle of its top edge.
func (l legend) draw(c draw.Canvas, top vg.Point) {
	c.Min.X, c.Max.Y = top.X-l.size.X/2, top.Y
	for _, column := range l.columns {
		column.Draw(c)
	}
}
