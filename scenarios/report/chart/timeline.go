package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	timelineWidth = 1.5 * Width
	trackHeight   = 17
	labelGap      = 3
	maxBars       = 1000
)

var barColour = newRGB(0xb5d8ee)

// A positionedBar is a bar with its coordinates in a timeline.
type positionedBar struct {
	metric.Bar
	track         int // index from the top
	left, right   vg.Length
	labelX        vg.Length // left edge of the label
	isLabelInside bool
}

// getExtent returns the x interval that the bar and its label occupy.
func (b positionedBar) getExtent() (from, to vg.Length) {
	return min(b.left, b.labelX), max(b.right, b.labelX+measureText(b.Label, smallSize))
}

func newTimelineChart(axis metric.Axis, t metric.Timeline) Chart {
	var lanes []string
	var times []float64
	byLane := map[string][]metric.Bar{}
	shown := scale{Axis: axis}
	for _, bar := range t.Bars {
		if !shown.isDrawable(bar.Start) || !shown.isDrawable(bar.End) {
			continue
		}
		if byLane[bar.Lane] == nil {
			lanes = append(lanes, bar.Lane)
		}
		byLane[bar.Lane] = append(byLane[bar.Lane], bar)
		times = append(times, bar.Start, bar.End)
	}
	if len(lanes) == 0 {
		return newMessageChart("The timeline is empty.")
	} else if len(t.Bars) > maxBars {
		return newMessageChart(fmt.Sprintf("%d bars exceed the limit of %d.", len(t.Bars), maxBars))
	}

	// The frame width determines the track count, which determines the frame height.
	x := newScale(axis, times, 9, dataBounds)
	y := scale{max: float64(len(lanes))}
	for i, lane := range lanes {
		y.ticks = append(y.ticks, plot.Tick{Value: float64(i), Label: lane})
	}
	size := newPoint(timelineWidth-2*margin, vg.Length(len(lanes)+2)*trackHeight)
	f := newAxes(x, y, size, axisGap).getFrame(draw.Canvas{Min: newPoint(margin, 0), Max: newPoint(margin+size.X, size.Y)})
	var bars []positionedBar
	ends := []int{0} // cumulative track counts of the lanes
	for i, lane := range lanes {
		stacked, tracks := assignTracks(f, byLane[lane], ends[i])
		bars = append(bars, stacked...)
		ends = append(ends, ends[i]+tracks)
		y.ticks[i].Value = -float64(ends[i]) - float64(tracks)/2
	}
	slices.Reverse(y.ticks)
	y.min = -float64(ends[len(lanes)])
	y.max = 0
	size.Y = vg.Length(ends[len(lanes)]+1) * trackHeight
	a := newAxes(x, y, size.Add(newPoint(0, labelSize)), axisGap)

	var topLegend legend
	if t.Highlight != "" {
		topLegend = newLegend([]legendEntry{{t.Highlight, func(c draw.Canvas, at vg.Point) { fillPath(c, vermilion, newBox(at, swatchWidth/2, 4)) }}}, size.X)
	}
	return Chart{width: timelineWidth, height: 2*margin + titleHeight + size.Y + topLegend.measureHeight(), drawContent: func(page draw.Canvas) {
		topLegend.drawLegend(page)
		f := a.drawAxes(draw.Crop(page, 0, 0, titleHeight, -topLegend.measureHeight()))
		drawLanes(f, ends, bars)
		drawAxisTitles(page, f.Rectangle, x, y)
	}}
}

// assignTracks assigns each bar of a lane to the first track on which its extent overlaps no
// other.
func assignTracks(f frame, bars []metric.Bar, firstTrack int) (positioned []positionedBar, tracks int) {
	slices.SortStableFunc(bars, func(a, b metric.Bar) int { return cmp.Compare(a.Start, b.Start) })
	var trackEnds []vg.Length // right edge of the last bar on each track
	for _, bar := range bars {
		b := positionBar(f, bar)
		from, to := b.getExtent()
		track := slices.IndexFunc(trackEnds, func(end vg.Length) bool { return roundLength(end) <= roundLength(from) })
		if track < 0 {
			track = len(trackEnds)
			trackEnds = append(trackEnds, 0)
		}
		b.track = firstTrack + track
		trackEnds[track] = to
		positioned = append(positioned, b)
	}
	return positioned, len(trackEnds)
}

// positionBar computes a bar's coordinates. The label is inside if it fits, otherwise to the
// right or left.
func positionBar(f frame, bar metric.Bar) positionedBar {
	bar.Label = truncateText(bar.Label, smallSize, f.Size().X/3)
	b := positionedBar{Bar: bar, left: roundLength(f.X(f.x.normalizeValue(min(bar.Start, bar.End)))), right: roundLength(f.X(f.x.normalizeValue(max(bar.Start, bar.End))))}
	switch width := measureText(b.Label, smallSize); {
	case width+labelGap <= b.right-b.left:
		b.labelX = (b.left + b.right - width) / 2
		b.isLabelInside = true
	case b.right+labelGap+width <= f.Max.X:
		b.labelX = b.right + labelGap
	default:
		b.labelX = b.left - labelGap - width
	}
	return b
}

func drawLanes(f frame, ends []int, bars []positionedBar) {
	for i := 0; i+1 < len(ends); i += 2 {
		fillRectangle(f.Canvas, newRGB(0xf5f5f5), vg.Rectangle{
			Min: newPoint(f.Min.X, f.Y(f.y.normalizeValue(-float64(ends[i+1])))), Max: newPoint(f.Max.X, f.Y(f.y.normalizeValue(-float64(ends[i])))),
		})
	}
	f.drawGridLines(f.x, f.getVerticalEnds)
	for _, b := range bars {
		y := f.Y(f.y.normalizeValue(-float64(b.track) - 0.5))
		colour := barColour
		labelColour := color.Color(textColour)
		if b.Highlight {
			colour = vermilion
		}
		if b.isLabelInside && b.Highlight {
			labelColour = white
		}
		// A 0.3 pt inset separates adjacent bars. The minimum width keeps zero-length bars visible.
		fillPath(f.Canvas, colour, newBox(newPoint((b.left+b.right)/2, y), max((b.right-b.left)/2-0.3, 0.5), trackHeight/2.0-2.5))
		drawText(f.Canvas, newTextStyle(smallSize, labelColour), newPoint(b.labelX, y), alignLeft, b.Label)
	}
}
