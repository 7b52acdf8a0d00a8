package monitor

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const smallScenario = `
duration: 10m
warmup: 2m
network: {nodes: 60}
dht: {profile: kademlia}
churn: {mean_session: 1h}
workload: {lookups: {count: 300}, vanish: {objects: 3, probe_every: 2m}}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseScenario(text string, extra ...world.Kind) *scenarios.Scenario {
	return must(must(scenarios.Parse("test", []byte(text), extra...)).Scenario())
}

// startMonitor returns a serving monitor, and a function that scrapes it and lints the
// response.
func startMonitor(t *testing.T) (*Monitor, func() scrapeResult) {
	m := &Monitor{}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	m.Serve(listener)
	t.Cleanup(m.Close)
	return m, func() scrapeResult {
		t.Helper()
		response := must(http.Get("http://" + listener.Addr().String() + "/metrics"))
		defer func() { _ = response.Body.Close() }()
		text := string(must(io.ReadAll(response.Body)))
		if problems, err := promlint.New(strings.NewReader(text)).Lint(); err != nil || len(problems) > 0 || response.StatusCode != http.StatusOK {
			t.Fatalf("%v %v in:\n%s", problems, err, text)
		}
		return scrapeResult(text)
	}
}

type scrapeResult string

// sumSamples returns the sum and count of the samples whose name and labels match pattern.
func (p scrapeResult) sumSamples(pattern string) (sum float64, count int) {
	for _, match := range regexp.MustCompile(`(?m)^dhtsim_`+pattern+` (\S+)$`).FindAllStringSubmatch(string(p), -1) {
		sum += must(strconv.ParseFloat(match[1], 64))
		count++
	}
	return sum, count
}

func (p scrapeResult) assertSum(t *testing.T, pattern string, expected float64) {
	t.Helper()
	if actual, count := p.sumSamples(pattern); actual != expected || count == 0 {
		t.Errorf("%s: %d samples sum to %v, expected %v", pattern, count, actual, expected)
	}
}

// formatResult formats r as text, so that NaN values compare equal.
func formatResult(r world.Result) string {
	text := fmt.Sprint(r.Fingerprint, r.Partial, r.Reached, r.Series.Fingerprints, r.Tables)
	for _, sample := range r.Metrics {
		text += fmt.Sprintln(sample.Name, sample.Value)
	}
	for _, column := range r.Series.Columns {
		text += fmt.Sprintln(column.Name, column.Values)
	}
	return text
}

func TestRun_ScrapesDoNotChangeResultAndEndAtIt(t *testing.T) {
	m, scrape := startMonitor(t)
	scenario := parseScenario(smallScenario)
	messages := 0.0
	result := must(m.Run(t.Context(), scenario.WithPace(2000), func(*world.World) {
		// This would deadlock if a scrape waited for the run.
		now, _ := scrape().sumSamples(`messages_by_type_total.*`)
		if now < messages {
			t.Errorf("a counter decreased from %v to %v", messages, now)
		}
		messages = now
	}))
	if unmonitored := must(scenario.Run(t.Context(), nil)); formatResult(result) != formatResult(unmonitored) {
		t.Errorf("monitored:\n%s\nunmonitored:\n%s", formatResult(result), formatResult(unmonitored))
	}
	p := scrape()
	for _, r := range result.Metrics {
		p.assertSum(t, r.Name, r.Value)
	}
	total, _ := p.sumSamples("messages_total")
	probes, _ := p.sumSamples("messages_probes_total")
	p.assertSum(t, `messages_by_type_total.*`, total)
	p.assertSum(t, `messages_by_type_total{cause="probes".*`, probes)
	p.assertSum(t, "simulated_seconds", 600)
	p.assertSum(t, "vanish_available_ratio", 1)
	lookups, _ := p.sumSamples("lookup_hops_count")
	if p.assertSum(t, `lookup_seconds_bucket{le="\+Inf"}`, lookups); lookups < 290 {
		t.Errorf("the histograms hold %v of 300 lookups", lookups)
	}
	if unprefixed := regexp.MustCompile(`(?m)^[^#d].*`).FindString(string(p)); unprefixed != "" {
		t.Errorf("%q lacks the prefix", unprefixed)
	}
}

type constantActor struct{ m *metric.Metric }

func (c constantActor) Start(w *world.World) { w.Metrics.Watch(c.m, func() float64 { return 7 }) }

func TestRun_ServesCustomMetric(t *testing.T) {
	m, scrape := startMonitor(t)
	custom := &metric.Metric{Name: "widgets_total", Kind: metric.Counter, Help: "Widgets."}
	kind := world.Kind{Key: "agents.custom", Metrics: []*metric.Metric{custom}, Read: func(*setting.Section, *world.Config) world.Actor { return constantActor{custom} }}
	must(m.Run(t.Context(), parseScenario("{duration: 1s, network: {nodes: 5}, agents: {custom: {}}}", kind), nil))
	scrape().assertSum(t, "widgets_total", 7)
}

