package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/pith/pith/harness"
)

// spy records where each piece of text lands.
type spy struct {
	recorder.Canvas
	// turnedAt is the anchor of upward text, or nil.
	turnedAt *vg.Point
	texts    []string
	boxes    []vg.Rectangle
}

func pt(x, y vg.Length) vg.Point { return vg.Point{X: x, Y: y} }

func (s *spy) Translate(p vg.Point) { s.turnedAt = &p }
func (s *spy) Pop()                 { s.turnedAt = nil }

func (s *spy) FillString(face font.Face, at vg.Point, text string) {
	b := vg.Rectangle{Min: at, Max: at.Add(pt(face.Width(text), 0.72*face.Font.Size))}
	if s.turnedAt != nil {
		b = vg.Rectangle{Min: s.turnedAt.Add(pt(-b.Max.Y, b.Min.X)), Max: s.turnedAt.Add(pt(-b.Min.Y, b.Max.X))}
	}
	s.texts, s.boxes = append(s.texts, text), append(s.boxes, b)
}

func overlap(a, b vg.Rectangle) bool {
	return min(a.Max.X, b.Max.X)-max(a.Min.X, b.Min.X) > 0.01 && min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y) > 0.01
}

func labelled(a plot.Axis) []plot.Tick {
	return slices.DeleteFunc(slices.Clone(a.Tick.Marker.Ticks(a.Min, a.Max)), plot.Tick.IsMinor)
}

// readable checks that no text leaves the page or covers other text or data, that
// every curve and note is named, and that all three files can be made.
func readable(t *testing.T, fig harness.Figure, data table) (notes string) {
	t.Helper()
	p, err := compose(fig, data.data)
	if err != nil {
		t.Fatal(err)
	}
	var s spy
	p.draw(&s)
	var areas []vg.Rectangle
	for _, f := range p.tiles {
		areas = append(areas, f.plot.DataCanvas(draw.Canvas{Rectangle: f.area}).Rectangle)
	}
	for i, b := range s.boxes {
		if !(b.Min.X >= 0 && b.Min.Y >= 0 && b.Max.X <= p.width && b.Max.Y <= p.height) {
			t.Errorf("%q leaves the page", s.texts[i])
		}
		for j, other := range s.boxes[:i] {
			if overlap(b, other) {
				t.Errorf("%q covers %q", s.texts[i], s.texts[j])
			}
		}
		for k, f := range p.tiles {
			if f.Kind != harness.Grid && overlap(b, areas[k]) {
				t.Errorf("%q covers the data", s.texts[i])
			}
		}
	}
	wanted := slices.Clone(p.notes)
	for _, f := range p.tiles {
		xTicks, yTicks := labelled(f.plot.X), labelled(f.plot.Y)
		if len(yTicks) < 2 && f.Kind != harness.Grid || len(xTicks) == 0 {
			t.Errorf("too few ticks: %v and %v", xTicks, yTicks)
		}
		for _, c := range f.Curves {
			if f.Kind != harness.Grid {
				wanted = append(wanted, labelOf(c))
			}
			if len(c.Published) > 0 {
				wanted = append(wanted, labelOf(c)+" (published)")
			}
		}
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, want := range wanted {
		if !strings.Contains(squeeze(strings.Join(s.texts, "")), squeeze(want)) {
			t.Errorf("%q is not drawn", want)
		}
	}
	files, err := encode(p)
	if err != nil || bytes.Contains(files["svg"], []byte("NaN,")) || bytes.Contains(files["svg"], []byte(",NaN")) {
		t.Errorf("a coordinate is NaN, or %v", err)
	}
	return strings.Join(p.notes, "\n")
}

func oneCurve(p harness.Panel, stats ...Stat) (harness.Figure, table) {
	p.Curves = []harness.Curve{{Series: harness.Series{Method: "m", Metric: "y"}}}
	return harness.Figure{Panels: []harness.Panel{p}}, table{{"m", "y"}: stats}
}

func means(values ...float64) []Stat {
	stats := make([]Stat, len(values))
	for i, v := range values {
		stats[i] = Stat{X: float64(i), Mean: v, N: 5}
	}
	return stats
}

func TestAnyNumberOfPanelsIsReadable(t *testing.T) {
	fig, data := sample()
	panels := slices.Concat(fig.Panels, fig.Panels[1:2])
	for n := 1; n <= len(panels); n++ {
		if notes := readable(t, harness.Figure{Panels: panels[:n]}, data); (notes != "") != (n >= 6) {
			t.Errorf("%d panels have the notes %q", n, notes)
		}
	}
}

func TestUnevenTextLeavesEveryPanelItsSize(t *testing.T) {
	fig, data := sample()
	fig.Panels[0].Title = strings.Repeat("a long title ", 20)
	fig.Panels[2].Ticks = []string{"a", strings.Repeat("unbroken", 3), "c"}
	fig.Panels = fig.Panels[:5]
	readable(t, fig, data)
	p, err := compose(fig, data.data)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range p.tiles {
		// Align is a point or so out where a tick's label overhangs its axis.
		if off := f.plot.DataCanvas(draw.Canvas{Rectangle: f.area}).Size().Sub(f.size); math.Hypot(float64(off.X), float64(off.Y)) > 2 {
			t.Errorf("panel %d differs from its size by %v", i, off)
		}
	}
}

func TestAwkwardDataGetsANote(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		name  string
		log   bool
		stats []Stat
		want  string
	}{
		{"single point", false, means(3), "only one point"},
		{"single point, log", true, means(0.5), "only one point"},
		{"constant", false, means(2, 2, 2), "Every mean is 2"},
		{"constant zero", false, means(0, 0), "Every mean is 0"},
		{"constant, log", true, means(1, 1, 1), "Every mean is 1"},
		{"zeros and negatives, log", true, means(1, 0, -1, 0.1), "lower edge"},
		{"nothing positive, log", true, means(0, -1), "axis is linear"},
		{"some NaN", false, means(1, nan, math.Inf(1), 2), "2 of 4 points are NaN"},
		{"one trial", false, []Stat{{0, 1, nan, 1}, {1, 2, 0, 1}}, "One trial"},
		{"NaN deviation", false, []Stat{{0, 1, nan, 3}, {1, 2, 1, 3}}, "no finite deviation"},
		{"wide spread, log", true, []Stat{{1, 1, 5, 3}, {2, 2, 1, 3}}, "mirrors"},
		{"last bit", false, means(1, 1+1e-15), ""},
		{"vast range", false, means(-1e300, 1e300), ""},
		{"vast range, log", true, means(5e-324, 1e300), ""},
	} {
		for _, kind := range []harness.Kind{harness.Lines, harness.Bars, harness.Intervals} {
			t.Run(fmt.Sprint(c.name, kind), func(t *testing.T) {
				fig, data := oneCurve(harness.Panel{Kind: kind, LogX: c.log, LogY: c.log}, c.stats...)
				if notes := readable(t, fig, data); !strings.Contains(notes, c.want) {
					t.Errorf("got the notes %q, want %q", notes, c.want)
				}
			})
		}
	}
}

