package chart

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	maxLegendEntries = 24
	maxMarkerCount   = 40 // per line at full size; more would occlude other series
)

// markers distinguish series in greyscale. The sizes give them equal apparent area.
var markers = []struct {
	outlineFunc
	size vg.Length
}{{newEllipse, 2.3}, {newBox, 2}, {newTriangle, 2.8}, {newDiamond, 2.9}}

// A seriesStyle is the style of all lines with the same label.
type seriesStyle struct {
	label       string
	lineStyle   metric.Style
	colour      color.NRGBA
	width       vg.Length
	dashes      []vg.Length
	markerIndex int
	hasHalo     bool // a white outline, for contrast with a heat map
	isOccluded  bool // drawn wide and translucent, so that it is visible behind the first line
}

type seriesStyles []*seriesStyle

func (styles seriesStyles) findStyle(line metric.Line) *seriesStyle {
	if i := slices.IndexFunc(styles, func(b *seriesStyle) bool { return b.label == line.Label && b.lineStyle == line.Style }); i >= 0 {
		return styles[i]
	}
	return nil
}

func assignSeriesStyles(lines []metric.Line, overHeatMap bool) seriesStyles {
	referenceDashes := [][]vg.Length{{4, 2.5}, {1, 2}, {6, 2, 1, 2}}
	var all, measured seriesStyles
	for i, line := range lines {
		if all.findStyle(line) != nil {
			continue
		}
		b := &seriesStyle{label: line.Label, lineStyle: line.Style, width: 1.3, markerIndex: len(all) % len(markers), hasHalo: overHeatMap}
		if line.Reference {
			b.colour = grey
			b.width = 0.9
			b.dashes = referenceDashes[(len(all)-len(measured))%len(referenceDashes)]
		} else {
			b.isOccluded = i == 1 && isOccluding(lines[0], line)
			measured = append(measured, b)
		}
		all = append(all, b)
	}
	colours := lineColours
	if overHeatMap {
		colours = heatMapLineColours
	}
	for i, b := range measured {
		if len(measured) <= len(colours) {
			b.colour = colours[i]
		} else { // exclude the yellow end of viridis, which has low contrast on white
			b.colour = viridis.getColour(quantizeFraction(0.9 * float64(i) / float64(len(measured)-1)))
		}
	}
	return all
}

// buildLegendEntries returns the entries, or nil for a single line whose label is part of the
// y axis label.
func (styles seriesStyles) buildLegendEntries(f metric.Figure) []legendEntry {
	if len(styles) == 1 && !styles[0].hasHalo && f.Legend == "" && strings.Contains(strings.ToLower(f.Y.Label), strings.ToLower(styles[0].label)) {
		return nil
	}
	var entries []legendEntry
	for _, b := range styles {
		if b.label != "" {
			entries = append(entries, legendEntry{b.label, b.drawSwatch})
		}
	}
	if len(entries) > maxLegendEntries {
		entries = append(entries[:maxLegendEntries-2], legendEntry{label: "…"}, entries[len(entries)-1])
	}
	if len(entries) > 0 && f.Legend != "" {
		entries = slices.Insert(entries, 0, legendEntry{label: f.Legend + ":"})
	}
	return entries
}

func (b *seriesStyle) drawSwatch(c draw.Canvas, centre vg.Point) {
	if b.lineStyle != metric.Points {
		b.drawPolyline(c, []vg.Point{centre.Sub(newPoint(swatchWidth/2, 0)), centre.Add(newPoint(swatchWidth/2, 0))})
	}
	if b.lineStyle == metric.Points || b.lineStyle == metric.Path {
		b.drawMarkers(c, []vg.Point{centre}, 1)
	}
}

