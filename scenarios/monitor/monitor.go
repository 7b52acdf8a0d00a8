package monitor

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const namespace = "dhtsim"

// A Monitor runs scenarios and serves their metrics. It is safe for concurrent use. The zero
// value serves nothing until [Monitor.Serve] is called.
type Monitor struct {
	server *http.Server
	sweep  atomic.Pointer[Sweep]

	mutex   sync.Mutex
	workers []*worker
}

// A worker publishes the metrics of one run at a time, so that the number of time series is
// bounded by the number of concurrent runs.
type worker struct {
	busy   bool
	latest atomic.Pointer[snapshot]
}

// Serve handles GET /metrics on listener until [Monitor.Close]. Call it before the first run.
func (m *Monitor) Serve(listener net.Listener) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector(m.emitMetrics), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{Namespace: namespace}))
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		DisableCompression: true, // compression would dominate the cost of a scrape
	}))
	routes.Handle("GET /{$}", http.RedirectHandler("/metrics", http.StatusFound))
	m.server = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = m.server.Serve(listener) }() // a server error must not stop the run
}

// Close stops serving.
func (m *Monitor) Close() {
	if m.server != nil {
		_ = m.server.Close()
	}
}

// A collector is an unchecked prometheus.Collector, because actors declare their own metrics.
type collector func(exposition)

func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	c(exposition{out: func(sample prometheus.Metric) { out <- sample }})
}

func (m *Monitor) emitMetrics(e exposition) {
	m.mutex.Lock()
	workers := m.workers
	m.mutex.Unlock()
	sweep := m.sweep.Load()
	for i, w := range workers {
		s := w.latest.Load()
		switch {
		case s == nil:
		case sweep == nil:
			s.emitMetrics(e)
		default:
			s.emitMetrics(e.withLabel("worker", formatOrdinal(i)))
		}
	}
	if sweep != nil {
		sweep.emitMetrics(e)
	}
}

// acquireWorker returns the first idle worker, or a new one, and marks it busy.
func (m *Monitor) acquireWorker() *worker {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, w := range m.workers {
		if !w.busy {
			w.busy = true
			return w
		}
	}
	w := &worker{busy: true}
	m.workers = append(m.workers, w)
	return w
}

func (m *Monitor) releaseWorker(w *worker) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	w.busy = false
}
