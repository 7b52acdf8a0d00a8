package report

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// Limits on the time-series figures of the default report.
const maxCurves, maxCurvePanels = 2, 12

// buildDefaultFigures returns figures of the first result, then of time series, distributions
// and a trade-off, then of the other results.
func (s *Sweep) buildDefaultFigures(results []*metric.Metric) (figures []metric.Figure) {
	v := s.newView()
	for _, m := range takeFirst(1, results) {
		figures = v.buildResultFigures(m)
	}
	if len(v.keys) == 0 || len(splitIntoFacets(s.Points, v.keys[1:])) <= maxCurvePanels {
		curves, _ := rankMetrics(slices.DeleteFunc(s.listMeasuredMetrics(metric.InSeries), s.isConstant))
		own := selectOwnMetrics(s.listMeasuredMetrics(metric.InSeries))
		for _, m := range slices.Concat(own, takeFirst(maxCurves, slices.CompactFunc(slices.DeleteFunc(curves, isOwn), s.hasEqualCurves))) {
			figures = append(figures, v.buildCurveFigure(m))
		}
		for _, m := range s.Metrics {
			if s.hasQuantiles(m) && (m.Unit != "hops" || isOwn(m)) { // a few hop counts make a poor curve
				figures = append(figures, v.buildCDFFigure(m))
			}
		}
	}
	if x, y := s.selectDefaultTradeOff(results); y != nil {
		figures = append(figures, s.buildTradeOffFigure(x, y))
	}
	for _, m := range results[min(1, len(results)):] {
		if len(v.keys) > 2 {
			figures = append(figures, v.buildHeatMap(m))
		} else {
			figures = append(figures, v.buildResultFigures(m)...)
		}
	}
	return figures
}

// isConstant reports whether m is constant over time at every point.
func (s *Sweep) isConstant(m *metric.Metric) bool {
	return !slices.ContainsFunc(s.Points, func(p Point) bool {
		curve := slices.DeleteFunc(slices.Clone(p.Curves[m.Name]), func(e Estimate) bool { return math.IsNaN(e.Mean) })
		return slices.ContainsFunc(curve, func(e Estimate) bool { return e.Mean != curve[0].Mean })
	})
}

// hasEqualCurves reports whether a and b have the same mean curve at every point.
func (s *Sweep) hasEqualCurves(a, b *metric.Metric) bool {
	return !slices.ContainsFunc(s.Points, func(p Point) bool {
		return !slices.EqualFunc(p.Curves[a.Name], p.Curves[b.Name], func(a, b Estimate) bool { return cmp.Compare(a.Mean, b.Mean) == 0 })
	})
}

// SelectFigures returns figures of result metrics against a key or another result metric, and
// of series metrics and histograms with one line for each value of that key.
func (s *Sweep) SelectFigures(selection Selection) ([]metric.Figure, error) {
	v := s.newView()
	use := metric.InResult
	results := s.listMeasuredMetrics(metric.InResult)
	xIndex := slices.IndexFunc(results, func(m *metric.Metric) bool { return strings.EqualFold(m.Name, selection.X) })
	if strings.EqualFold(selection.X, timeName) || len(s.Keys) == 0 && selection.X == "" {
		use = metric.InSeries
	} else if selection.X != "" && xIndex < 0 {
		if err := v.setXAxis(selection.X); err != nil {
			return nil, err
		}
	}
	if len(selection.Metrics) == 0 {
		selection.Metrics = getMetricNames(s.selectDefaultMetrics(use))
	}
	var figures []metric.Figure
	drawable := s.listDrawableMetrics()
	series := s.listMeasuredMetrics(metric.InSeries)
	for _, name := range selection.Metrics {
		i, err := findName("--metric", name, getMetricNames(drawable))
		if err != nil {
			return nil, err
		}
		switch m := drawable[i]; {
		case xIndex >= 0 && slices.Contains(results, m):
			figures = append(figures, s.buildTradeOffFigure(results[xIndex], m))
		case xIndex >= 0:
			return nil, fmt.Errorf("--metric %s: it is not a result metric, so --x cannot be one", m.Name)
		case s.hasQuantiles(m):
			figures = append(figures, v.buildCDFFigure(m))
		case use == metric.InResult && slices.Contains(results, m):
			figures = append(figures, v.buildResultFigures(m)...)
		case slices.Contains(series, m):
			figures = append(figures, v.buildCurveFigure(m))
		default:
			return nil, fmt.Errorf("--metric %s: it is not a series metric, so --x must be a varied key", m.Name)
		}
	}
	if len(figures) == 0 {
		return nil, errors.New("--x time: this sweep has no series metrics")
	}
	return figures, nil
}

func (v *sweepView) setXAxis(name string) error {
	all := v.buildDimensions()
	var names []string
	for _, d := range all {
		names = append(names, d.name)
	}
	i, err := findName("--x", name, slices.Concat(names, []string{timeName}, getMetricNames(v.listMeasuredMetrics(metric.InResult))))
	if err == nil {
		v.keys = slices.Insert(slices.DeleteFunc(v.keys, func(d dimension) bool { return d.name == all[i].name }), 0, all[i])
	}
	return err
}
