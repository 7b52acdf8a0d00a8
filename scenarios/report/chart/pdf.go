package chart

import (
	"bytes"
	"image/color"
	"math"
	"strings"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

func (c Chart) renderPDF() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: roundLength(c.width).Points(), Ht: roundLength(c.height).Points()}})
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddUTF8FontFromBytes("LiberationSans", "", bytes.Clone(liberationsansregular.TTF)) // fpdf modifies the slice
	doc.SetFont("LiberationSans", "", labelSize)
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	c.drawChart(pdfCanvas{doc: doc, height: c.height})
	var file bytes.Buffer
	err := doc.Output(&file)
	return file.Bytes(), err
}

// A pdfCanvas replaces gonum's vgpdf, which corrupts non-ASCII text, embeds the entire font
// and writes the current time.
type pdfCanvas struct {
	vg.Canvas // nil: charts never call DrawImage, Scale or Translate
	doc       *fpdf.Fpdf
	height    vg.Length
}

// toPDFCoordinates flips the y axis, because the origin of fpdf is at the top.
func (c pdfCanvas) toPDFCoordinates(p vg.Point) (x, y float64) {
	return p.X.Points(), (c.height - p.Y).Points()
}

func (c pdfCanvas) SetLineWidth(width vg.Length) { c.doc.SetLineWidth(width.Points()) }
func (c pdfCanvas) Push()                        { c.doc.TransformBegin() }
func (c pdfCanvas) Pop()                         { c.doc.TransformEnd() }
func (c pdfCanvas) Rotate(radians float64) {
	c.doc.TransformRotate(radians*180/math.Pi, 0, c.height.Points())
}
func (c pdfCanvas) Stroke(path vg.Path) { c.drawPath(path, "D") }
func (c pdfCanvas) Fill(path vg.Path)   { c.drawPath(path, "F") }

func (c pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	var points []float64
	for _, length := range pattern {
		points = append(points, length.Points())
	}
	c.doc.SetDashPattern(points, offset.Points())
}

func (c pdfCanvas) SetColor(colour color.Color) {
	converted := color.NRGBAModel.Convert(colour).(color.NRGBA)
	r := int(converted.R)
	g := int(converted.G)
	b := int(converted.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(converted.A)/255, "Normal")
}

func (c pdfCanvas) drawPath(path vg.Path, style string) {
	for _, part := range path {
		x, y := c.toPDFCoordinates(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.CurveComp:
			x0, y0 := c.toPDFCoordinates(part.Control[0])
			x1, y1 := c.toPDFCoordinates(part.Control[1])
			c.doc.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
	}
	c.doc.DrawPath(style)
}

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	text = strings.Map(func(r rune) rune {
		if glyph, _ := face.Face.GlyphIndex(nil, r); glyph == 0 {
			return '?'
		}
		return r
	}, text)
	x, y := c.toPDFCoordinates(at)
	c.doc.SetFontSize(face.Font.Size.Points())
	c.doc.Text(x, y, text)
}
