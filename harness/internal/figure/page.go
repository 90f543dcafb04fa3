package figure

import (
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are in points.
const (
	pageMargin = 10
	panelGap   = 14
	textGap    = 4
)

// page is a grid of plots, each above its legend, and the notes at the foot.
type page struct {
	width, height vg.Length
	tiles         []tile
	notes         []string
	footer        string
}

// tile is a panel with its place on the page.
type tile struct {
	*panel
	plot   *plot.Plot
	legend legend
	// area holds the plot with its title and axes, and legendTop is the same across a row.
	area      vg.Rectangle
	legendTop vg.Length
}

// newPage makes the page large enough for every panel's data to get the same size,
// whatever text surrounds it.
func newPage(panels []*panel, data string, notes []string) *page {
	grid := draw.Tiles{Cols: min(len(panels), 3), PadX: panelGap, PadY: panelGap}
	if len(panels) == 4 {
		grid.Cols = 2
	}
	grid.Rows = (len(panels) + grid.Cols - 1) / grid.Cols
	size := [...]vg.Point{1: {X: 340, Y: 215}, 2: {X: 255, Y: 175}, 3: {X: 220, Y: 160}}[grid.Cols]

	p := &page{notes: notes}
	plots := make([][]*plot.Plot, grid.Rows)
	lefts, rights := make([]vg.Length, grid.Cols), make([]vg.Length, grid.Cols)
	aboves, belows, legends := make([]vg.Length, grid.Rows), make([]vg.Length, grid.Rows), make([]vg.Length, grid.Rows)
	for i, panel := range panels {
		panel.size = size
		t := tile{panel: panel, plot: panel.newPlot(), legend: panel.newLegend(size.X + 2*(panelGap-textGap))}
		row, column := i/grid.Cols, i%grid.Cols
		if column == 0 {
			plots[row] = make([]*plot.Plot, grid.Cols)
		}
		p.tiles, plots[row][column] = append(p.tiles, t), t.plot
		outer := draw.NewCanvas(nil, 2*size.X, 2*size.Y)
		inner := t.plot.DataCanvas(outer)
		lefts[column], rights[column] = max(lefts[column], inner.Min.X), max(rights[column], outer.Max.X-inner.Max.X)
		belows[row], aboves[row] = max(belows[row], inner.Min.Y), max(aboves[row], outer.Max.Y-inner.Max.Y)
		legends[row] = max(legends[row], t.legend.size.Y)
	}
	// heightFrom is the height of the plots from a row down, with a gap above each.
	heightFrom := func(row int) vg.Length {
		return sum(aboves[row:]) + sum(belows[row:]) + vg.Length(grid.Rows-row)*(size.Y+panelGap)
	}
	all := draw.NewCanvas(nil, sum(lefts)+sum(rights)+vg.Length(grid.Cols)*(size.X+panelGap)-panelGap, heightFrom(0)-panelGap)
	p.width = vg.Length(math.Ceil(float64(pageMargin + all.Max.X + panelGap)))
	foot := pageMargin + p.setFooter(data)
	p.height = vg.Length(math.Ceil(float64(foot + sum(legends) + all.Max.Y + pageMargin)))

	// Align knows nothing of the legends, so each row then rises above those below it.
	aligned := plot.Align(plots, grid, all)
	for i := range p.tiles {
		row, t := i/grid.Cols, &p.tiles[i]
		t.area = aligned[row][i%grid.Cols].Add(vg.Point{X: pageMargin, Y: foot + sum(legends[row:])})
		t.legendTop = foot + sum(legends[row:]) + heightFrom(row+1)
	}
	return p
}

// setFooter wraps the data's name and the notes to the page, and returns the height that they take.
func (p *page) setFooter(data string) vg.Length {
	var lines []string
	if data != "" {
		lines = append(lines, "Data: "+data+".")
	}
	lines = append(lines, p.notes...)
	if len(lines) == 0 {
		return 0
	}
	for i, line := range lines {
		lines[i] = wrap(noteStyle, line, p.width-2*pageMargin)
	}
	p.footer = strings.Join(lines, "\n")
	return noteStyle.Height(p.footer) + 2*textGap
}

func sum(lengths []vg.Length) (total vg.Length) {
	for _, l := range lengths {
		total += l
	}
	return total
}

func (p *page) draw(canvas vg.Canvas) {
	c := draw.NewCanvas(canvas, p.width, p.height)
	c.SetColor(white)
	c.Fill(c.Path())
	for _, t := range p.tiles {
		area := draw.Canvas{Canvas: canvas, Rectangle: t.area}
		data := t.plot.DataCanvas(area)
		// A plot hangs its title from the middle of the area's top; ours stands on the y axis.
		title := &t.plot.Title
		corner := vg.Point{X: data.Min.X, Y: data.Max.Y + title.Padding + title.TextStyle.Height(title.Text)}
		title.TextStyle.Handler = typesetter{shift: corner.Sub(vg.Point{X: area.Center().X, Y: area.Max.Y})}
		t.plot.Draw(area)
		t.legend.draw(c, vg.Point{X: data.Center().X, Y: t.legendTop})
	}
	c.FillText(noteStyle, vg.Point{X: pageMargin, Y: pageMargin}, p.footer)
}
