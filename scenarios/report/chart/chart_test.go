package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim/metric"
)

func encodeFigure(t rapid.TB, f metric.Figure, format Format) []byte {
	t.Helper()
	c, err := New(f)
	if err != nil {
		t.Fatal(err)
	}
	data, err := c.Encode(format)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// An svgDocument is a chart as decoded by encoding/xml.
type svgDocument struct {
	Title string `xml:"title"`
	Paths []struct {
		D     string `xml:"d,attr"`
		Style string `xml:"style,attr"`
	} `xml:"g>path"`
	Texts []struct {
		Text string  `xml:",chardata"`
		X    float64 `xml:"x,attr"`
		Y    float64 `xml:"y,attr"`
	} `xml:"g>text"`
}

func parseSVG(t rapid.TB, f metric.Figure) (p svgDocument) {
	t.Helper()
	if err := xml.Unmarshal(encodeFigure(t, f, SVG), &p); err != nil {
		t.Fatal(err)
	}
	return p
}

var coordinatePattern = regexp.MustCompile(`([\d.]+),([\d.]+)`)

// findVertices returns the vertices of the first path whose style attribute contains style.
func (p svgDocument) findVertices(style string) (points [][2]float64) {
	for _, path := range p.Paths {
		if strings.Contains(path.Style, style) {
			for _, match := range coordinatePattern.FindAllStringSubmatch(path.D, -1) {
				x, _ := strconv.ParseFloat(match[1], 64)
				y, _ := strconv.ParseFloat(match[2], 64)
				points = append(points, [2]float64{x, y})
			}
			break
		}
	}
	return points
}

// findTickLabel reports whether a text element equal to label is aligned with the x coordinate
// of at, and whether one is aligned with its y coordinate.
func (p svgDocument) findTickLabel(label string, at [2]float64) (isBelow, isBeside bool) {
	for _, text := range p.Texts {
		if text.Text == label {
			isBelow = isBelow || math.Abs(text.X+measureText(label, labelSize).Points()/2-at[0]) < 0.1
			isBeside = isBeside || math.Abs(-text.Y+0.35*labelSize-at[1]) < 1.5
		}
	}
	return isBelow, isBeside
}

func TestLineChart_VerticesAlignWithTickLabels(t *testing.T) {
	p := parseSVG(t, metric.Figure{
		X: metric.Axis{Log: true}, Y: metric.Axis{Unit: "ratio"},
		Lines: []metric.Line{{X: []float64{1, 10, 1000}, Y: []float64{0.4, 0.8, 0.2}, Low: []float64{0.2, 0.6, 0}, High: []float64{0.6, 1, 0.4}, Style: metric.Steps}},
	})
	for style, expected := range map[string]string{
		"stroke:#0072B2": "1,40 10,40 10,80 1000,80 1000,20",
		"fill-opacity":   "1,20 10,20 10,60 1000,60 1000,0 1000,40 1000,100 10,100 10,60 1,60",
	} {
		vertices := p.findVertices(style)
		expectedLabels := strings.Fields(expected)
		if len(vertices) != len(expectedLabels) {
			t.Fatalf("%s: got %v, expected %s", style, vertices, expected)
		}
		for i, label := range expectedLabels {
			x, y, _ := strings.Cut(label, ",")
			isBelow, _ := p.findTickLabel(x, vertices[i])
			if _, isBeside := p.findTickLabel(y, vertices[i]); !isBelow || !isBeside {
				t.Errorf("%s: vertex %d at %v is not aligned with the labels %s", style, i, vertices[i], label)
			}
		}
	}
}

func TestHeatMap_CellAlignsWithTickLabels(t *testing.T) {
	p := parseSVG(t, metric.Figure{Heat: &metric.HeatMap{Cells: []metric.Cell{{X: 7, Y: 30, Value: 1}, {X: 64, Y: 11, Value: 2}, {X: 9, Y: 11, Value: 1.5}}}})
	vertices := p.findVertices("fill:#FDE725") // the maximum of viridis
	centre := [2]float64{(vertices[0][0] + vertices[2][0]) / 2, (vertices[0][1] + vertices[2][1]) / 2}
	isBelow, _ := p.findTickLabel("64", centre)
	if _, isBeside := p.findTickLabel("11", centre); !isBelow || !isBeside {
		t.Errorf("the highest cell is at %v, away from its labels", centre)
	}
}

func TestScale_CoversValuesAndLabelsMatchTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		axis := metric.Axis{Unit: rapid.SampledFrom([]string{"", "ratio", "hours"}).Draw(t, "unit"), Log: rapid.Bool().Draw(t, "log"), Zoom: rapid.Bool().Draw(t, "zoom")}
		size := math.Pow10(rapid.IntRange(-12, 18).Draw(t, "decade"))
		var values []float64
		for _, n := range rapid.SliceOfN(rapid.IntRange(-300, 9999), 1, 12).Draw(t, "values") {
			values = append(values, float64(n)*size)
		}
		s := newScale(axis, slices.Clone(values), 5, tickBounds)
		for _, v := range values {
			if axis.Log && v <= 0 {
				continue
			}
			if fraction := (s.transformValue(v) - s.min) / (s.max - s.min); !(fraction > -1e-4 && fraction < 1+1e-4) {
				t.Fatalf("%g is outside %g to %g", v, s.min, s.max)
			}
		}
		if len(s.ticks) < 2 {
			t.Fatalf("ticks %v", s.ticks)
		}
		for _, tick := range s.ticks {
			labelValue, err := strconv.ParseFloat(strings.NewReplacer("k", "e3", "M", "e6", "G", "e9", "T", "e12").Replace(tick.Label), 64)
			if axis.Unit == "ratio" {
				labelValue /= 100
			}
			if err != nil || math.Abs(s.transformValue(labelValue)-tick.Value) > 1e-6*(s.max-s.min) {
				t.Fatalf("the tick at %g has label %q", tick.Value, tick.Label)
			}
		}
	})
}

