package chart

import (
	"fmt"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	// Width is the default chart width, in points.
	Width  = 324
	height = 200 // excluding the legend

	margin = 5
)

// A Chart is a figure that has been laid out.
type Chart struct {
	title         string
	width, height vg.Length
	drawContent   func(draw.Canvas)
}

// New lays out a figure, skipping non-finite points. It fails only if [Validate] does.
func New(f metric.Figure) (Chart, error) {
	if err := Validate(f); err != nil {
		return Chart{}, err
	}
	var c Chart
	switch {
	case f.Graph != nil:
		c = newGraphChart(*f.Graph)
	case f.Timeline != nil:
		c = newTimelineChart(f.X, *f.Timeline)
	default:
		c = newPanelChart(f)
	}
	c.title = SanitizeText(f.Title)
	return c, nil
}

// Width returns the chart's width in points.
func (c Chart) Width() float64 { return c.width.Points() }

// Validate returns an error if a line's slices differ in length, or an edge refers to a
// missing node.
func Validate(f metric.Figure) error {
	for _, panel := range getPanels(f) {
		for _, line := range panel.Lines {
			if len(line.X) != len(line.Y) {
				return fmt.Errorf("line %q has %d x and %d y values", line.Label, len(line.X), len(line.Y))
			}
			if len(line.Low) != len(line.High) || len(line.Low) != 0 && len(line.Low) != len(line.Y) {
				return fmt.Errorf("line %q has %d points, but %d low and %d high values", line.Label, len(line.Y), len(line.Low), len(line.High))
			}
		}
	}
	if f.Graph != nil {
		for _, e := range f.Graph.Edges {
			if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(f.Graph.Nodes) {
				return fmt.Errorf("edge from node %d to node %d is out of range for %d nodes", e.From, e.To, len(f.Graph.Nodes))
			}
		}
	}
	return nil
}

// newMessageChart returns a placeholder chart that contains only text.
func newMessageChart(text string) Chart {
	return Chart{width: Width, height: height / 4, drawContent: func(c draw.Canvas) {
		drawText(c, newTextStyle(labelSize, grey), c.Center(), alignCentre, text)
	}}
}

func (c Chart) drawChart(canvas vg.Canvas) {
	page := draw.NewCanvas(roundingCanvas{canvas}, c.width, c.height)
	fillRectangle(page, white, page.Rectangle)
	c.drawContent(draw.Crop(page, margin, -margin, margin, -margin))
}
