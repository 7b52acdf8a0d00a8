package monitor

import (
	"maps"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// maxLabelLength is the limit, in characters, of a label value, which may be user-supplied.
const maxLabelLength = 200

// An exposition emits samples with a common set of labels.
type exposition struct {
	out    func(prometheus.Metric)
	labels prometheus.Labels
}

func (e exposition) withLabel(label, value string) exposition {
	if runes := []rune(value); len(runes) > maxLabelLength {
		value = string(runes[:maxLabelLength-1]) + "…"
	}
	labels := prometheus.Labels{label: strings.ToValidUTF8(value, "\uFFFD")}
	maps.Copy(labels, e.labels)
	return exposition{e.out, labels}
}

func (e exposition) emitValue(m *metric.Metric, value float64) {
	kind := prometheus.GaugeValue
	if m.Kind == metric.Counter {
		kind = prometheus.CounterValue
	}
	e.emitSample(prometheus.NewConstMetric(e.newDesc(m), kind, value))
}

func (e exposition) emitHistogram(s metric.HistogramSnapshot) {
	buckets := map[float64]uint64{}
	for i, bound := range s.Bounds {
		buckets[bound] = uint64(s.CumulativeCounts[i])
	}
	e.emitSample(prometheus.NewConstHistogram(e.newDesc(s.Metric), uint64(s.Count), s.Sum, buckets))
}

func (e exposition) newDesc(m *metric.Metric) *prometheus.Desc {
	return prometheus.NewDesc(namespace+"_"+m.Name, m.Help, nil, e.labels)
}

// emitSample outputs sample. If err is set, such as for an invalid metric name, the scrape fails and
// the run continues.
func (e exposition) emitSample(sample prometheus.Metric, err error) {
	if err != nil {
		sample = prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
	e.out(sample)
}

// formatOrdinal formats a 0-based index as a 1-based label value.
func formatOrdinal(index int) string { return strconv.Itoa(index + 1) }