func TestUndrawableFiguresAreErrors(t *testing.T) {
	expect := func(want string, fig harness.Figure, data table) {
		t.Helper()
		if _, _, err := Render(fig, data.data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	one := func(want string, p harness.Panel, stats ...Stat) {
		t.Helper()
		fig, data := oneCurve(p, stats...)
		expect(want, fig, data)
	}
	expect("no panels", harness.Figure{}, nil)
	expect("no curves", harness.Figure{Panels: make([]harness.Panel, 1)}, nil)
	one(`no data for case "paper", method "m", metric "y"`, harness.Panel{})
	one("every value is NaN", harness.Panel{}, means(math.NaN(), math.NaN())...)
	one("too large", harness.Panel{}, means(math.MaxFloat64)...)
	one("named positions", harness.Panel{Ticks: []string{"a"}}, means(1, 2)...)
	one("needs ticks", harness.Panel{Kind: harness.Grid}, means(1)...)
	one("not a cell", harness.Panel{Kind: harness.Grid, Ticks: []string{"a"}}, Stat{X: 0.5})
	one("unknown kind", harness.Panel{Kind: 7}, means(1)...)
}

func TestThirtySeries(t *testing.T) {
	data := table{}
	var p harness.Panel
	for i := range 30 {
		p.Curves = append(p.Curves, data.curve(fmt.Sprint("method ", i), "y", upTo(20), 0.01, func(x float64) float64 { return float64(i) + x/9 }))
	}
	data[[2]string{"method 7", "y"}] = means(math.NaN())
	fig := harness.Figure{Panels: []harness.Panel{p}}
	if notes := readable(t, fig, data); !strings.Contains(notes, "30 curves") || !strings.Contains(notes, "method 7: 1 of 1") {
		t.Errorf("got the notes %q", notes)
	}
	distinct := map[look]bool{}
	for _, l := range assignLooks(fig) {
		distinct[l] = true
	}
	if len(distinct) != 30 {
		t.Errorf("only %d looks", len(distinct))
	}
}

func TestLabelsKeepTheirColour(t *testing.T) {
	looks := assignLooks(harness.Figure{Panels: []harness.Panel{
		{Curves: []harness.Curve{{Label: "a"}, {Label: "b"}}},
		{Curves: []harness.Curve{{Label: "c"}, {Label: "b", Color: harness.Blue}, {Label: "a"}}},
	}})
	for label, want := range map[string]harness.Color{"a": harness.Red, "b": harness.Blue, "c": harness.Green} {
		if looks[label].color != want {
			t.Errorf("%s has colour %d, want %d", label, looks[label].color, want)
		}
	}
}

func TestManyBandsBecomeErrorBars(t *testing.T) {
	for curves, want := range map[int]int{1: 1, 2: 2, 3: 0} {
		data := table{}
		var spec harness.Panel
		for i := range curves {
			spec.Curves = append(spec.Curves, data.curve(fmt.Sprint(i), "y", upTo(50), 0.5, math.Sqrt))
		}
		p, err := compose(harness.Figure{Panels: []harness.Panel{spec}}, data.data)
		if err != nil {
			t.Fatal(err)
		}
		var bands, errorBars int
		for _, layer := range p.tiles[0].lines() {
			switch layer := layer.(type) {
			case *plotter.Polygon:
				bands++
			case *plotter.YErrorBars:
				errorBars += min(layer.Len(), 1)
			}
		}
		if bands != want || errorBars != curves-want {
			t.Errorf("%d curves have %d bands and %d sets of error bars", curves, bands, errorBars)
		}
	}
}

func TestPublishedCurvesOfOneColourDiffer(t *testing.T) {
	solid, dashed := series{color: ink}, series{color: ink, dashed: true}
	if slices.Equal(solid.publishedLine().Dashes, dashed.publishedLine().Dashes) {
		t.Error("the published curves of a solid and a dashed series look the same")
	}
}

func TestXMetricPlacesPoints(t *testing.T) {
	fig, data := oneCurve(harness.Panel{}, means(5, 6)...)
	curve := &fig.Panels[0].Curves[0]
	curve.XMetric = "size"
	data[[2]string{"m", "size"}] = means(10, 40)
	if got, err := statsOf(*curve, data.data); err != nil || !slices.Equal(got, []Stat{{10, 5, 0, 5}, {40, 6, 0, 5}}) {
		t.Errorf("got %v, %v", got, err)
	}
	data[[2]string{"m", "size"}] = means(10)
	if _, err := statsOf(*curve, data.data); err == nil || !strings.Contains(err.Error(), `"size" at x = 1`) {
		t.Errorf("got %v", err)
	}
}

func TestLabelsAreText(t *testing.T) {
	const label = `<script>$\frac{a}{b}$ & "q" %d`
	long := strings.Repeat("unbroken", 12)
	fig, data := oneCurve(harness.Panel{Title: long + "\x00\xff", XLabel: "漢", YLabel: long, Kind: harness.Bars, Ticks: []string{long, "b", long}}, means(1, 2, 3)...)
	fig.Panels[0].Curves[0].Label = label
	if notes := readable(t, fig, data); !strings.Contains(notes, "U+6F22") {
		t.Errorf("got the notes %q", notes)
	}
	files, _, err := Render(fig, data.data)
	if err != nil {
		t.Fatal(err)
	}
	found := false
	for decoder := xml.NewDecoder(bytes.NewReader(files["svg"])); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		text, _ := token.(xml.CharData)
		found = found || string(text) == label
	}
	if !found {
		t.Error("the SVG does not hold the label as text")
	}
}

func TestFilesAreStable(t *testing.T) {
	fig, data := sample()
	first, _, err := Render(fig, data.data)
	second, _, err2 := Render(fig, data.data)
	if err := errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	for _, extension := range []string{"png", "svg", "pdf"} {
		if n := len(first[extension]); n == 0 || n > 500_000 || !bytes.Equal(first[extension], second[extension]) {
			t.Errorf("the %s of %d bytes is empty, large or unstable", extension, n)
		}
	}
	if n := bytes.Count(first["pdf"], []byte("Date (D:19700101")); n != 2 {
		t.Errorf("%d of the PDF's two dates are pinned", n)
	}
	if _, err := png.Decode(bytes.NewReader(first["png"])); err != nil {
		t.Error(err)
	}
}

func BenchmarkRender(b *testing.B) {
	fig, data := sample()
	for b.Loop() {
		if _, _, err := Render(fig, data.data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestPanelOptionsShapeTheData(t *testing.T) {
	data := func(s harness.Series) []Stat {
		if s.Method == "curve" {
			return []Stat{{X: 0, Mean: 0.5, N: 2}, {X: 1, Mean: 0.9, Std: 0.3, N: 2}, {X: 2, Mean: 0.1, Std: 0.3, N: 2}}
		}
		return []Stat{{Mean: float64(len(s.Method)), N: 1}}
	}
	p, err := compose(harness.Figure{Panels: []harness.Panel{
		{FromX: 1, ReverseX: true, Range: harness.Proportion, Curves: []harness.Curve{{Series: harness.Series{Method: "curve"}}}},
		{Kind: harness.Bars, Ticks: []string{"a", "b"}, Curves: []harness.Curve{{Label: "length", Methods: []string{"one", "seven"}}}},
	}}, data)
	if err != nil {
		t.Fatal(err)
	}
	lines := p.tiles[0]
	if points := lines.points(); len(points) != 2 || points[0].high != 1 || points[1].low != 0 || points[1].high != 0.4 {
		t.Errorf("the points are %+v", points)
	}
	if lines.plot.X.Norm(2) >= lines.plot.X.Norm(1) {
		t.Error("the x axis is not reversed")
	}
	if bars := p.tiles[1].points(); len(bars) != 2 || bars[0].y != 3 || bars[1].x != 1 || bars[1].y != 5 {
		t.Errorf("the bars are %+v", bars)
	}
}
