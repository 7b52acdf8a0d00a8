package world

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const inResultAndSeries = metric.InResult | metric.InSeries

var (
	nodesOnline = &metric.Metric{Name: "nodes_online", Unit: "nodes", Use: metric.InSeries,
		Help: "Nodes online, Sybils included."}
	nodesOnlineMean = &metric.Metric{Name: "nodes_online_mean", Unit: "nodes", Use: metric.InResult,
		Title: "Nodes online", Order: 220,
		Help: "Nodes online, averaged over time."}
	departuresTotal = &metric.Metric{Name: "departures_total", Kind: metric.Counter, Unit: "departures", Use: inResultAndSeries,
		Help: "Sessions that ended."}
	maliciousRatio = &metric.Metric{Name: "hostile_online_ratio", Unit: "ratio", Use: metric.InResult,
		Help: "Fraction of the total time online that belongs to malicious nodes."}
	staleRatio = &metric.Metric{Name: "stale_contacts_ratio", Unit: "ratio", Use: metric.InResult, Better: metric.Lower,
		Title: "Stale contacts", Order: 230,
		Help: "Fraction of contacts that are offline or unreachable, in 16 random tables at each row of the series."}
	messagesTotal = &metric.Metric{Name: "messages_total", Kind: metric.Counter, Unit: "messages", Use: inResultAndSeries, Better: metric.Lower,
		Title: "Messages", Order: 240,
		Help: "Messages sent. A request and its reply count as two."}
	bytesTotal = &metric.Metric{Name: "bytes_total", Kind: metric.Counter, Unit: "bytes", Use: inResultAndSeries, Better: metric.Lower,
		Help: "Bytes sent, with IP and UDP headers."}
	maintenanceRate = &metric.Metric{Name: "upkeep_bytes_per_node_second", Unit: "bytes per second", Use: metric.InResult, Better: metric.Lower,
		Title: "Maintenance traffic per node",
		Help:  "Maintenance traffic per online node."}
	messagesByClass = declareTrafficMetrics("messages", "Messages", inResultAndSeries)
	bytesByClass    = declareTrafficMetrics("bytes", "Bytes", metric.InResult)
)

// Metrics are the metrics of the world itself.
var Metrics = slices.Concat(
	[]*metric.Metric{nodesOnline, nodesOnlineMean, departuresTotal, maliciousRatio, staleRatio, messagesTotal},
	messagesByClass, []*metric.Metric{bytesTotal}, bytesByClass, []*metric.Metric{maintenanceRate, droppedMessages, hostLoadP99, hostLoad},
)

var trafficClassHelp = [dht.TrafficClassCount]string{
	dht.MaintenanceTraffic: "to join, refresh, ping, replicate and renew",
	dht.WorkloadTraffic:    "for the workload's lookups and puts",
	dht.ProbeTraffic:       "for the gets that probe availability",
	dht.AttackerTraffic:    "by Sybils, and by malicious nodes beyond what the protocol requires, with the replies",
}

// declareTrafficMetrics returns a counter for each traffic class.
func declareTrafficMetrics(unit, subject string, use metric.Use) (metrics []*metric.Metric) {
	for class := range dht.TrafficClassCount {
		metrics = append(metrics, &metric.Metric{
			Name: unit + "_" + class.String() + "_total", Kind: metric.Counter, Unit: unit, Use: use,
			Help: subject + " sent " + trafficClassHelp[class] + ".",
		})
	}
	return metrics
}

// registerMetrics registers the sources of [Metrics].
func (w *World) registerMetrics() {
	p := &w.population
	r := &w.Metrics
	getNodeMillis := func() float64 {
		p.updateIntegrals()
		return float64(p.nodeMillis)
	}
	getMaliciousMillis := func() float64 {
		p.updateIntegrals()
		return float64(p.maliciousMillis)
	}
	r.Watch(nodesOnline, func() float64 { return float64(p.countOnline()) })
	r.WatchQuotient(nodesOnlineMean, getNodeMillis, func() float64 { return float64(w.getClampedTime().Milliseconds()) })
	r.Watch(departuresTotal, func() float64 { return float64(p.departureCount) })
	r.WatchQuotient(maliciousRatio, getMaliciousMillis, getNodeMillis)
	r.WatchQuotient(staleRatio, func() float64 { return float64(w.sampler.staleCount) }, func() float64 { return float64(w.sampler.contactCount) })
	w.registerTraffic(messagesTotal, messagesByClass, func(class dht.TrafficClass) (sum uint64) {
		for _, count := range w.Net.Traffic().Messages[class] {
			sum += count
		}
		return sum
	})
	w.registerTraffic(bytesTotal, bytesByClass, func(class dht.TrafficClass) uint64 { return w.Net.Traffic().Bytes[class] })
	r.WatchQuotient(maintenanceRate, func() float64 { return 1000 * float64(w.Net.Traffic().Bytes[dht.MaintenanceTraffic]) }, getNodeMillis)
	w.registerLinkMetrics()
}

// registerTraffic registers a counter for each traffic class, and their total.
func (w *World) registerTraffic(total *metric.Metric, byClass []*metric.Metric, readCount func(dht.TrafficClass) uint64) {
	w.Metrics.Watch(total, func() (sum float64) {
		for class := range dht.TrafficClassCount {
			sum += float64(readCount(class))
		}
		return sum
	})
	for class := range dht.TrafficClassCount {
		w.Metrics.Watch(byClass[class], func() float64 { return float64(readCount(class)) })
	}
}
