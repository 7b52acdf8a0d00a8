package world

import (
	"math"

	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	droppedMessages = &metric.Metric{Name: "messages_dropped_total", Kind: metric.Counter, Unit: "messages", Use: metric.InResult | metric.InSeries, Better: metric.Lower,
		Help: "Messages that an upload or download queue dropped. It is reported with a bandwidth block or `workload.values.popularity`."}
	hostLoadP99 = &metric.Metric{Name: "host_load_p99_ratio", Unit: "multiples of the mean", Use: metric.InResult, Better: metric.Lower,
		Help: "The 99th percentile of the bytes that each host sent and received, divided by their mean. It is reported with a bandwidth block or `workload.values.popularity`."}
	hostLoad = &metric.Metric{Name: "host_load", Kind: metric.Histogram, Unit: "multiples of the mean", Title: "Load on a host",
		Help: "The bytes that each host sent and received, divided by their mean. Reports draw it if `host_load_p99_ratio` is reported; it has no Prometheus buckets."}
)

func (w *World) registerLinkMetrics() {
	if w.Config.Network.HasBandwidth() {
		w.Metrics.Watch(droppedMessages, func() float64 { return float64(w.network.CountQueueDrops()) })
		w.Metrics.Watch(hostLoadP99, func() float64 { return w.network.ComputeLoadRatio(0.99) })
	}
}

// addHostLoad adds the distribution of the hosts' load to r, if it is measured and not zero.
func (w *World) addHostLoad(r *Result) {
	if !w.Config.Network.HasBandwidth() {
		return
	}
	fractions := make([]float64, metric.QuantileCount)
	for i := range fractions {
		fractions[i] = (float64(i) + 0.5) / metric.QuantileCount
	}
	load := metric.Quantiles{Metric: hostLoad, Values: w.network.ComputeLoadRatios(fractions...)}
	if math.IsNaN(load.Values[0]) {
		return
	}
	r.Quantiles = append(r.Quantiles, load)
	r.Figures = append(r.Figures, metric.Figure{
		Name: hostLoad.Name, Title: "Load on each host", Caption: "The bytes that each host sent and received, divided by their mean.",
		X: metric.Axis{Label: hostLoad.Title, Unit: hostLoad.Unit}, Y: metric.Axis{Label: "Hosts with at most this load", Unit: "ratio"},
		Lines: []metric.Line{load.BuildLine()},
	})
}
