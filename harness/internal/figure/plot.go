package figure

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/pith/pith/harness"
)

// maxTickLabel is the width at which a name on the y axis, or turned on the x axis, wraps.
const maxTickLabel = 110

// layers draws plotters in order. It hides their ranges and glyph boxes from the
// plot, which would otherwise move the axes that the panel has fitted.
type layers []plot.Plotter

func (l layers) Plot(c draw.Canvas, p *plot.Plot) {
	for _, layer := range l {
		layer.Plot(c, p)
	}
}

// newPlot returns the panel as a plot, with its text wrapped to the panel's size.
func (p *panel) newPlot() *plot.Plot {
	plt := plot.New()
	plt.BackgroundColor = nil
	plt.Title.Text, plt.Title.TextStyle, plt.Title.Padding = wrap(titleStyle, p.Title, p.size.X), titleStyle, textGap
	p.x.apply(&plt.X, p.XLabel, p.size.X)
	p.y.apply(&plt.Y, p.YLabel, p.size.Y)
	plt.X.Label.Padding, plt.Y.Label.Padding = textGap, textGap
	plt.X.Tick.Label.Handler = typesetter{shift: vg.Point{Y: -textGap / 2}}
	plt.X.Tick.Label.XAlign, plt.X.Tick.Label.YAlign = draw.XCenter, draw.YTop
	plt.Y.Tick.Label.XAlign, plt.Y.Tick.Label.YAlign = draw.XRight, draw.YCenter
	plt.Y.Tick.Marker = p.y.marker(p.size.Y, maxTickLabel, tickStyle.Height)
	p.setXTicks(&plt.X)

	rule := draw.LineStyle{Color: gridColor, Width: 0.5}
	switch p.Kind {
	case harness.Lines:
		plt.Add(&plotter.Grid{Horizontal: rule, Vertical: rule}, p.lines())
	case harness.Scatter:
		plt.Add(&plotter.Grid{Horizontal: rule, Vertical: rule}, p.dots())
	case harness.Bars:
		plt.Add(&plotter.Grid{Horizontal: rule}, p.bars())
	case harness.Intervals:
		plt.Add(&plotter.Grid{Horizontal: rule}, p.intervals())
	case harness.Grid:
		plt.Add(p.cells())
	}
	return plt
}

// apply gives a plot's axis this range and the figures' style.
func (a axis) apply(to *plot.Axis, label string, length vg.Length) {
	to.Min, to.Max = a.min, a.max
	if a.reversed {
		to.Scale = plot.InvertedScale{Normalizer: to.Scale}
	}
	to.Label.Text, to.Label.TextStyle = wrap(labelStyle, label, length), labelStyle
	to.Label.TextStyle.XAlign = draw.XCenter
	to.LineStyle = draw.LineStyle{Color: faintInk, Width: 0.6}
	to.Padding = -to.Width / 2 // The two axes meet.
	to.Tick.LineStyle, to.Tick.Length, to.Tick.Label = to.LineStyle, 3, tickStyle
}

// setXTicks turns names to read upward if a word is too wide for its place.
func (p *panel) setXTicks(x *plot.Axis) {
	width := vg.Length(math.Inf(1))
	if p.x.named {
		// Labels as short as numbers are thinned out rather than turned.
		width = max(p.size.X/vg.Length(len(p.x.ticks))-textGap, tickStyle.Width("0000"))
	}
	tooWide := func(word string) bool { return tickStyle.Width(word) > width }
	if !slices.ContainsFunc(p.x.ticks, func(t plot.Tick) bool { return slices.ContainsFunc(strings.Fields(t.Label), tooWide) }) {
		x.Tick.Marker = p.x.marker(p.size.X, width, func(label string) vg.Length { return tickStyle.Width(label) + textGap })
		return
	}
	x.Tick.Marker = p.x.marker(p.size.X, maxTickLabel, tickStyle.Height)
	x.Tick.Label.Rotation, x.Tick.Label.XAlign, x.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
}

// marker wraps the ticks' labels to a width, and keeps every nth for the smallest n
// at which they do not collide. extent measures a label along the axis.
func (a axis) marker(length, width vg.Length, extent func(string) vg.Length) plot.ConstantTicks {
	ticks := make([]plot.Tick, len(a.ticks))
	for i, t := range a.ticks {
		ticks[i] = plot.Tick{Value: a.coordinate(t.Value), Label: wrap(tickStyle, t.Label, width)}
	}
	stride := 1
	for i := stride; i < len(ticks); i += stride {
		this, last := ticks[i], ticks[i-stride]
		if a.span(this.Value-last.Value, length)+0.01 < (extent(this.Label)+extent(last.Label))/2 {
			stride, i = stride+1, 0
		}
	}
	var kept plot.ConstantTicks
	for i := 0; i < len(ticks); i += stride {
		kept = append(kept, ticks[i])
	}
	for _, v := range a.minor {
		kept = append(kept, plot.Tick{Value: a.coordinate(v)})
	}
	return kept
}
