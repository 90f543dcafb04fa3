package figure

import (
	"bytes"
	"fmt"
	"image/color"
	"io"
	"math"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const dotsPerInch = 150

// pinPDF removes what varies between runs. vgpdf hides its document, so this
// can only be done through fpdf's defaults.
var pinPDF = sync.OnceFunc(func() {
	epoch := time.Unix(0, 0).UTC()
	fpdf.SetDefaultCreationDate(epoch)
	fpdf.SetDefaultModificationDate(epoch)
	fpdf.SetDefaultCatalogSort(true)
})

func encode(p *page) (map[string][]byte, error) {
	pinPDF()
	png := vgimg.NewWith(vgimg.UseWH(p.width, p.height), vgimg.UseDPI(dotsPerInch))
	svg := vgsvg.New(p.width, p.height)
	pdf := vgpdf.New(p.width, p.height)
	files := map[string][]byte{}
	for _, format := range []struct {
		extension string
		canvas    vg.Canvas
		file      io.WriterTo
	}{
		{"png", outlined{png}, vgimg.PngCanvas{Canvas: png}},
		{"svg", svg, svg},
		{"pdf", outlined{pdfCanvas{pdf}}, pdf},
	} {
		p.draw(format.canvas)
		var file bytes.Buffer
		if _, err := format.file.WriteTo(&file); err != nil {
			return nil, fmt.Errorf("drawing the %s: %w", format.extension, err)
		}
		files[format.extension] = file.Bytes()
	}
	// Arial and Helvetica have the same widths, so the layout holds with them.
	const family = `style="font-family:Liberation Sans`
	files["svg"] = bytes.ReplaceAll(files["svg"], []byte(family), []byte(family+",Arial,Helvetica,sans-serif"))
	return files, nil
}

// pdfCanvas adapts drawing to vgpdf.
type pdfCanvas struct{ vg.Canvas }

// SetColor passes straight alpha: vgpdf takes premultiplied values as plain ones,
// and so would darken whatever is translucent.
func (c pdfCanvas) SetColor(clr color.Color) {
	c.Canvas.SetColor(color.RGBA(color.NRGBAModel.Convert(clr).(color.NRGBA)))
}

// Fill rounds the path, in place, to 0.02 points, which compresses far better.
func (c pdfCanvas) Fill(path vg.Path) {
	round := func(p *vg.Point) {
		p.X, p.Y = vg.Length(math.Round(float64(p.X)*50)/50), vg.Length(math.Round(float64(p.Y)*50)/50)
	}
	for i := range path {
		round(&path[i].Pos)
		for j := range path[i].Control {
			round(&path[i].Control[j])
		}
	}
	c.Canvas.Fill(path)
}

// outlined draws text as shapes. vgpdf's own text knows only Western letters,
// and vgimg's blurs when turned.
type outlined struct{ vg.Canvas }

func (c outlined) FillString(face font.Face, at vg.Point, text string) {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(em)
	place := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	var buffer sfnt.Buffer
	var path vg.Path
	var previous sfnt.GlyphIndex
	for i, r := range text {
		// A failed look-up gives glyph 0, an empty box, which missingGlyphs reports.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		if kern, err := face.Face.Kern(&buffer, previous, glyph, em, xfont.HintingNone); i > 0 && err == nil {
			at.X += vg.Length(kern) * scale
		}
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		for _, s := range segments {
			a, b := place(s.Args[0]), place(s.Args[1])
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(a)
			case sfnt.SegmentOpLineTo:
				path.Line(a)
			case sfnt.SegmentOpQuadTo:
				// vgpdf bends quadratic curves wrongly; this cubic is the same curve.
				from := path[len(path)-1].Pos
				path.CubeTo(from.Add(a.Sub(from).Scale(2.0/3)), b.Add(a.Sub(b).Scale(2.0/3)), b)
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(a, b, place(s.Args[2]))
			}
		}
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, em, xfont.HintingNone)
		at.X += vg.Length(advance) * scale
		previous = glyph
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
