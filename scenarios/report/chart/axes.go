package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	titleHeight = 14 // of an axis title, in points
	axisGap     = 4  // padding between an axis and the data, so that markers do not overlap the axis
	tickSize    = 3
)

// A frame is the data area of a chart, with its x and y scales.
type frame struct {
	draw.Canvas
	x, y scale
}

func (f frame) toPoint(x, y float64) vg.Point {
	return newPoint(f.X(f.x.normalizeValue(x)), f.Y(f.y.normalizeValue(y)))
}

// axes are a pair of scales, with the tick labels that fit.
type axes struct {
	x, y scale
	plot *plot.Plot
}

// newAxes lays out axes for an area of the given size, which includes the labels.
func newAxes(x, y scale, size vg.Point, gap vg.Length) axes {
	p := plot.New()
	p.BackgroundColor = nil
	yTicks := layOutYTicks(y, size.Y-2*labelSize, size.X/3)
	xTicks := layOutXTicks(x, size.X-measureMaxLabelWidth(yTicks)-2*labelSize)
	configureAxis(&p.X, x, xTicks, gap)
	configureAxis(&p.Y, y, yTicks, gap)
	p.X.Tick.Label.YAlign -= 0.15 // a fraction of the label height, to avoid the tick marks
	return axes{x, y, p}
}

func configureAxis(a *plot.Axis, s scale, ticks []plot.Tick, gap vg.Length) {
	// gonum drops a tick that is outside [Min, Max] by a rounding error.
	epsilon := (s.max - s.min) * 1e-7
	a.Min = s.min - epsilon
	a.Max = s.max + epsilon
	a.Padding = gap
	a.LineStyle = newSolidStyle(grey, 0.6)
	a.Tick.LineStyle = newSolidStyle(grey, 0.6)
	a.Tick.Length = tickSize
	a.Tick.Label.Font = newTextStyle(labelSize, textColour).Font
	a.Tick.Label.Color = textColour
	a.Tick.Marker = plot.ConstantTicks(ticks)
}

func (a axes) getFrame(area draw.Canvas) frame { return frame{a.plot.DataCanvas(area), a.x, a.y} }

func (a axes) drawAxes(area draw.Canvas) frame {
	a.plot.Draw(area)
	return a.getFrame(area)
}

func measureMaxLabelWidth(ticks []plot.Tick) (width vg.Length) {
	for _, tick := range ticks {
		for line := range strings.SplitSeq(tick.Label, "\n") {
			width = max(width, measureText(line, labelSize))
		}
	}
	return width
}

// layOutYTicks returns non-overlapping ticks of a vertical axis, with labels wrapped to
// maxWidth.
func layOutYTicks(s scale, length, maxWidth vg.Length) []plot.Tick {
	ticks := dropOverlappingTicks(s, s.ticks, length, labelSize+1)
	lines := 1
	if len(s.Names) > 0 {
		lines = min(max(int(roundLength(length))/len(ticks)/(labelSize+2.5), 1), 4)
	}
	for i := range ticks {
		ticks[i].Label = strings.Join(wrapText(ticks[i].Label, labelSize, maxWidth, lines), "\n")
	}
	return ticks
}

// layOutXTicks returns non-overlapping ticks of a horizontal axis.
func layOutXTicks(s scale, length vg.Length) []plot.Tick {
	const gap, minLabelWidth = 4, 30
	ticks := slices.Clone(s.ticks)
	if len(s.Names) > 0 {
		for i := range ticks {
			maxWidth := max(length/vg.Length(len(ticks))-gap-1, minLabelWidth)
			ticks[i].Label = strings.Join(wrapText(ticks[i].Label, labelSize, maxWidth, 3), "\n")
		}
	}
	return dropOverlappingTicks(s, ticks, length, measureMaxLabelWidth(ticks)+gap)
}

// dropOverlappingTicks removes each tick that is closer than minSpacing to the last one kept.
func dropOverlappingTicks(s scale, ticks []plot.Tick, length, minSpacing vg.Length) []plot.Tick {
	var kept []plot.Tick
	for _, tick := range ticks {
		if len(kept) == 0 || roundLength(vg.Length((tick.Value-kept[len(kept)-1].Value)/(s.max-s.min))*length) >= minSpacing {
			kept = append(kept, tick)
		}
	}
	return kept
}

// drawGridLines draws a line at each tick of s, between the points that ends returns.
func (f frame) drawGridLines(s scale, ends func(fraction float64) (from, to vg.Point)) {
	var path vg.Path
	for _, tick := range s.ticks {
		from, to := ends((tick.Value - s.min) / (s.max - s.min))
		path.Move(from)
		path.Line(to)
	}
	strokePath(f.Canvas, newSolidStyle(gridColour, 0.5), path)
}

func (f frame) getHorizontalEnds(fraction float64) (from, to vg.Point) {
	return newPoint(f.Min.X, f.Y(fraction)), newPoint(f.Max.X, f.Y(fraction))
}

func (f frame) getVerticalEnds(fraction float64) (from, to vg.Point) {
	return newPoint(f.X(fraction), f.Min.Y), newPoint(f.X(fraction), f.Max.Y)
}

// drawAxisTitles draws the titles at the page edges, centred on the data rectangle.
func drawAxisTitles(page draw.Canvas, data vg.Rectangle, x, y scale) {
	style := newTextStyle(titleSize, textColour)
	middle := data.Min.Add(data.Max).Scale(0.5)
	drawText(page, style, newPoint(middle.X, page.Min.Y+titleSize/2), alignCentre, truncateText(x.formatTitle(), titleSize, 2*min(page.Max.X-middle.X, middle.X-page.Min.X-titleHeight)))
	drawVerticalText(page, style, newPoint(page.Min.X+titleSize/2, middle.Y), truncateText(y.formatTitle(), titleSize, 2*min(page.Max.Y-middle.Y, middle.Y-page.Min.Y-titleHeight)))
}
