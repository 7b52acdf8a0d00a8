package stored

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Declaration is the stored form of a metric. It lets a program that lacks the
// metric's actor draw the report.
type Declaration struct {
	Name        string            `json:"name"`
	Unit        string            `json:"unit"`
	Help        string            `json:"help"`
	IsCounter   bool              `json:"counter,omitzero"`
	IsHistogram bool              `json:"histogram,omitzero"`
	InResult    bool              `json:"result,omitzero"`
	InSeries    bool              `json:"series,omitzero"`
	Title       string            `json:"title,omitzero"`
	Order       int               `json:"order,omitzero"`
	Better      metric.Direction  `json:"better,omitzero"`
	Reference   *metric.Reference `json:"reference,omitzero"`
}

// EncodeMetrics returns the declarations of the metrics whose values or quantiles are stored.
func EncodeMetrics(metrics []*metric.Metric) (declarations []Declaration) {
	for _, m := range metrics {
		if m.Use != 0 || m.Kind == metric.Histogram {
			declarations = append(declarations, Declaration{
				Name: m.Name, Unit: m.Unit, Help: m.Help,
				IsCounter: m.Kind == metric.Counter, IsHistogram: m.Kind == metric.Histogram,
				InResult: m.Use&metric.InResult != 0, InSeries: m.Use&metric.InSeries != 0,
				Title: m.Title, Order: m.Order, Better: m.Better, Reference: m.Reference,
			})
		}
	}
	return declarations
}

// DecodeMetrics is the inverse of [EncodeMetrics]. Directories of model 1 store no
// title, order, direction or reference, and the earliest store no declarations at all; the
// built-in metrics of the same names supply them.
func DecodeMetrics(declarations []Declaration, model int) (metrics []*metric.Metric) {
	builtins := listBuiltinMetrics()
	if declarations == nil {
		return builtins
	}
	for _, d := range declarations {
		m := d.decodeMetric()
		if i := slices.IndexFunc(builtins, func(b *metric.Metric) bool { return b.Name == m.Name }); i >= 0 && model == 1 {
			m.Title = builtins[i].Title
			m.Order = builtins[i].Order
			m.Better = builtins[i].Better
			m.Reference = builtins[i].Reference
		}
		metrics = append(metrics, m)
	}
	return metrics
}

func (d Declaration) decodeMetric() *metric.Metric {
	m := &metric.Metric{Name: d.Name, Unit: d.Unit, Help: d.Help, Title: d.Title, Order: d.Order, Better: d.Better, Reference: d.Reference}
	if d.IsCounter {
		m.Kind = metric.Counter
	}
	if d.IsHistogram {
		m.Kind = metric.Histogram
	}
	if d.InResult {
		m.Use |= metric.InResult
	}
	if d.InSeries {
		m.Use |= metric.InSeries
	}
	return m
}

func listBuiltinMetrics() []*metric.Metric {
	metrics := slices.Clone(world.Metrics)
	for _, kind := range scenarios.BuiltinKinds() {
		metrics = append(metrics, kind.Metrics...)
	}
	return metrics
}
