package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	maxLines  = 7 // per panel; the size of the palette
	maxPanels = 48
)

// A sweepView builds the figures of a sweep. keys[0] is the x axis, keys[1] selects the line
// or the heat map row, and the other keys select the panel.
type sweepView struct {
	*Sweep
	keys []dimension
}

// newView returns a view without the single-valued keys. It keeps one key if all are
// single-valued.
func (s *Sweep) newView() sweepView {
	keys := s.buildDimensions()
	if fixed := slices.IndexFunc(keys, func(d dimension) bool { return len(d.values) < 2 }); fixed >= 0 {
		keys = keys[:max(fixed, 1)]
	}
	return sweepView{s, keys}
}

func (v sweepView) buildResultFigures(m *metric.Metric) []metric.Figure {
	switch len(v.keys) {
	case 0:
		return nil
	case 1:
		return []metric.Figure{v.buildLineFigure(m)}
	}
	return []metric.Figure{v.buildHeatMap(m), v.buildLineFigure(m)}
}

func (v sweepView) buildLineFigure(m *metric.Metric) metric.Figure {
	x := v.keys[0]
	f := metric.Figure{
		Name: m.Name + formatKeySuffix(x.name), Title: getTitle(m) + " by " + x.name,
		Caption: v.formatCaption(m, metric.InResult, true), X: x.axis, Y: newMetricAxis(m),
	}
	f.Y.Zoom = true
	style := metric.Path
	if len(x.axis.Names) > 0 {
		style = metric.Points
	}
	v.addLines(&f, v.keys[1:], func(points []Point) metric.Line {
		line := metric.Line{Style: style}
		for _, p := range slices.SortedFunc(slices.Values(points), func(a, b Point) int { return cmp.Compare(x.getCoordinate(a), x.getCoordinate(b)) }) {
			for _, e := range p.getEstimates(m, metric.InResult) {
				appendEstimate(&line, x.getCoordinate(p), e, m)
			}
		}
		return line
	})
	return f
}

func (v sweepView) buildCurveFigure(m *metric.Metric) metric.Figure {
	f := metric.Figure{
		Name: m.Name + overTimeSuffix, Title: getTitle(m) + " over time",
		Caption: v.formatCaption(m, metric.InSeries, true), X: metric.TimeAxis, Y: newMetricAxis(m),
	}
	if len(v.keys) > 1 {
		f.Name += formatKeySuffix(v.keys[0].name)
	}
	var end, perHour float64
	for _, p := range v.Points {
		if len(p.Seconds) > 0 {
			end = max(end, p.Seconds[len(p.Seconds)-1]/3600)
		}
	}
	f.X.Unit, perHour = selectTimeUnit(end)
	v.addLines(&f, v.keys, func(points []Point) (line metric.Line) {
		for _, p := range points {
			for row, e := range p.getEstimates(m, metric.InSeries) {
				appendEstimate(&line, p.Seconds[row]/3600*perHour, e, m)
			}
		}
		return line
	})
	references := v.buildReferenceLines(m, end, perHour)
	if f.Grid == nil {
		f.Lines = append(f.Lines, references...)
		return f
	}
	for i, panel := range f.Grid.Panels {
		f.Grid.Panels[i].Lines = slices.Concat(panel.Lines, references)
	}
	return f
}

// hasQuantiles reports whether m is a histogram that has observations at any point.
func (s *Sweep) hasQuantiles(m *metric.Metric) bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool { return len(p.Quantiles[m.Name]) > 0 })
}

// buildCDFFigure overlays the points' cumulative distributions of the histogram m.
func (v sweepView) buildCDFFigure(m *metric.Metric) metric.Figure {
	f := metric.Figure{
		Name: m.Name + cdfSuffix, Title: getTitle(m) + ", cumulative distribution",
		Caption: fmt.Sprintf("%s: %s The mean distribution of %s, up to the quantile %g.", m.Name, m.Help, formatCount(v.SeedCount, "seed"), 1-0.5/metric.QuantileCount),
		X:       newMetricAxis(m), Y: metric.Axis{Label: "Cumulative share", Unit: "ratio"},
	}
	if len(v.keys) > 1 {
		f.Name += formatKeySuffix(v.keys[0].name)
	}
	v.addLines(&f, v.keys, func(points []Point) (line metric.Line) {
		for _, p := range points { // at most one
			line = metric.Quantiles{Metric: m, Values: p.Quantiles[m.Name]}.BuildLine()
		}
		return line
	})
	return f
}

