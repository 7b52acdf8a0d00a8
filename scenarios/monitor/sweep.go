package monitor

import (
	"maps"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// MaxPoints is the number of sweep points whose results are served: the first to finish a run.
// Other points count only towards the progress metrics.
const MaxPoints = 100

var (
	plannedRuns = &metric.Metric{Name: "sweep_runs_planned",
		Help: "Runs in the sweep, or in this shard."}
	runsDone = &metric.Metric{Name: "sweep_runs_done_total", Kind: metric.Counter,
		Help: "Runs that have a result, including reused runs."}
	runsFailed = &metric.Metric{Name: "sweep_runs_failed_total", Kind: metric.Counter,
		Help: "Runs that failed."}
	pointRuns = &metric.Metric{Name: "sweep_point_runs_total", Kind: metric.Counter,
		Help: "Runs of a point that have a result."}
	pointMean = &metric.Metric{Name: "sweep_point_mean",
		Help: "Mean of a metric over a point's finished runs."}
)

// A Sweep is the progress and the per-point means of a sweep.
type Sweep struct {
	keys    []string
	planned int

	mutex        sync.Mutex
	done, failed int
	points       map[int]point
}

// A point is immutable, so a scrape can read it without the mutex.
type point struct {
	runs    int
	means   map[string]meanAccumulator // by metric
	samples func() []prometheus.Metric // built on the first scrape
}

type meanAccumulator struct {
	sum   float64
	count int
}

// StartSweep registers a sweep of runCount runs over keys. Call it before the first run. The
// metrics of running simulations then have the label "worker".
func (m *Monitor) StartSweep(keys []string, runCount int) *Sweep {
	s := &Sweep{keys: keys, planned: runCount, points: map[int]point{}}
	m.sweep.Store(s)
	return s
}

// RecordResult counts a finished or reused run. index is the 0-based index of its point, and
// values has one element per key.
func (s *Sweep) RecordResult(index int, values []string, result map[string]float64) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done++
	previous, served := s.points[index]
	if !served && len(s.points) == MaxPoints {
		return
	}
	means := map[string]meanAccumulator{}
	maps.Copy(means, previous.means)
	for name, value := range result {
		means[name] = meanAccumulator{means[name].sum + value, means[name].count + 1}
	}
	p := point{runs: previous.runs + 1, means: means}
	p.samples = sync.OnceValue(func() []prometheus.Metric { return p.buildSamples(index, s.keys, values) })
	s.points[index] = p
}

// RecordFailure counts a failed run.
func (s *Sweep) RecordFailure() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failed++
}

func (s *Sweep) emitMetrics(e exposition) {
	s.mutex.Lock()
	done := s.done
	failed := s.failed
	points := maps.Clone(s.points)
	s.mutex.Unlock()
	e.emitValue(plannedRuns, float64(s.planned))
	e.emitValue(runsDone, float64(done))
	e.emitValue(runsFailed, float64(failed))
	for _, p := range points {
		for _, sample := range p.samples() {
			e.out(sample)
		}
	}
}

func (p point) buildSamples(index int, keys, values []string) (samples []prometheus.Metric) {
	e := exposition{out: func(sample prometheus.Metric) { samples = append(samples, sample) }}
	settings := make([]string, len(keys))
	for i, key := range keys {
		settings[i] = key + "=" + values[i]
		e = e.withLabel(strings.ReplaceAll(key, ".", "_"), values[i])
	}
	e = e.withLabel("point", formatOrdinal(index)).withLabel("settings", strings.Join(settings, " "))
	e.emitValue(pointRuns, float64(p.runs))
	for name, m := range p.means {
		e.withLabel("metric", name).emitValue(pointMean, metric.Round(m.sum/float64(m.count)))
	}
	return samples
}
