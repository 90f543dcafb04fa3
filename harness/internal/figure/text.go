package figure

import (
	"image/color"
	"slices"
	"strings"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

var (
	titleStyle = sans(10, xfont.WeightBold, ink, text.YTop)
	labelStyle = sans(9.5, xfont.WeightNormal, ink, text.YBottom)
	tickStyle  = sans(8.5, xfont.WeightNormal, ink, text.YBottom)
	noteStyle  = sans(7.5, xfont.WeightNormal, faintInk, text.YBottom)
)

func sans(size vg.Length, weight xfont.Weight, clr color.Color, align text.YAlignment) text.Style {
	return text.Style{
		Font:  font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
		Color: clr, YAlign: align, Handler: typesetter{},
	}
}

// typesetter is a [text.Handler] for plain text with raised and lowered characters.
// It reads no markup, so any label is drawn as it is written.
type typesetter struct {
	text.Plain
	// shift moves the text from where the plot puts it.
	shift vg.Point
}

// Extents counts a whole line as ascent, so that a plot aligns the line's box and not its baseline.
func (typesetter) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: 1.25 * f.Size, Height: 1.25 * f.Size}
}

func (t typesetter) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, s := range spansOf(line) {
		width += s.face(f).Width(s.text)
	}
	return width, t.Extents(f).Height, 0
}

func (t typesetter) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	at = at.Add(t.shift)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	c.SetColor(style.Color)
	baseline := at.Y + vg.Length(1+style.YAlign)*style.Height(txt) - 0.97*style.Font.Size
	for _, line := range t.Lines(txt) {
		x := at.X + vg.Length(style.XAlign)*style.Width(line)
		for _, s := range spansOf(line) {
			face := s.face(style.Font)
			c.FillString(*face, vg.Point{X: x, Y: baseline + s.rise*style.Font.Size}, s.text)
			x += face.Width(s.text)
		}
		baseline -= style.FontExtents().Height
	}
}

// The font has only some raised and lowered characters, so all are drawn as
// small plain ones, and match.
var (
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱᵀ")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₋₊ₙᵢₜₖⱼ")
	raisedAs     = []rune("0123456789−+niT")
	loweredAs    = []rune("0123456789−+nitkj")
	standIns     = strings.NewReplacer("‖", "||", "∥", "||", "⋅", "·", "⟨", "‹", "⟩", "›")
)

// span is a stretch of text on one baseline.
type span struct {
	text string
	// rise is the height of the baseline as a share of the type size.
	rise vg.Length
}

func spansOf(line string) []span {
	var spans []span
	for _, r := range standIns.Replace(line) {
		var rise vg.Length
		if i := slices.Index(superscripts, r); i >= 0 {
			r, rise = raisedAs[i], 0.38
		} else if i := slices.Index(subscripts, r); i >= 0 {
			r, rise = loweredAs[i], -0.16
		} else if !unicode.IsGraphic(r) {
			r = ' '
		}
		if len(spans) == 0 || spans[len(spans)-1].rise != rise {
			spans = append(spans, span{rise: rise})
		}
		spans[len(spans)-1].text += string(r)
	}
	return spans
}

func (s span) face(f font.Font) *font.Face {
	if s.rise != 0 {
		f.Size *= 0.72
	}
	face := font.DefaultCache.Lookup(f, f.Size)
	return &face
}

func missingGlyphs(line string) []rune {
	var missing []rune
	var buffer sfnt.Buffer
	for _, s := range spansOf(line) {
		for _, r := range s.text {
			if i, err := s.face(labelStyle.Font).Face.GlyphIndex(&buffer, r); (err != nil || i == 0) && !slices.Contains(missing, r) {
				missing = append(missing, r)
			}
		}
	}
	return missing
}

// wrap breaks text into lines that fit: between words, and within a word only
// if it is too long for a line of its own.
func wrap(style text.Style, txt string, width vg.Length) string {
	var lines []string
	for _, word := range strings.Fields(txt) {
		if n := len(lines); n > 0 && style.Width(lines[n-1]+" "+word) <= width {
			lines[n-1] += " " + word
			continue
		}
		start := 0
		if style.Width(word) > width {
			for i, r := range word {
				if i > start && style.Width(word[start:i]+string(r)) > width {
					lines, start = append(lines, word[start:i]), i
				}
			}
		}
		lines = append(lines, word[start:])
	}
	return strings.Join(lines, "\n")
}