// drawLines renders lines back to front: confidence bands, dense scatter plots, curves (the first
// on top), and sparse markers.
func (styles seriesStyles) drawLines(f frame, lines []metric.Line) {
	for i, line := range lines {
		if len(line.Low) > 0 {
			styles.findStyle(line).drawBand(f.offsetForSeries(lines, i), line)
		}
	}
	markerPoints := make([][]vg.Point, len(lines))
	for i, line := range lines {
		if line.Style != metric.Points {
			continue
		}
		if markerPoints[i] = deduplicatePoints(f.offsetForSeries(lines, i).projectLine(line, line.Y)); len(markerPoints[i]) > maxMarkerCount {
			translucent := *styles.findStyle(line)
			translucent.colour = withAlpha(translucent.colour, 0x80)
			translucent.drawMarkers(f.Canvas, markerPoints[i], 0.6)
			markerPoints[i] = nil
		}
	}
	for _, line := range slices.Backward(lines) {
		if line.Style != metric.Points {
			styles.findStyle(line).drawLine(f, line)
		}
	}
	for i, points := range markerPoints {
		size := vg.Length(1)
		for _, later := range markerPoints[i+1:] {
			if len(points) == 1 && slices.Contains(later, points[0]) { // enlarge an occluded marker
				size = min(size+0.8, 3)
			}
		}
		styles.findStyle(lines[i]).drawMarkers(f.Canvas, points, size)
	}
}

// isOccluding reports whether front coincides with more than 90% of back, a curve without a
// band.
func isOccluding(front, back metric.Line) bool {
	equalCount := 0
	for i := range min(len(front.X), len(back.X)) {
		if front.X[i] == back.X[i] && front.Y[i] == back.Y[i] {
			equalCount++
		}
	}
	return 10*equalCount > 9*len(back.X) && back.Style == metric.Curve && back.Low == nil
}

// offsetForSeries shifts the frame horizontally for lines[i], so that the markers of different
// series in one category do not overlap.
func (f frame) offsetForSeries(lines []metric.Line, i int) frame {
	if n := vg.Length(len(lines)); len(f.x.Names) > 0 && lines[i].Style == metric.Points && f.y.grid == nil {
		minSpacing := min(7, 0.7*f.Size().X/vg.Length(len(f.x.Names))/n)
		f.Rectangle = f.Add(newPoint((vg.Length(i)-(n-1)/2)*minSpacing, 0))
	}
	return f
}

func (b *seriesStyle) drawLine(f frame, line metric.Line) {
	points := f.projectLine(line, line.Y)
	b.drawPolyline(f.Canvas, downsamplePoints(points))
	if len(points) == 1 {
		b.drawMarkers(f.Canvas, points, 1)
	} else if line.Style == metric.Path {
		if vertices := deduplicatePoints(points); len(vertices) <= maxMarkerCount {
			b.drawMarkers(f.Canvas, vertices, 1)
		}
	}
}

func (b *seriesStyle) drawBand(f frame, line metric.Line) {
	low := f.projectLine(line, line.Low)
	high := f.projectLine(line, line.High)
	if line.Style != metric.Points && len(low) > 1 {
		high = downsamplePoints(high)
		slices.Reverse(high)
		fillPath(f.Canvas, withAlpha(b.colour, 0x30), newPolygon(append(downsamplePoints(low), high...)...))
		return
	}
	var bars vg.Path
	for i := range low {
		for _, end := range []vg.Point{low[i], high[i]} {
			bars.Move(end.Sub(newPoint(2, 0)))
			bars.Line(end.Add(newPoint(2, 0)))
		}
		bars.Move(low[i])
		bars.Line(high[i])
	}
	if bars != nil {
		strokePath(f.Canvas, newSolidStyle(b.colour, 0.8), bars)
	}
}

func (b *seriesStyle) drawPolyline(c draw.Canvas, points []vg.Point) {
	if b.hasHalo {
		c.StrokeLines(newSolidStyle(white, b.width+1.4), points)
	}
	style := draw.LineStyle{Color: b.colour, Width: b.width, Dashes: b.dashes}
	if b.isOccluded {
		style.Color = withAlpha(b.colour, 0x66)
		style.Width = 3 * b.width
	}
	c.StrokeLines(style, points)
}

func (b *seriesStyle) drawMarkers(c draw.Canvas, points []vg.Point, size vg.Length) {
	marker := markers[b.markerIndex]
	if b.hasHalo && b.lineStyle == metric.Points {
		size *= 1.6
	}
	var path vg.Path
	for _, p := range points {
		path = append(path, marker.outlineFunc(p, size*marker.size, size*marker.size)...)
	}
	if path == nil {
		return
	}
	if b.hasHalo {
		strokePath(c, newSolidStyle(white, 1.6), path)
	}
	fillPath(c, b.colour, path)
}
