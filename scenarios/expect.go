package scenarios

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// An Expectation bounds a result metric. A bound that was not given is infinite.
type Expectation struct {
	Metric   *metric.Metric
	Min, Max float64
}

// String describes the bounds, such as "at least 0.9".
func (e Expectation) String() string {
	switch {
	case e.Min == e.Max:
		return "exactly " + metric.Format(e.Min)
	case math.IsInf(e.Max, 0):
		return "at least " + metric.Format(e.Min)
	case math.IsInf(e.Min, 0):
		return "at most " + metric.Format(e.Max)
	}
	return metric.Format(e.Min) + " to " + metric.Format(e.Max)
}

// Check returns an error if the metric is out of bounds or has no value.
func (e Expectation) Check(samples []metric.Sample) error {
	i := slices.IndexFunc(samples, func(s metric.Sample) bool { return s.Metric == e.Metric })
	if i < 0 {
		return fmt.Errorf("%s has no value, expected %v", e.Metric.Name, e)
	}
	if value := samples[i].Value; value < e.Min || value > e.Max {
		return fmt.Errorf("%s is %s, expected %v", e.Metric.Name, metric.Format(value), e)
	}
	return nil
}

func readExpect(s *setting.Section, metrics []*metric.Metric, kinds []world.Kind) []Expectation {
	for _, name := range s.Keys() {
		if m := findMetric(metrics, name); m == nil || m.Use&metric.InResult == 0 {
			s.Errorf(name, "%s", explainMissingResult(name, metrics, kinds))
			return nil
		}
	}
	var expect []Expectation
	for _, m := range metrics {
		if m.Use&metric.InResult != 0 && s.Has(m.Name) {
			expect = append(expect, readBounds(s.Section(m.Name, m.Help), m))
		}
	}
	return expect
}

func readBounds(s *setting.Section, m *metric.Metric) Expectation {
	readBound := func(key string, unbounded float64, help string) float64 {
		switch {
		case !s.Has(key):
			return unbounded
		case m.Unit == "ratio":
			return s.Fraction(key, unbounded, help)
		}
		return s.Number(key, unbounded, math.Inf(-1), math.Inf(1), help)
	}
	e := Expectation{m, readBound("min", math.Inf(-1), "The minimum value that passes."), readBound("max", math.Inf(1), "The maximum value that passes.")}
	if len(s.Keys()) == 0 {
		s.Errorf("", "expected min, max or both")
	} else if e.Min > e.Max {
		s.Errorf("min", "found %s, which is above max", metric.Format(e.Min))
	}
	return e
}

func findMetric(metrics []*metric.Metric, name string) *metric.Metric {
	if i := slices.IndexFunc(metrics, func(m *metric.Metric) bool { return strings.EqualFold(m.Name, name) }); i >= 0 {
		return metrics[i]
	}
	return nil
}

// explainMissingResult returns why the metric of that name cannot be bounded.
func explainMissingResult(name string, metrics []*metric.Metric, kinds []world.Kind) string {
	if findMetric(metrics, name) != nil {
		return "this metric is a series, with no single result to bound"
	}
	return explainUnknownMetric(name, kinds, slices.DeleteFunc(slices.Clone(metrics), func(m *metric.Metric) bool { return m.Use&metric.InResult == 0 }))
}

// explainUnknownMetric describes a name that is not among the allowed metrics.
func explainUnknownMetric(name string, kinds []world.Kind, allowed []*metric.Metric) string {
	for _, kind := range kinds {
		if findMetric(kind.Metrics, name) != nil {
			return "only a scenario with " + kind.Key + " measures this"
		}
	}
	var names []string
	for _, m := range allowed {
		names = append(names, m.Name)
	}
	if suggestion := setting.SuggestName(name, names); suggestion != "" {
		return "unknown metric" + suggestion
	}
	return "unknown metric; this scenario has " + strings.Join(names, ", ")
}
