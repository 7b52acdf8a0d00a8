package cli

import (
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/dhtsim/dhtsim/dht/mainline"
)

// A nodeCollector is a prometheus.Collector of a real node's statistics.
type nodeCollector struct{ node *mainline.Node }

func (c nodeCollector) Describe(out chan<- *prometheus.Desc) { prometheus.DescribeByCollect(c, out) }

func (c nodeCollector) Collect(out chan<- prometheus.Metric) {
	stats := c.node.ReadStats()
	emitValue := func(name, help string, valueType prometheus.ValueType, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("dhtsim_node_"+name, help, nil, nil), valueType, value)
	}
	emitByResult := func(name, help string, counts map[string]uint64) {
		description := prometheus.NewDesc("dhtsim_node_"+name, help, []string{"result"}, nil)
		for result, count := range counts {
			out <- prometheus.MustNewConstMetric(description, prometheus.CounterValue, float64(count), result)
		}
	}
	emitValue("contacts", "Contacts in the routing table.", prometheus.GaugeValue, float64(stats.ContactCount))
	emitValue("items", "Items in the store.", prometheus.GaugeValue, float64(stats.ItemCount))
	emitValue("items_expired_total", "Items erased at the end of their TTL.", prometheus.CounterValue, float64(stats.ExpiredItems))
	emitByResult("puts_total", "Puts received.", map[string]uint64{"stored": stats.StoredPuts, "rejected": stats.RejectedPuts})
	emitByResult("packets_total", "Packets received. Those not accepted were dropped.", map[string]uint64{
		"accepted":     stats.AcceptedPackets,
		"not_allowed":  stats.NotAllowedPackets,
		"rate_limited": stats.RateLimitedPackets,
		"malformed":    stats.MalformedPackets,
	})
}

// serveNodeMetrics serves /metrics to clients on loopback or in allow, until stop is called.
func serveNodeMetrics(listener net.Listener, node *mainline.Node, allow mainline.AllowList) (stop func()) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(nodeCollector{node}, collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: "dhtsim"}))
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(filteringListener{listener, allow}) }() // a server error must not stop the node
	return func() { _ = server.Close() }
}

// A filteringListener closes TCP connections from outside loopback and allow.
type filteringListener struct {
	net.Listener
	allow mainline.AllowList
}

func (l filteringListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if ip := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr(); ip.IsLoopback() || l.allow.Contains(ip) {
			return conn, nil
		}
		_ = conn.Close()
	}
}
