package figure

import (
	"math"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/pith/pith/harness"
)

// longestTickLabel is where a name on the y axis, or turned on the x axis, wraps.
const longestTickLabel = 110

// frame is a panel with its place on the page and its text broken into lines.
type frame struct {
	*panel
	// origin is the lower left corner of the plot.
	origin, size          vg.Point
	title, xLabel, yLabel []string
	xTicks, yTicks        []tickLabel
	// turned is true if the x ticks read upward.
	turned    bool
	legend    legend
	legendTop vg.Length
}

type tickLabel struct {
	value float64
	lines []string
}

func newFrame(p *panel, size vg.Point) *frame {
	f := &frame{
		panel:  p,
		size:   size,
		title:  titleType.wrap(p.Title, size.X),
		xLabel: labelType.wrap(p.XLabel, size.X),
		yLabel: labelType.wrap(p.YLabel, size.Y),
		legend: newLegend(p, size.X+2*(panelGap-textGap)), // It may overhang the plot.
	}
	across := func(lines []string) vg.Length { return tickType.width(lines...) + textGap }
	room := vg.Length(math.Inf(1))
	if p.x.named {
		// Labels as short as numbers are thinned out rather than turned.
		room = max(size.X/vg.Length(len(p.x.ticks))-textGap, tickType.width("0000"))
		for _, t := range p.x.ticks {
			f.turned = f.turned || tickType.width(strings.Fields(t.label)...) > room
		}
	}
	if f.turned {
		across, room = tickType.height, longestTickLabel
	}
	f.xTicks = labelTicks(p.x, size.X, room, across)
	f.yTicks = labelTicks(p.y, size.Y, longestTickLabel, tickType.height)
	return f
}

// labelTicks wraps the labels to a width, and keeps every nth for the smallest n
// at which they do not collide. extent measures a label along the axis.
func labelTicks(a axis, length, width vg.Length, extent func([]string) vg.Length) []tickLabel {
	all := make([]tickLabel, len(a.ticks))
	for i, t := range a.ticks {
		all[i] = tickLabel{t.value, tickType.wrap(t.label, width)}
	}
	for stride := 1; ; stride++ {
		var kept []tickLabel
		fits := true
		for i := 0; i < len(all) && fits; i += stride {
			if i > 0 {
				this, last := all[i], all[i-stride]
				apart := length * vg.Length(math.Abs(a.share(this.value)-a.share(last.value)))
				fits = apart+0.01 >= (extent(this.lines)+extent(last.lines))/2
			}
			kept = append(kept, all[i])
		}
		if fits {
			return kept
		}
	}
}

func (f *frame) at(x, y float64) vg.Point {
	along := f.x.share(x)
	if f.x.reversed {
		along = 1 - along
	}
	return f.origin.Add(pt(f.size.X*vg.Length(along), f.size.Y*vg.Length(f.y.share(y))))
}

// left, above and below are the room that the text needs on each side of the plot.
func (f *frame) left() vg.Length {
	var widest vg.Length
	for _, t := range f.yTicks {
		widest = max(widest, tickType.width(t.lines...))
	}
	return labelType.height(f.yLabel) + textGap + widest + 2 + tickLength
}

func (f *frame) above() vg.Length { return titleType.height(f.title) + textGap }

func (f *frame) below() vg.Length { return f.tickDepth() + labelType.height(f.xLabel) }

func (f *frame) tickDepth() vg.Length {
	var deepest vg.Length
	for _, t := range f.xTicks {
		if f.turned {
			deepest = max(deepest, tickType.width(t.lines...))
		} else {
			deepest = max(deepest, tickType.height(t.lines))
		}
	}
	return tickLength + 2 + deepest + 2
}

func (f *frame) draw(c vg.Canvas) {
	if f.Kind == harness.Grid {
		f.drawCells(c)
	} else {
		f.drawRules(c)
	}
	f.drawAxes(c)
	switch f.Kind {
	case harness.Lines:
		f.drawLines(c)
	case harness.Bars:
		f.drawBars(c)
	case harness.Intervals:
		f.drawIntervals(c)
	case harness.Scatter:
		f.drawScatter(c)
	}
	centre := f.origin.Add(f.size.Scale(0.5))
	titleType.draw(c, f.origin.Add(pt(0, f.size.Y+f.above())), flushLeft, f.title...)
	labelType.draw(c, pt(centre.X, f.origin.Y-f.tickDepth()), centred, f.xLabel...)
	labelType.drawUpward(c, pt(f.origin.X-f.left(), centre.Y), centred, f.yLabel...)
	f.legend.draw(c, pt(centre.X, f.legendTop))
}

func (f *frame) drawRules(c vg.Canvas) {
	rule := pen{color: gridColor, width: 0.5}
	for _, t := range f.y.ticks {
		y := f.at(0, t.value).Y
		rule.line(c, pt(f.origin.X, y), pt(f.origin.X+f.size.X, y))
	}
	if f.Kind == harness.Lines || f.Kind == harness.Scatter {
		for _, t := range f.x.ticks {
			x := f.at(t.value, 0).X
			rule.line(c, pt(x, f.origin.Y), pt(x, f.origin.Y+f.size.Y))
		}
	}
}

func (f *frame) drawAxes(c vg.Canvas) {
	edge := pen{color: faintInk, width: 0.6}
	left, foot := f.origin.X, f.origin.Y
	edge.line(c, pt(left, foot+f.size.Y), f.origin, pt(left+f.size.X, foot))
	for _, v := range f.x.minor {
		x := f.at(v, 0).X
		edge.line(c, pt(x, foot), pt(x, foot-tickLength/2.0))
	}
	for _, v := range f.y.minor {
		y := f.at(0, v).Y
		edge.line(c, pt(left, y), pt(left-tickLength/2.0, y))
	}
	for _, t := range f.xTicks {
		x, top := f.at(t.value, 0).X, foot-tickLength-2
		edge.line(c, pt(x, foot), pt(x, foot-tickLength))
		if f.turned {
			tickType.drawUpward(c, pt(x-tickType.height(t.lines)/2, top), flushRight, t.lines...)
			continue
		}
		// A wide label at either end moves inward to stay within the panel.
		half := tickType.width(t.lines...) / 2
		x = min(max(x, left-f.left()+half), left+f.size.X+panelGap-textGap-half)
		tickType.draw(c, pt(x, top), centred, t.lines...)
	}
	for _, t := range f.yTicks {
		y := f.at(0, t.value).Y
		edge.line(c, pt(left, y), pt(left-tickLength, y))
		tickType.draw(c, pt(left-tickLength-2, y+tickType.height(t.lines)/2), flushRight, t.lines...)
	}
}