// appendEstimate appends e to line. It clamps the confidence band to the range of m.
func appendEstimate(line *metric.Line, x float64, e Estimate, m *metric.Metric) {
	if math.IsNaN(e.Mean) {
		return
	}
	low, high := e.clampInterval(m)
	line.X = append(line.X, x)
	line.Y = append(line.Y, e.Mean)
	line.Low = append(line.Low, low)
	line.High = append(line.High, high)
}

// addLines adds one line to f for each value of keys[0], in one panel for each combination of
// the other keys.
func (v sweepView) addLines(f *metric.Figure, keys []dimension, draw func([]Point) metric.Line) {
	if len(keys) == 0 {
		f.Lines = []metric.Line{draw(v.Points)}
		return
	}
	key := keys[0]
	values := keys[0].sampleValues(maxLines)
	if f.Legend = key.axis.Label; len(values) < len(key.values) {
		f.Caption += fmt.Sprintf(" %d of the %d values of %s are drawn.", len(values), len(key.values), key.name)
	}
	v.addPanels(f, keys[1:], func(points []Point) (panel metric.Panel) {
		groups := key.groupPoints(points)
		for _, value := range values {
			line := draw(groups[value])
			line.Label = key.formatLabel(value)
			panel.Lines = append(panel.Lines, line)
		}
		return panel
	})
}

func (v sweepView) buildHeatMap(m *metric.Metric) metric.Figure {
	x := v.keys[0]
	y := v.keys[1]
	f := metric.Figure{
		Name: m.Name + formatKeySuffix(x.name, y.name), Title: getTitle(m) + " by " + x.name + " and " + y.name,
		Caption: v.formatCaption(m, metric.InResult, false), X: x.axis, Y: y.axis,
	}
	v.addPanels(&f, v.keys[2:], func(points []Point) metric.Panel {
		heat := &metric.HeatMap{Value: newMetricAxis(m)}
		for _, p := range points {
			for _, e := range p.getEstimates(m, metric.InResult) {
				heat.Cells = append(heat.Cells, metric.Cell{X: x.getCoordinate(p), Y: y.getCoordinate(p), Value: e.Mean})
			}
		}
		return metric.Panel{Heat: heat}
	})
	return f
}

// addPanels adds one panel to f for each combination of the values of keys.
func (v sweepView) addPanels(f *metric.Figure, keys []dimension, draw func([]Point) metric.Panel) {
	if len(keys) == 0 {
		panel := draw(v.Points)
		f.Lines = panel.Lines
		f.Heat = panel.Heat
		return
	}
	// The key with the most values varies fastest, along each row.
	keys = slices.SortedStableFunc(slices.Values(keys), func(a, b dimension) int { return len(a.values) - len(b.values) })
	all := splitIntoFacets(v.Points, keys)
	if len(all) > maxPanels {
		f.Caption += fmt.Sprintf(" The first %d of %d panels are drawn.", maxPanels, len(all))
	}
	f.Grid = &metric.Grid{Columns: selectColumnCount(len(keys[len(keys)-1].values))}
	for _, facet := range takeFirst(maxPanels, all) {
		panel := draw(facet.points)
		panel.Title = facet.title
		f.Grid.Panels = append(f.Grid.Panels, panel)
	}
}

// selectColumnCount returns a column count that divides panels, if 3, 4 or 5 does.
func selectColumnCount(panels int) int {
	for _, columns := range []int{4, 3, 5} {
		if panels%columns == 0 {
			return columns
		}
	}
	return min(panels, 4)
}

func (v sweepView) formatCaption(m *metric.Metric, use metric.Use, withIntervals bool) string {
	method := fmt.Sprintf("Mean of %d seeds.", v.SeedCount)
	if v.SeedCount == 1 {
		method = "One seed."
	} else if withIntervals {
		method = fmt.Sprintf("Mean of %d seeds, with its 95%% confidence interval.", v.SeedCount)
	}
	minRunCount := v.SeedCount
	for _, p := range v.Points {
		for _, e := range p.getEstimates(m, use) {
			if !math.IsNaN(e.Mean) {
				minRunCount = min(minRunCount, e.RunCount)
			}
		}
	}
	if minRunCount < v.SeedCount {
		method += fmt.Sprintf(" Runs without a value are excluded, so some means are of only %s.", formatCount(minRunCount, "run"))
	}
	return m.Name + ": " + m.Help + " " + method
}
