package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/pith/pith/harness"
)

const (
	// fewPoints is the most that a curve may have to get error bars and a marker on each.
	fewPoints    = 12
	markerRadius = 2.4
)

func (s series) pen() pen {
	p := pen{color: s.color, width: 1.3}
	if s.dashed {
		p.dashes = []vg.Length{4, 2.5}
	}
	return p
}

func (s series) drawMarker(c vg.Canvas, at vg.Point) {
	fill(c, s.color, markerAt(s.marker, at, markerRadius))
}

// drawPublished is hollow and wide enough to ring our marker when the two agree.
func (s series) drawPublished(c vg.Canvas, at vg.Point) {
	pen{color: s.color, width: 0.9}.stroke(c, markerAt(s.marker, at, 1.75*markerRadius))
}

// hasPublishedCurve reports whether the published values are joined into a line.
func (s series) hasPublishedCurve(kind harness.Kind) bool {
	return kind == harness.Lines && len(s.published) > 1
}

// publishedPen is broad and pale, so that our line shows on top where the two agree.
func (s series) publishedPen() pen {
	pale := s.color
	pale.A = 0x66
	return pen{color: pale, width: 3.6}
}

// drawBar carries the series' marker at its foot, to tell bars apart in grey.
func (s series) drawBar(c vg.Canvas, foot, top vg.Point) {
	share := 0.6
	if s.dashed {
		share = 0.2
	} else if s.color == palette[harness.Black] {
		share = 0.45 // Pale enough to show its error bar.
	}
	fill(c, tint(s.color, share), box(foot, top))
	outline := s.pen()
	outline.width = 0.7
	outline.stroke(c, box(foot, top))
	const room = 8
	if height := top.Y - foot.Y; top.X-foot.X >= room && max(height, -height) >= room {
		s.drawMarker(c, pt((foot.X+top.X)/2, foot.Y+vg.Length(math.Copysign(room/2, float64(height)))))
	}
}

func drawErrorBar(c vg.Canvas, p pen, x, low, high, halfCap vg.Length) {
	if high-low < 0.5 {
		return
	}
	path := pathThrough([]vg.Point{pt(x, low), pt(x, high)})
	for _, y := range []vg.Length{low, high} {
		path = append(path, pathThrough([]vg.Point{pt(x-halfCap, y), pt(x+halfCap, y)})...)
	}
	p.stroke(c, path)
}

// drawLines works in layers, so that no spread hides a mean and no line a marker.
func (f *frame) drawLines(c vg.Canvas) {
	for _, s := range f.series {
		f.drawSpread(c, s)
	}
	for _, s := range f.series {
		if s.hasPublishedCurve(f.Kind) {
			s.publishedPen().line(c, f.place(s.published)...)
		}
	}
	for _, s := range f.series {
		s.pen().line(c, f.place(s.points)...)
	}
	for i, s := range f.series {
		// Staggered markers show curves that lie on top of each other.
		for _, at := range spaced(f.place(s.points), (float64(i)+0.5)/float64(len(f.series))) {
			s.drawMarker(c, at)
		}
		if len(s.published) == 1 {
			s.drawPublished(c, f.place(s.published)[0])
		}
	}
}

// place returns where on the page the points' means lie.
func (f *frame) place(points []point) []vg.Point {
	places := make([]vg.Point, len(points))
	for i, at := range points {
		places[i] = f.at(at.x, at.y)
	}
	return places
}

func (f *frame) drawSpread(c vg.Canvas, s series) {
	if !slices.ContainsFunc(s.points, func(at point) bool { return at.high > at.low }) {
		return
	}
	n := len(s.points)
	band := make([]vg.Point, 2*n)
	for i, at := range s.points {
		low, high := f.at(at.x, at.low), f.at(at.x, at.high)
		band[i], band[2*n-1-i] = low, high
		if n <= fewPoints {
			drawErrorBar(c, pen{color: s.color, width: 0.7}, low.X, low.Y, high.Y, 2)
		}
	}
	if n > fewPoints {
		shade := s.color
		shade.A = 0x1E
		fill(c, shade, polygon(band))
	}
}

// spaced picks the points to mark: all of a few, or else about six at even
// distances along x, starting the given share of that distance in.
func spaced(points []vg.Point, phase float64) []vg.Point {
	if len(points) <= fewPoints {
		return points
	}
	points = slices.SortedFunc(slices.Values(points), func(a, b vg.Point) int { return cmp.Compare(a.X, b.X) })
	first, last := points[0].X, points[len(points)-1].X
	step := (last - first) / 6
	next := first + vg.Length(phase)*step
	var picked []vg.Point
	for _, p := range points {
		if p.X >= next {
			picked = append(picked, p)
			next = max(next+step, p.X+step/2)
		}
	}
	return picked
}

func (f *frame) drawBars(c vg.Canvas) {
	slot := 0.8 * f.size.X / vg.Length(len(f.x.ticks)*len(f.series))
	slot = min(slot, 40)
	for i, s := range f.series {
		shift := (vg.Length(i) - vg.Length(len(f.series)-1)/2) * slot
		for _, at := range s.points {
			foot := f.at(at.x, 0)
			x := foot.X + shift
			s.drawBar(c, pt(x-0.45*slot, foot.Y), pt(x+0.45*slot, f.at(at.x, at.y).Y))
			drawErrorBar(c, pen{color: ink, width: 0.7}, x, f.at(at.x, at.low).Y, f.at(at.x, at.high).Y, min(2, slot/4))
		}
	}
	for i, s := range f.series {
		shift := (vg.Length(i) - vg.Length(len(f.series)-1)/2) * slot
		for _, at := range s.published {
			centre := f.at(at.x, at.y).Add(pt(shift, 0))
			glaze := white
			glaze.A = 0xC0
			fill(c, glaze, markerAt(s.marker, centre, 1.75*markerRadius))
			s.drawPublished(c, centre)
		}
	}
}

func (f *frame) drawIntervals(c vg.Canvas) {
	slot := min(0.7*f.size.X/vg.Length(len(f.x.ticks)*len(f.series)), 10)
	for i, s := range f.series {
		shift := pt((vg.Length(i)-vg.Length(len(f.series)-1)/2)*slot, 0)
		for _, at := range s.points {
			centre := f.at(at.x, at.y).Add(shift)
			drawErrorBar(c, s.pen(), centre.X, f.at(at.x, at.low).Y, f.at(at.x, at.high).Y, min(2, slot/4))
			s.drawMarker(c, centre)
		}
		for _, at := range s.published {
			s.drawPublished(c, f.at(at.x, at.y).Add(shift))
		}
	}
}

func (f *frame) drawScatter(c vg.Canvas) {
	for _, s := range f.series {
		for _, at := range f.place(s.points) {
			s.drawDot(c, at)
		}
	}
}

// drawDot shrinks as the points grow many, so that they hide each other less.
func (s series) drawDot(c vg.Canvas, at vg.Point) {
	const uncrowded, leastShare = 100, 0.4
	share := min(max(math.Sqrt(uncrowded/float64(len(s.points))), leastShare), 1)
	if s.dashed {
		s.color.A, share = 0x70, share*0.9
	}
	fill(c, s.color, markerAt(s.marker, at, vg.Length(share)*markerRadius))
}
