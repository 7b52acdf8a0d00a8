package scenarios

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const smallScenario = `
duration: 1h
network: {nodes: 50}
dht: {profile: paper}
churn: {mean_session: 2h}
malice: {drop: {share: 10%}}
workload: {lookups: {count: 200}, vanish: {objects: 10}}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parseOverrides(sets ...string) (all []setting.Override) {
	for _, set := range sets {
		all = append(all, must(setting.ParseOverride("--set "+set, set)))
	}
	return all
}

func loadScenario(text string, sets ...string) (*Scenario, error) {
	source, err := Parse("s.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return source.Scenario(parseOverrides(sets...)...)
}

// formatResult formats every value of a result, so that equal text means equal results,
// NaNs included.
func formatResult(r world.Result) string {
	text := fmt.Sprint(r.Fingerprint, r.Partial, r.Reached, r.Series.Times, r.Series.Fingerprints, string(must(json.Marshal(r.Figures))), r.Tables)
	for _, sample := range r.Metrics {
		text += fmt.Sprint(sample.Name, sample.Value)
	}
	return text
}

// getMetric returns the named result metric. It panics if that has no value.
func getMetric(r world.Result, name string) float64 {
	for _, sample := range r.Metrics {
		if sample.Name == name {
			return sample.Value
		}
	}
	panic("the result has no " + name)
}

// enterDataDirectory changes to a temporary directory with a latency matrix, and a
// ten-hour trace in Unix time whose first two nodes leave after one hour and after six.
func enterDataDirectory(t testing.TB) {
	t.Chdir(t.TempDir())
	trace := "node,join,leave\na,1700000000,1700003600\nb,1700000000,1700021600\nc,1700000000,1700036000\nd,1700000000,\n"
	for name, text := range map[string]string{"t.csv": trace, "one.csv": "node,join,leave\na,0,99999\n", "m.txt": "0 2\n2 0\n"} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestScenario_RejectsInvalidInput(t *testing.T) {
	enterDataDirectory(t)
	const trace = "churn: {model: trace, file: t.csv"
	for text, expected := range map[string]string{
		"version: 3":                                    `s.yaml:1: version: found "3"`,
		"duration: 12":                                  "duration: found \"12\", expected a duration with its unit",
		"network: {nodes: 1}":                           "network.nodes: found \"1\", expected an integer from 2 to 2000000",
		"network: {nodes: 1e9}":                         "network.nodes: found",
		"network: {latency: {rtt: 1s}}":                 "network.latency.rtt: model geo does not read this key (it is for constant)",
		"network: {latency: {model: matrix}}":           "network.latency.file: expected the path of a file",
		"churn: {model: exponential, shape: 2}":         "churn.shape: model exponential does not read this key (it is for weibull, pareto)",
		"churn: {model: pareto, shape: 1}":              "churn.shape: found",
		"churn: {mean_session: 1s, mean_offline: 1d}":   "churn.mean_offline: keeping 1000 nodes online would take more than the limit",
		"malice: {dorp: {}}":                            "malice.dorp: unknown key; did you mean drop?",
		"malice: {drop: {share: 5}}":                    "malice.drop.share: found \"5\"",
		"workload: {vanish: {shares: 5, threshold: 6}}": "workload.vanish.threshold: found \"6\"",
		"events: [{at: 40h, kill: 0.3}]":                "events[0]: has no effect: at is 40h, which is after the run ends",
		"network: {nodes: 9}\n" + trace + "}":           "s.yaml:1: network.nodes: a churn trace sets the number of nodes",
		"duration: 11h\n" + trace + "}":                 "s.yaml:1: duration: a run of 11h does not fit in the trace, which lasts 10h",
		"duration: 5h\n" + trace + ", start: 6h}":       "s.yaml:2: churn.start: a duration of 5h from 6h does not fit",
		"warmup: 2h\n" + trace + ", start: 1h}":         "churn.start: found 1h, so the warmup of 2h would begin before",
		"churn: {model: trace, file: one.csv}":          "churn.file: the trace has 1 nodes",
		"churn: {model: trace, file: m.txt}":            "s.yaml:1: churn.file: m.txt:1: ",
		"expect: {message_total: {min: 1}}":             "expect.message_total: unknown metric; did you mean messages_total?",
		"expect: {vanish_similarity: {min: 1}}":         "only a scenario with workload.vanish measures this",
		"expect: {nodes_online: {min: 1}}":              "this metric is a series",
		"expect: {messages_total: {}}":                  "expect.messages_total: expected min, max or both",
		"expect: {messages_total: {mni: 1}}":            "expect.messages_total.mni: unknown key; did you mean min?",
		"expect: {messages_total: {min: 2, max: 1}}":    "expect.messages_total.min: found 2, which is above max",
		"expect: {hostile_online_ratio: {max: 90}}":     "expected a fraction",
	} {
		if _, err := loadScenario(text); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: actual %v, expected %q", text, err, expected)
		}
	}
}

func TestStoredScenario_GivesSameResult(t *testing.T) {
	for _, sets := range [][]string{
		{"churn=null", "agents={}", "malice={}", "events=[]"},
		{"churn={model: kad}", "dht.profile=vuze-2009", "duration=10m"},
		{"churn={model: kad, mean_session: 1h, mean_offline: 30m}", "warmup=10m"},
		{"churn={model: weibull, shape: 0.7}", "network.loss=7%", "workload.vanish.threshold=55%"},
		{"churn.model=pareto", "network.unreachable=0.2", "network.latency.model=constant"},
	} {
		scenario := must(loadScenario(smallScenario, sets...))
		stored := must(loadScenario(string(scenario.Resolved.YAML())))
		if a, b := string(scenario.Resolved.YAML()), string(stored.Resolved.YAML()); a != b {
			t.Errorf("%v: stored as\n%s\nand then as\n%s", sets, a, b)
		}
		if formatResult(must(scenario.Run(t.Context(), nil))) != formatResult(must(stored.Run(t.Context(), nil))) {
			t.Errorf("%v: the stored scenario gives another result", sets)
		}
	}
}

func TestRun_UsesTraceAndMatrix(t *testing.T) {
	enterDataDirectory(t)
	const text = "duration: 2h\nchurn: {model: trace, file: t.csv, unit: s}\nnetwork: {latency: {model: matrix, file: m.txt}}\n" +
		"dht: {profile: kademlia}\nworkload: {lookups: {count: 20}}"
	source := must(Parse("s.yaml", []byte(text)))
	run := func(sets ...string) world.Result {
		return must(must(source.Scenario(parseOverrides(sets...)...)).Run(t.Context(), nil))
	}
	for set, expected := range map[string]float64{"churn.start=0s": 3.5, "churn.start=2h": 3, "churn.start=5h": 2.5, "warmup=2h": 3} {
		if actual := getMetric(run(set), "nodes_online_mean"); actual != expected {
			t.Errorf("%s: %v nodes online, expected %v", set, actual, expected)
		}
	}
	// Three nodes that know each other need one round trip.
	for unit, expected := range map[string]float64{"ms": 0.002, "s": 2} {
		if actual := getMetric(run("churn.start=2h", "network.latency.unit="+unit), "lookup_seconds_p50"); actual != expected {
			t.Errorf("unit %s: a lookup takes %v s, expected %v", unit, actual, expected)
		}
	}
}

func TestOverrides_RemoveExpectBlock(t *testing.T) {
	const text = "expect: {messages_total: {min: 1}}"
	for sets, expected := range map[string]string{"": "[at least 1]", "seed=1": "[]", "expect.bytes_total.max=5": "[at most 5]"} {
		if actual := fmt.Sprint(must(loadScenario(text, strings.Fields(sets)...)).Expect); actual != expected {
			t.Errorf("%q: expects %s, expected %s", sets, actual, expected)
		}
	}
}

func TestExpectation_BoundsAreInclusive(t *testing.T) {
	e := Expectation{&metric.Metric{Name: "m"}, 1, 2}
	for value, met := range map[float64]bool{0.999: false, 1: true, 2: true, 2.001: false} {
		if err := e.Check([]metric.Sample{{Metric: e.Metric, Value: value}}); (err == nil) != met {
			t.Errorf("%v: actual %v", value, err)
		}
	}
	if e.Check(nil) == nil {
		t.Error("a metric with no value met its expectation")
	}
}

func TestSource_SupportsConcurrentRuns(t *testing.T) {
	source := must(Parse("s.yaml", []byte(smallScenario)))
	run := func(seed int) string {
		return formatResult(must(must(source.Scenario(parseOverrides(fmt.Sprint("seed=", seed))...)).Run(t.Context(), nil)))
	}
	var concurrentResults [4]string
	var runs sync.WaitGroup
	for seed := range concurrentResults {
		runs.Go(func() { concurrentResults[seed] = run(seed) })
	}
	runs.Wait()
	for seed, actual := range concurrentResults {
		if actual != run(seed) {
			t.Errorf("seed %d gives another result concurrently with other runs", seed)
		}
	}
}

// TestRunUntil_ReproducesCanceledRun cancels in the warm-up, in the run, and during the
// last probe's gets.
func TestRunUntil_ReproducesCanceledRun(t *testing.T) {
	scenario := must(loadScenario(smallScenario, "warmup=1h", "churn.mean_session=20m", "workload.vanish={objects: 100, probe_every: 30m}"))
	for _, stop := range []time.Duration{-time.Hour, 10 * time.Minute, time.Hour + 1} {
		ctx, cancel := context.WithCancel(t.Context())
		stopped := must(scenario.Run(ctx, func(w *world.World) {
			if w.Now() >= stop {
				cancel()
			}
		}))
		cancel()
		if !stopped.Partial || stopped.Reached < stop || stop < 0 && stopped.Reached >= 0 {
			t.Fatalf("stopped at %v: reached %v, partial %v", stop, stopped.Reached, stopped.Partial)
		}
		if again := must(scenario.RunUntil(t.Context(), stopped.Reached, nil)); formatResult(again) != formatResult(stopped) {
			t.Errorf("stopped at %v: running until %v gives another result", stop, stopped.Reached)
		}
	}
}

func TestRun_CanceledAtTimeZeroReturnsContextError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	scenario := must(loadScenario(smallScenario, "workload.vanish={objects: 5000, shares: 1}"))
	if _, err := scenario.Run(ctx, func(*world.World) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("actual %v, expected the context's error", err)
	}
}

func TestLoad_RejectsDuplicateKindKey(t *testing.T) {
	if _, err := Load("paper", BuiltinKinds()[0]); err == nil {
		t.Error("two kinds with one key were accepted")
	}
}

// BenchmarkScenario measures the validation of one sweep point, which is repeated when its
// run starts.
func BenchmarkScenario(b *testing.B) {
	enterDataDirectory(b)
	source := must(Load("vuze-2009"))
	point := parseOverrides("duration=1h", "churn={model: trace, file: t.csv, unit: s}", "malice.drop.share=0.2", "seed=7")
	for b.Loop() {
		must(source.Scenario(point...))
	}
}

func TestManual_ExampleScenarioLoads(t *testing.T) {
	_, page, _ := strings.Cut(string(must(os.ReadFile("../docs/scenarios.md"))), "```yaml")
	example, _, _ := strings.Cut(page, "```")
	if _, err := loadScenario(example); err != nil {
		t.Error(err)
	}
}