func TestDownsample_KeepsExtremesOfEachColumn(t *testing.T) {
	var points []vg.Point
	for i := range 100_000 {
		points = append(points, newPoint(vg.Length(i)/400, vg.Length(i*i*7919%10007)))
	}
	findExtremes := func(points []vg.Point) map[int][2]vg.Length {
		found := map[int][2]vg.Length{}
		for _, p := range points {
			e, ok := found[int(p.X)]
			if !ok {
				e[0] = p.Y
			}
			found[int(p.X)] = [2]vg.Length{min(e[0], p.Y), max(e[1], p.Y)}
		}
		return found
	}
	if kept := downsamplePoints(points); len(kept) > 1000 || fmt.Sprint(findExtremes(kept)) != fmt.Sprint(findExtremes(points)) {
		t.Errorf("kept %d points, or not the extremes", len(kept))
	}
}

func TestColourMaps_LightnessIsMonotonic(t *testing.T) {
	getLightness := func(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
	for n := 4; n < colourCount; n++ {
		if getLightness(viridis.getColour(n)) <= getLightness(viridis.getColour(n-4)) || getLightness(yellowOrangeBrown.getColour(n)) >= getLightness(yellowOrangeBrown.getColour(n-4)) {
			t.Errorf("lightness is not monotonic at colour %d", n)
		}
	}
}

func generateFigure(t *rapid.T) metric.Figure {
	number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-2, 5), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1), 5e-324}))
	text := rapid.OneOf(rapid.StringN(0, 30, -1), rapid.SampledFrom([]string{"", "ratio", "hours", "a\x00\xff\uffff</text>&"}))
	drawNumber := func() float64 { return number.Draw(t, "number") }
	drawString := func() string { return text.Draw(t, "text") }
	drawInt := func(maxValue int) int { return rapid.IntRange(0, maxValue).Draw(t, "count") }
	drawAxis := func() metric.Axis {
		return metric.Axis{Label: drawString(), Unit: drawString(), Log: drawInt(2) == 2, Zoom: drawInt(1) == 1, Names: []string{drawString(), drawString()}[:drawInt(5)/5*2]}
	}
	drawPanel := func() (p metric.Panel) {
		for range drawInt(3) {
			line := metric.Line{Label: drawString(), Style: []metric.Style{metric.Curve, metric.Steps, metric.Points, metric.Path}[drawInt(3)], Reference: drawInt(1) == 1}
			for range drawInt(4) {
				line.X = append(line.X, drawNumber())
				line.Y = append(line.Y, drawNumber())
				line.Low = append(line.Low, drawNumber())
				line.High = append(line.High, drawNumber())
			}
			p.Lines = append(p.Lines, line)
		}
		if p.Title = drawString(); drawInt(2) == 2 {
			p.Heat = &metric.HeatMap{Value: drawAxis()}
			for range drawInt(16) {
				p.Heat.Cells = append(p.Heat.Cells, metric.Cell{X: drawNumber(), Y: drawNumber(), Value: drawNumber()})
			}
		}
		return p
	}
	p := drawPanel()
	f := metric.Figure{Title: drawString(), Legend: drawString(), X: drawAxis(), Y: drawAxis(), Lines: p.Lines, Heat: p.Heat}
	switch drawInt(3) {
	case 1:
		f.Grid = &metric.Grid{Columns: drawInt(3) - 1, Panels: []metric.Panel{p, drawPanel()}[:drawInt(2)]}
	case 2:
		f.Timeline = &metric.Timeline{Highlight: drawString()}
		for range drawInt(4) {
			f.Timeline.Bars = append(f.Timeline.Bars, metric.Bar{Lane: drawString(), Label: drawString(), Start: drawNumber(), End: drawNumber()})
		}
	case 3:
		f.Graph = &metric.Graph{Value: drawAxis()}
		for i := range drawInt(6) {
			f.Graph.Nodes = append(f.Graph.Nodes, metric.Node{Label: drawString(), Shape: []metric.Shape{"?", metric.Ellipse, metric.Diamond}[i%3], Value: drawNumber()})
			f.Graph.Edges = append(f.Graph.Edges, metric.Edge{From: drawInt(i), To: drawInt(i)})
		}
	}
	return f
}

