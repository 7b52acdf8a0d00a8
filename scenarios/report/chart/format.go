package chart

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Format is an image format, identified by its file extension.
type Format string

// The supported formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// Formats lists all supported formats.
var Formats = []Format{SVG, PDF, PNG}

// Encode renders the chart as an image file.
func (c Chart) Encode(format Format) ([]byte, error) {
	switch format {
	case SVG:
		return []byte(c.RenderSVG()), nil
	case PDF:
		return c.renderPDF()
	case PNG:
		return c.renderPNG()
	}
	return nil, fmt.Errorf("unknown format %q", format)
}

// gonum specifies only the font that it measures with, which may not be installed.
const (
	measuredFontStyle     = `style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`
	metricCompatibleFonts = "'Liberation Sans', Arial, Helvetica, sans-serif"
)

// RenderSVG returns one svg element, which is also a valid SVG file. Text is escaped.
func (c Chart) RenderSVG() string {
	canvas := &measuringCanvas{Canvas: vgsvg.New(c.width, c.height)}
	c.drawChart(canvas)
	var file strings.Builder
	_, _ = canvas.WriteTo(&file) // a Builder cannot fail
	_, body, _ := strings.Cut(canvas.insertTextLengths(file.String()), "<g ")
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]gpt" height="%[2]gpt" viewBox="0 0 %[1]g %[2]g" role="img" font-family="%s" stroke-linejoin="round">`+"\n<title>%s</title>\n<g %s",
		roundLength(c.width), roundLength(c.height), metricCompatibleFonts, html.EscapeString(c.title), strings.ReplaceAll(body, "\n\t"+measuredFontStyle, ` style="`))
}

// A measuringCanvas records the width of each string for the textLength attribute, which
// preserves the layout if the viewer substitutes a wider font.
type measuringCanvas struct {
	*vgsvg.Canvas
	widths []vg.Length
}

func (m *measuringCanvas) FillString(face font.Face, at vg.Point, text string) {
	m.widths = append(m.widths, roundLength(face.Width(text)))
	m.Canvas.FillString(face, at, text)
}

func (m *measuringCanvas) insertTextLengths(svg string) string {
	parts := strings.SplitAfter(svg, "<text ")
	for i, width := range m.widths {
		parts[i] += fmt.Sprintf(`textLength="%g" lengthAdjust="spacingAndGlyphs" `, width)
	}
	return strings.Join(parts, "")
}

func (c Chart) renderPNG() ([]byte, error) {
	const printDPI, maxPixels = 300, 30e6
	dpi := min(printDPI, math.Sqrt(maxPixels/float64(c.width/vg.Inch*c.height/vg.Inch)))
	canvas := vgimg.NewWith(vgimg.UseWH(c.width, c.height), vgimg.UseDPI(max(int(dpi), 1)))
	c.drawChart(canvas)
	var file bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&file)
	return file.Bytes(), err
}

// A roundingCanvas rounds coordinates to 0.01 pt, which removes floating-point differences
// between processors.
type roundingCanvas struct{ vg.Canvas }

// roundLength rounds to 0.01 pt. The offset is not 0.5, because layouts often produce exact
// ties.
func roundLength(l vg.Length) vg.Length {
	return vg.Length(math.Floor(float64(l)*100+0.4871359)) / 100
}

func roundPoint(p vg.Point) vg.Point { return vg.Point{X: roundLength(p.X), Y: roundLength(p.Y)} }

func roundPath(path vg.Path) vg.Path {
	for i := range path {
		path[i].Pos = roundPoint(path[i].Pos)
		for j, control := range path[i].Control {
			path[i].Control[j] = roundPoint(control)
		}
	}
	return path
}

func (s roundingCanvas) Stroke(path vg.Path) { s.Canvas.Stroke(roundPath(path)) }
func (s roundingCanvas) Fill(path vg.Path)   { s.Canvas.Fill(roundPath(path)) }

func (s roundingCanvas) FillString(face font.Face, at vg.Point, text string) {
	s.Canvas.FillString(face, roundPoint(at), text)
}
