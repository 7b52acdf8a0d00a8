package chart

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	panelWidth  = 160
	panelHeight = 128
	panelGap    = 8
	maxColumns  = 6
)

// getPanels returns the panels of a grid, or a single panel for any other figure.
func getPanels(f metric.Figure) []metric.Panel {
	if f.Grid != nil {
		return f.Grid.Panels
	}
	return []metric.Panel{{Lines: f.Lines, Heat: f.Heat}}
}

// A panelGrid is a set of line or heat map panels with shared axes, styles and legend.
type panelGrid struct {
	panels        []metric.Panel
	columns, rows int
	panelSize     vg.Point // including the heading
	headingHeight vg.Length
	axes          axes
	heatMapBar    *colourBar
	styles        seriesStyles
	legend        legend
}

func newPanelChart(f metric.Figure) Chart {
	s := panelGrid{panels: getPanels(f), columns: 1, rows: 1, panelSize: newPoint(Width-2*margin-titleHeight, height-2*margin-titleHeight)}
	var lines []metric.Line
	for _, panel := range s.panels {
		lines = append(lines, panel.Lines...)
	}
	x, y, heat := newHeatMapScales(f, s.panels)
	if s.heatMapBar = heat; heat == nil && !slices.ContainsFunc(lines, hasFinitePoint) {
		return newMessageChart("Nothing was measured.")
	}
	colourBarWidth := vg.Length(0)
	if heat != nil {
		colourBarWidth = heat.measureWidth()
		s.panelSize.X -= colourBarWidth
	}
	if f.Grid != nil {
		s.arrangePanels(f.Grid.Columns)
	}
	gap := vg.Length(0)
	if heat == nil {
		x, y = newLineScales(f, lines, s.panelSize)
		gap = axisGap
	}
	s.axes = newAxes(x, y, s.panelSize.Sub(newPoint(0, s.headingHeight)), gap)
	s.styles = assignSeriesStyles(lines, heat != nil)
	width := titleHeight + vg.Length(s.columns)*(s.panelSize.X+panelGap) - panelGap + colourBarWidth
	s.legend = newLegend(s.styles.buildLegendEntries(f), width)
	return Chart{
		width:       2*margin + width,
		height:      2*margin + titleHeight + vg.Length(s.rows)*(s.panelSize.Y+panelGap) - panelGap + s.legend.measureHeight(),
		drawContent: s.drawPanels,
	}
}

func (s *panelGrid) arrangePanels(columns int) {
	s.columns = min(max(columns, 1), len(s.panels), maxColumns)
	s.rows = (len(s.panels) + s.columns - 1) / s.columns
	s.panelSize = newPoint(panelWidth, panelHeight)
	if s.columns <= 2 {
		s.panelSize = s.panelSize.Scale(1.25)
	}
	lines := 1
	for _, panel := range s.panels {
		lines = max(lines, len(s.wrapTitle(panel)))
	}
	s.headingHeight = vg.Length(lines)*(labelSize+2) + 4
	s.panelSize.Y += s.headingHeight
}

func (s *panelGrid) wrapTitle(panel metric.Panel) []string {
	return wrapText(panel.Title, labelSize, s.panelSize.X-2*labelSize, 3)
}

func (s *panelGrid) drawPanels(page draw.Canvas) {
	s.legend.drawLegend(page)
	var data vg.Rectangle
	for i, panel := range s.panels {
		left := page.Min.X + titleHeight + vg.Length(i%s.columns)*(s.panelSize.X+panelGap)
		top := page.Max.Y - s.legend.measureHeight() - vg.Length(i/s.columns)*(s.panelSize.Y+panelGap)
		area := vg.Rectangle{Min: newPoint(left, top-s.panelSize.Y), Max: newPoint(left+s.panelSize.X, top-s.headingHeight)}
		f := s.axes.drawAxes(draw.Canvas{Canvas: page.Canvas, Rectangle: area})
		for n, line := range s.wrapTitle(panel) {
			drawText(page, newTextStyle(labelSize, textColour), newPoint(f.Center().X, top-vg.Length(n+1)*(labelSize+2)+2), alignCentre, line)
		}
		s.drawPanelData(f, panel)
		if i == 0 {
			data = f.Rectangle
		}
		data.Min.Y = f.Min.Y
		data.Max.X = max(data.Max.X, f.Max.X)
	}
	drawAxisTitles(page, data, s.axes.x, s.axes.y)
	if s.heatMapBar != nil {
		s.heatMapBar.drawBar(page, data.Min.Y, data.Max.Y)
	}
}

func (s *panelGrid) drawPanelData(f frame, panel metric.Panel) {
	if s.heatMapBar == nil {
		f.drawGridLines(f.y, f.getHorizontalEnds)
	} else if panel.Heat != nil {
		drawCells(f, panel.Heat.Cells, s.heatMapBar, len(panel.Lines) == 0)
	}
	s.styles.drawLines(f, panel.Lines)
}
