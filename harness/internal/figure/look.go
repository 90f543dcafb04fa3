package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/pith/pith/harness"
)

// palette is Okabe and Ito's, with grey for their yellow, which is faint on white.
// Red is deeper than their vermilion, to stand apart from orange. Indigo and olive are Paul Tol's.
var palette = [...]color.NRGBA{
	harness.Blue:   {0x00, 0x72, 0xB2, 0xFF},
	harness.Red:    {0xC8, 0x1E, 0x14, 0xFF},
	harness.Green:  {0x00, 0x9E, 0x73, 0xFF},
	harness.Orange: {0xE6, 0x9F, 0x00, 0xFF},
	harness.Purple: {0xCC, 0x79, 0xA7, 0xFF},
	harness.Sky:    {0x56, 0xB4, 0xE9, 0xFF},
	harness.Black:  {0x00, 0x00, 0x00, 0xFF},
	harness.Grey:   {0x88, 0x88, 0x88, 0xFF},
	harness.Indigo: {0x33, 0x22, 0x88, 0xFF},
	harness.Olive:  {0x99, 0x99, 0x33, 0xFF},
}

const colours = len(palette) - 1

var (
	white     = color.NRGBA{0xFF, 0xFF, 0xFF, 0xFF}
	ink       = color.NRGBA{0x22, 0x22, 0x22, 0xFF}
	faintInk  = color.NRGBA{0x55, 0x55, 0x55, 0xFF}
	gridColor = color.NRGBA{0x00, 0x00, 0x00, 0x19} // Translucent, since a plot draws its grid over its axes.
)

// tint moves from white (share 0) to c (share 1).
func tint(c color.NRGBA, share float64) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(math.Round(255 - share*float64(255-v))) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 0xFF}
}

func translucent(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// markers has one member fewer than the palette, so that 90 pairs differ.
var markers = [colours - 1]star{
	{corners: 24, outer: 1, inner: 1},                 // circle
	{corners: 4, angle: 45, outer: 1.25, inner: 1.25}, // square
	{corners: 6, angle: 90, outer: 1.4, inner: 0.7},   // triangle
	{corners: 4, outer: 1.3, inner: 1.3},              // diamond
	{corners: 6, angle: 270, outer: 1.4, inner: 0.7},  // inverted triangle
	{corners: 10, angle: 90, outer: 1.5, inner: 0.65}, // star
	{corners: 8, angle: 45, outer: 1.55, inner: 0.55}, // saltire
	{corners: 6, outer: 1.4, inner: 0.7},              // triangle pointing right
	{corners: 6, angle: 180, outer: 1.4, inner: 0.7},  // triangle pointing left
}

// look is what a label keeps in every panel of a figure.
type look struct {
	color  harness.Color
	marker int
}

func labelOf(c harness.Curve) string { return cmp.Or(c.Label, c.Method) }

// assignLooks gives each label the colour asked for, or else a free one, and a
// marker. When none is free it takes the one least used in the label's own
// panels, then in the figure, then the first.
func assignLooks(fig harness.Figure) map[string]look {
	var labels []string
	neighbours := map[string][]string{}
	colorOf, markerOf := map[string]int{}, map[string]int{}
	for _, p := range fig.Panels {
		if p.Kind == harness.Grid {
			continue
		}
		for _, c := range p.Curves {
			label := labelOf(c)
			if neighbours[label] == nil {
				labels = append(labels, label)
			}
			for _, other := range p.Curves {
				neighbours[label] = append(neighbours[label], labelOf(other))
			}
			if _, taken := colorOf[label]; !taken && c.Color > harness.Auto && int(c.Color) <= colours {
				colorOf[label] = int(c.Color) - 1
			}
		}
	}
	looks := map[string]look{}
	for _, label := range labels {
		if _, taken := colorOf[label]; !taken {
			colorOf[label] = leastUsed(colours, colorOf, neighbours[label], labels)
		}
		markerOf[label] = leastUsed(len(markers), markerOf, neighbours[label], labels)
		looks[label] = look{color: harness.Color(colorOf[label] + 1), marker: markerOf[label]}
	}
	return looks
}

func leastUsed(choices int, chosen map[string]int, neighbours, all []string) int {
	cost := make([]int, choices)
	add := func(labels []string, price int) {
		for _, label := range labels {
			if choice, ok := chosen[label]; ok {
				cost[choice] += price
			}
		}
	}
	add(neighbours, len(all)+1)
	add(all, 1)
	return slices.Index(cost, slices.Min(cost))
}
