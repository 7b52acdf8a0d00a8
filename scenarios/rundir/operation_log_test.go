package rundir_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
)

// One-way delays exceed the timeout, so some requests arrive after their lookup was reused.
const lossyScenario = `
duration: 10m
network: {nodes: 150, loss: 0.1, latency: {model: uniform, min: 40ms, max: 3s}}
churn: {model: weibull, mean_session: 10m}
dht: {profile: kademlia, k: 4, request_timeout: 1s}
workload:
  lookups: {count: 1000}
  values: {count: 20, get_every: 1m}
`

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOperationLog_AgreesWithMetricsAndEvents(t *testing.T) {
	source, err := scenarios.Parse("lossy.yaml", []byte(lossyScenario))
	requireNoError(t, err)
	scenario, err := source.Scenario()
	requireNoError(t, err)
	parent := t.TempDir()
	outputDir, err := rundir.NewOutputDir(filepath.Join(parent, "run"), "")
	requireNoError(t, err)
	log, err := outputDir.NewOperationLog()
	requireNoError(t, err)

	targets := map[string][]string{} // of the lookup requests received, by operation ID
	timeoutCounts := map[string]int{}
	lateCount := 0
	run, err := scenario.WithObserver(func(w *world.World) error {
		isDrained := map[uint64]bool{}
		w.Net.ObserveOperations(func(o dht.Operation) { isDrained[o.ID] = true })
		w.Net.Observe(func(e dht.Event) {
			switch id := strconv.FormatUint(e.OperationID, 10); {
			case e.OperationID == 0:
			case e.Kind == dht.TimedOut:
				timeoutCounts[id]++
			case e.Kind == dht.Requested && e.Message.RPC != dht.Store:
				targets[id] = append(targets[id], e.Message.Target.String())
				if isDrained[e.OperationID] {
					lateCount++
				}
			}
		})
		return log.Observe(w)
	}).Run(t.Context(), nil)
	requireNoError(t, err)
	unobserved, err := scenario.Run(t.Context(), nil)
	requireNoError(t, err)
	if unobserved.Fingerprint != run.Fingerprint || !slices.Equal(unobserved.Metrics, run.Metrics) {
		t.Error("the observers changed the fingerprint or a metric")
	}
	path, err := log.Save(scenario, run)
	requireNoError(t, err)
	log.Discard()
	if entries, _ := os.ReadDir(parent); len(entries) != 1 || lateCount == 0 {
		t.Errorf("found the entries %v and %d late requests, expected one entry and some", entries, lateCount)
	}

	file, err := os.Open(filepath.Join(path, "operations.csv"))
	requireNoError(t, err)
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	requireNoError(t, err)
	counts := map[string]float64{} // by kind, and by kind and outcome
	var messageSum float64
	durations := map[string][]float64{} // by kind
	for _, row := range rows[1:] {
		getCell := func(name string) string { return row[slices.Index(rows[0], name)] }
		getNumber := func(name string) float64 {
			number, err := strconv.ParseFloat(getCell(name), 64)
			requireNoError(t, err)
			return number
		}
		id := getCell("id")
		if float64(timeoutCounts[id]) != getNumber("timeouts") || slices.ContainsFunc(targets[id], func(target string) bool { return target != getCell("target") }) {
			t.Errorf("row %v: the events have %d timeouts and the targets %v", row, timeoutCounts[id], targets[id])
		}
		counts[getCell("kind")]++
		counts[getCell("kind")+" "+getCell("outcome")]++
		if getCell("outcome") == "orphaned" {
			continue
		}
		durations[getCell("kind")] = append(durations[getCell("kind")], getNumber("duration_seconds"))
		if getCell("kind") == "lookup" {
			messageSum += getNumber("messages")
		}
	}
	computeMedian := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[(len(values)-1)/2] }
	metrics := rundir.NewResult(scenario, run).Metrics
	for name, actual := range map[string]float64{
		"lookups_total":          counts["lookup"],
		"values_puts_total":      counts["put"],
		"values_gets_total":      counts["get"],
		"values_success_ratio":   counts["get succeeded"] / (counts["get succeeded"] + counts["get unaccepted"] + counts["get failed"]),
		"lookup_messages_mean":   messageSum / float64(len(durations["lookup"])),
		"lookup_seconds_p50":     computeMedian(durations["lookup"]),
		"values_put_seconds_p50": computeMedian(durations["put"]),
	} {
		if !(math.Abs(actual/metrics[name]-1) < 0.0005) { // quantiles have four digits
			t.Errorf("%s is %v, but the rows give %v", name, metrics[name], actual)
		}
	}
}