func checkWellFormed(t *rapid.T) {
	p := parseSVG(t, generateFigure(t))
	for _, path := range p.Paths {
		if strings.ContainsAny(path.D, "NI+") || path.D == "" {
			t.Fatalf("a path is %q", path.D)
		}
	}
	for _, text := range p.Texts {
		if !(math.Abs(text.X)+math.Abs(text.Y) < 1e4) {
			t.Fatalf("text at %v", text)
		}
	}
}

func TestRandomFigure_RendersWellFormedSVG(t *testing.T) { rapid.Check(t, checkWellFormed) }
func FuzzRenderSVG(f *testing.F)                         { f.Fuzz(rapid.MakeFuzz(checkWellFormed)) }

var diagonalFigure = metric.Figure{
	X: metric.Axis{Label: `Время (a\b)`, Unit: "µs"}, Y: metric.Axis{Label: "Größe 😀"},
	Lines: []metric.Line{{X: []float64{0, 1}, Y: []float64{0, 1}, Low: []float64{0, 0.9}, High: []float64{0.1, 1}, Style: metric.Path}},
}

func TestEncode_IsDeterministic(t *testing.T) {
	for _, format := range Formats {
		if !bytes.Equal(encodeFigure(t, diagonalFigure, format), encodeFigure(t, diagonalFigure, format)) {
			t.Errorf("two %s files differ", format)
		}
	}
}

func TestPDF_PopplerRenderingMatchesPNG(t *testing.T) {
	convert := func(program string, args ...string) []byte {
		cmd := exec.Command(testenv.RequireProgram(t, program), args...)
		cmd.Stdin = bytes.NewReader(encodeFigure(t, diagonalFigure, PDF))
		out, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	if text := string(convert("pdftotext", "-", "-")); !strings.Contains(text, `Время (a\b) (µs)`) || !strings.Contains(text, "Größe ?") {
		t.Errorf("the PDF text is %q", text)
	}
	// Renderers differ in single pixels, so compare the total darkness of 50 × 50 blocks.
	sumDarknessByBlock := func(file []byte) map[[2]int]int {
		image, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		dark := map[[2]int]int{}
		for x := range image.Bounds().Dx() {
			for y := range image.Bounds().Dy() {
				dark[[2]int{x / 50, y / 50}] += 255 - int(color.GrayModel.Convert(image.At(x, y)).(color.Gray).Y)
			}
		}
		return dark
	}
	fromPDF := sumDarknessByBlock(convert("pdftoppm", "-png", "-r", "300", "-"))
	difference := 0
	totalDarkness := 0
	for square, dark := range sumDarknessByBlock(encodeFigure(t, diagonalFigure, PNG)) {
		difference += max(dark-fromPDF[square], fromPDF[square]-dark)
		totalDarkness += dark
	}
	if difference > totalDarkness/8 {
		t.Errorf("%d%% of the total darkness differs", 100*difference/totalDarkness)
	}
}
