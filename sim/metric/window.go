package metric

import (
	"math"
	"slices"
	"sort"
)

// A Window measures metrics over consecutive intervals of a run. Of a counter it reports
// the increase in the interval. A ratio, mean or quantile covers only the observations of
// the interval. Any other gauge has its value at the end of the interval.
type Window struct {
	recorder *Recorder
	metrics  []*Metric
	previous []totals // by metric, at the start of the interval
	values   []float64
}

// totals are the running totals of a quotient. A counter uses only the numerator.
type totals struct{ numerator, denominator float64 }

// OpenWindow returns the recorder's only window. It must be called before anything is
// measured; the metrics may be registered later.
func (r *Recorder) OpenWindow(metrics []*Metric) *Window {
	r.hasWindow = true
	for _, d := range r.distributions {
		d.recent = []int{}
	}
	return &Window{recorder: r, metrics: metrics, previous: make([]totals, len(metrics)), values: make([]float64, len(metrics))}
}

// Advance ends the current interval and returns the value of each metric in it, or NaN
// if it has none. The slice is valid until the next call.
func (w *Window) Advance() []float64 {
	sources := w.recorder.sources
	for i, m := range w.metrics {
		w.values[i] = math.NaN()
		if index := slices.IndexFunc(sources, func(s source) bool { return s.Metric == m }); index >= 0 {
			w.values[i] = Round(sources[index].readInterval(&w.previous[i]))
		} else if m.Kind == Counter {
			w.values[i] = 0
		}
	}
	for _, d := range w.recorder.distributions {
		d.recent = d.recent[:0]
	}
	return w.values
}

// readInterval returns the value since previous, and sets previous to the current totals.
func (s *source) readInterval(previous *totals) float64 {
	start := *previous
	switch {
	case s.readRecent != nil:
		return s.readRecent()
	case s.readDenominator != nil:
		*previous = totals{s.readNumerator(), s.readDenominator()}
		if previous.denominator == start.denominator {
			return math.NaN()
		}
		return (previous.numerator - start.numerator) / (previous.denominator - start.denominator)
	case s.Kind == Counter:
		previous.numerator = s.read()
		return previous.numerator - start.numerator
	}
	return s.read()
}

// computeRecentQuantile is [Distribution.Quantile] of the observations in the current window.
func (d *Distribution) computeRecentQuantile(q float64) float64 {
	count := len(d.recent)
	if count == 0 {
		return math.NaN()
	}
	slices.Sort(d.recent)
	rank := sort.Search(count-1, func(i int) bool { return Ratio(i+1, count) >= q })
	return float64(computeBinValue(d.recent[rank]))
}
