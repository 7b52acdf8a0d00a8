package monitor

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	simulatedTime = &metric.Metric{Name: "simulated_seconds",
		Help: "Simulated time, which is negative during the warm-up."}
	simulatedTimeTotal = &metric.Metric{Name: "simulated_time_seconds_total", Kind: metric.Counter,
		Help: "Simulated time since time zero, summed over runs."}
	plannedTime = &metric.Metric{Name: "duration_seconds",
		Help: "Simulated time at which the run ends."}
	messagesByType = &metric.Metric{Name: "messages_by_type_total", Kind: metric.Counter,
		Help: "Messages sent, by request type and cause. A request and its reply count as two."}
)

// A snapshot is an immutable copy of a worker's metrics. Its gauges are those of the
// current run. Its counters and histograms are sums over all of the worker's runs,
// because Prometheus would lose what a run counts between its last scrape and a reset.
type snapshot struct {
	messageCounts [dht.TrafficClassCount][dht.RPCCount]uint64
	samples       []metric.Sample
	histograms    []metric.HistogramSnapshot
}

// newSnapshot reads the metrics of w and adds the totals of previous, which may be nil.
func newSnapshot(w *world.World, previous *snapshot) *snapshot {
	now := min(w.Now(), w.Config.Duration)
	s := &snapshot{samples: append(w.Metrics.ReadAll(),
		metric.Sample{Metric: simulatedTime, Value: now.Seconds()},
		metric.Sample{Metric: simulatedTimeTotal, Value: now.Seconds()},
		metric.Sample{Metric: plannedTime, Value: w.Config.Duration.Seconds()},
	)}
	if now > 0 {
		s.messageCounts = w.Net.Traffic().Messages
		s.histograms = w.Metrics.SnapshotHistograms()
	} else {
		s.zeroCounters() // the run discards the warm-up's counts at time zero
	}
	if previous != nil {
		s.addCounters(previous)
		s.addHistograms(previous)
	}
	return s
}

func (s *snapshot) zeroCounters() {
	for i, sample := range s.samples {
		if sample.Kind == metric.Counter {
			s.samples[i].Value = 0
		}
	}
}

func (s *snapshot) addCounters(previous *snapshot) {
	for cause := range dht.TrafficClassCount {
		for rpc := range dht.RPCCount {
			s.messageCounts[cause][rpc] += previous.messageCounts[cause][rpc]
		}
	}
	for _, sample := range previous.samples {
		if sample.Kind != metric.Counter {
			continue
		}
		if i := slices.IndexFunc(s.samples, func(other metric.Sample) bool { return other.Name == sample.Name }); i >= 0 {
			s.samples[i].Value += sample.Value
		} else {
			s.samples = append(s.samples, sample)
		}
	}
}

func (s *snapshot) addHistograms(previous *snapshot) {
	for _, histogram := range previous.histograms {
		i := slices.IndexFunc(s.histograms, func(other metric.HistogramSnapshot) bool { return other.Name == histogram.Name })
		if i < 0 {
			s.histograms = append(s.histograms, histogram)
			continue
		}
		total := &s.histograms[i]
		total.Count += histogram.Count
		total.Sum += histogram.Sum
		for bucket, count := range histogram.CumulativeCounts {
			total.CumulativeCounts[bucket] += count
		}
	}
}

func (s *snapshot) emitMetrics(e exposition) {
	for cause := range dht.TrafficClassCount {
		for rpc := range dht.RPCCount {
			e.withLabel("cause", cause.String()).withLabel("type", rpc.String()).emitValue(messagesByType, float64(s.messageCounts[cause][rpc]))
		}
	}
	for _, sample := range s.samples {
		e.emitValue(sample.Metric, sample.Value)
	}
	for _, histogram := range s.histograms {
		e.emitHistogram(histogram)
	}
}