func TestBuiltinMetrics_PassPrometheusLint(t *testing.T) {
	declared := map[*metric.Metric]bool{}
	for _, kind := range append(scenarios.BuiltinKinds(), world.Kind{Metrics: world.Metrics}) {
		for _, m := range kind.Metrics {
			declared[m] = true
		}
	}
	var s snapshot
	for m := range declared {
		if m.Kind == metric.Histogram {
			s.histograms = append(s.histograms, metric.HistogramSnapshot{Metric: m, CumulativeCounts: make([]int64, len(m.Bounds))})
		} else {
			s.samples = append(s.samples, metric.Sample{Metric: m})
		}
	}
	problems, err := testutil.CollectAndLint(collector(s.emitMetrics))
	if err != nil || len(problems) > 0 {
		t.Errorf("%v %v", problems, err)
	}
}

// The expected totals are the sums of the runs' results. One run has no workload.
func TestSweep_CountersAccumulateOverRuns(t *testing.T) {
	m, scrape := startMonitor(t)
	m.StartSweep(nil, 3)
	totals := map[string]float64{}
	lastSeen := map[string]float64{}
	assertMonotonic := func(*world.World) {
		p := scrape()
		for _, name := range []string{"messages_total", "messages_by_type_total", "lookups_total", "lookup_hops_count", "lookup_hops_bucket", "simulated_time_seconds_total"} {
			value, _ := p.sumSamples(name + "{.*")
			if value < lastSeen[name] {
				t.Errorf("%s decreased from %v to %v", name, lastSeen[name], value)
			}
			lastSeen[name] = value
		}
	}
	for _, text := range []string{smallScenario, "{duration: 1m, warmup: 1h, network: {nodes: 60}}", smallScenario} {
		for _, sample := range must(m.Run(t.Context(), parseScenario(text), assertMonotonic)).Metrics {
			totals[sample.Name] += sample.Value
		}
		assertMonotonic(nil)
	}
	p := scrape()
	p.assertSum(t, `messages_total{worker="1"}`, totals["messages_total"])
	p.assertSum(t, `messages_by_type_total{.*`, totals["messages_total"])
	p.assertSum(t, `lookups_total{.*`, 600)
	p.assertSum(t, `lookup_seconds_bucket{.*le="\+Inf"}`, lastSeen["lookup_hops_count"])
	p.assertSum(t, `simulated_time_seconds_total{.*`, 600+60+600)
	p.assertSum(t, `simulated_seconds{.*`, 600)
	if count := lastSeen["lookup_hops_count"]; count < 580 || count > 600 {
		t.Errorf("the histogram has %v observations, expected those of both runs of 300 lookups", count)
	}
}

func TestSweep_BoundsLabelCardinalityAndLength(t *testing.T) {
	m, scrape := startMonitor(t)
	const points = 2 * MaxPoints
	sweep := m.StartSweep([]string{"malice.drop.share", "description"}, 2*points+1)
	for range 3 {
		must(m.Run(t.Context(), parseScenario("{duration: 1s, network: {nodes: 5}}"), nil))
	}
	for point := range points {
		values := []string{strconv.Itoa(point), "\"}\n\\\xff" + strings.Repeat("é", 1000)}
		sweep.RecordResult(point, values, map[string]float64{"messages_total": 10, "rare": 3})
		sweep.RecordResult(point, values, map[string]float64{"messages_total": 21})
	}
	sweep.RecordFailure()
	p := scrape()
	p.assertSum(t, "sweep_runs_planned", 2*points+1)
	p.assertSum(t, "sweep_runs_done_total", 2*points)
	p.assertSum(t, "sweep_runs_failed_total", 1)
	p.assertSum(t, "sweep_point_runs_total.*", 2*MaxPoints)
	p.assertSum(t, `sweep_point_mean{.*malice_drop_share="4",metric="messages_total",point="5",.*`, 15.5)
	p.assertSum(t, `sweep_point_mean{.*metric="rare",point="5",.*`, 3)
	p.assertSum(t, `nodes_online{worker="1"}`, 5)
	if strings.Contains(string(p), `worker="2"`) || strings.Contains(string(p), strings.Repeat("é", maxLabelLength)) {
		t.Error("sequential runs used more than one worker, or a label was not truncated")
	}
}

// BenchmarkScrape measures a scrape of one run, and of a sweep with MaxPoints points.
func BenchmarkScrape(b *testing.B) {
	m := &Monitor{}
	m.Serve(must(net.Listen("tcp", "127.0.0.1:0")))
	defer m.Close()
	scrape := func(b *testing.B) {
		for b.Loop() {
			m.server.Handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/metrics", nil))
		}
	}
	result := map[string]float64{}
	for _, r := range must(m.Run(b.Context(), parseScenario(smallScenario), nil)).Metrics {
		result[r.Name] = r.Value
	}
	b.Run("run", scrape)
	sweep := m.StartSweep([]string{"churn.mean_session", "malice.drop.share"}, MaxPoints)
	for point := range MaxPoints {
		sweep.RecordResult(point, []string{"8h", strconv.Itoa(point)}, result)
	}
	b.Run("sweep", scrape)
}
