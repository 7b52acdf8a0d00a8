package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// defaultCostMetric is on the x axis of the default report's trade-off.
const defaultCostMetric = "upkeep_bytes_per_node_second"

// selectDefaultTradeOff returns defaultCostMetric, and the first duration among results that
// has a direction, or else their first gauge that has one. y is nil if either is missing or constant.
func (s *Sweep) selectDefaultTradeOff(results []*metric.Metric) (x, y *metric.Metric) {
	isCandidate := func(m *metric.Metric) bool {
		lowest, highest := s.findExtremes(m, metric.InResult)
		return m.Better != "" && m.Kind == metric.Gauge && lowest.Mean < highest.Mean
	}
	costIndex := slices.IndexFunc(s.Metrics, func(m *metric.Metric) bool { return m.Name == defaultCostMetric && isCandidate(m) })
	candidates := slices.DeleteFunc(slices.Clone(results), func(m *metric.Metric) bool { return !isCandidate(m) })
	if costIndex < 0 || len(candidates) == 0 {
		return nil, nil
	}
	return s.Metrics[costIndex], candidates[max(0, slices.IndexFunc(candidates, func(m *metric.Metric) bool { return m.Unit == "seconds" }))]
}

// buildTradeOffFigure plots each point's mean of y against its mean of x, with the Pareto
// front if both metrics have a direction.
func (s *Sweep) buildTradeOffFigure(x, y *metric.Metric) metric.Figure {
	f := metric.Figure{
		Name: y.Name + formatKeySuffix(x.Name), Title: getTitle(y) + " against " + x.Name,
		Caption: sweepView{Sweep: s}.formatCaption(y, metric.InResult, true), X: newMetricAxis(x), Y: newMetricAxis(y),
	}
	f.X.Zoom = true
	f.Y.Zoom = true
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !p.hasResult(x) || !p.hasResult(y) })
	newLine := func(label string, points ...Point) metric.Line {
		line := metric.Line{Label: label, Style: metric.Points}
		for _, p := range points {
			appendEstimate(&line, p.Results[x.Name].Mean, p.Results[y.Name], y)
		}
		return line
	}
	front, dominated := splitByDominance(points, x, y)
	labelled := points
	var others []Point
	if len(points) > maxLines { // label evenly spaced points of the front
		labelled = nil
		others = dominated
		stride := (len(front) + maxLines - 2) / (maxLines - 1)
		for i, p := range front {
			if i%stride == 0 {
				labelled = append(labelled, p)
			} else {
				others = append(others, p)
			}
		}
	}
	if len(others) > 0 {
		f.Lines = append(f.Lines, newLine("other points", others...))
	}
	for _, p := range labelled {
		f.Lines = append(f.Lines, newLine(s.formatSettings(p), p))
	}
	if len(front) > 0 {
		line := newLine("", front...)
		f.Lines = append(f.Lines, metric.Line{Label: "Pareto front", X: line.X, Y: line.Y, Reference: true})
		f.Caption += fmt.Sprintf(" The Pareto front has %d of the %s: no other mean is as good in both metrics and better in one.", len(front), formatCount(len(points), "point"))
	}
	return f
}

func (p Point) hasResult(m *metric.Metric) bool {
	e, ok := p.Results[m.Name]
	return ok && !math.IsNaN(e.Mean)
}

// splitByDominance returns the Pareto front of points, from the best x to the best y, and the
// other points. The front is empty unless both metrics have a direction.
func splitByDominance(points []Point, x, y *metric.Metric) (front, dominated []Point) {
	if x.Better == "" || y.Better == "" {
		return nil, points
	}
	// compareMeans is negative if a is better than b.
	compareMeans := func(m *metric.Metric, a, b Point) int {
		if m.Better == metric.Higher {
			return cmp.Compare(b.Results[m.Name].Mean, a.Results[m.Name].Mean)
		}
		return cmp.Compare(a.Results[m.Name].Mean, b.Results[m.Name].Mean)
	}
	compareBoth := func(a, b Point) int { return cmp.Or(compareMeans(x, a, b), compareMeans(y, a, b)) }
	for _, p := range slices.SortedStableFunc(slices.Values(points), compareBoth) {
		if last := len(front) - 1; last < 0 || compareMeans(y, p, front[last]) < 0 || compareBoth(p, front[last]) == 0 {
			front = append(front, p)
		} else {
			dominated = append(dominated, p)
		}
	}
	return front, dominated
}
