package experiment_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

// Shares outlive the timeout by one of the seven probes of a batch, which lasts 105m.
const periodicScenario = `
duration: 3h
network: {nodes: 30}
dht: {profile: paper, k: 4, expiry: 70m, purge_lag: 0s}
workload:
  vanish: {objects: 4, timeout: 45m, probe_every: 15m, seal_every: 30m}
`

func TestSealEvery_RecordsEveryObjectAndScoresFinishedBatches(t *testing.T) {
	r := scenariotest.Run(t, periodicScenario)
	assertNear(t, "vanish_periodic_similarity", r.Value("vanish_periodic_similarity"), 6.0/7, 1e-9)
	table := r.Tables[0]
	if len(table.Rows) != 24 || !slices.Equal(table.Rows[7][2:], []string{"10", "7", "6300", "", "1800"}) || table.Rows[23][6] != "9000" {
		t.Errorf("expected 6 batches of 4 objects, each unavailable after 75m; the rows are %v", table.Rows)
	}
	if line := r.Figures[2].Lines[0]; !slices.Equal(line.X, []float64{0.5, 1}) || len(r.Warnings) > 0 {
		t.Errorf("the finished batches were sealed at %v h, and the warnings are %q", line.X, r.Warnings)
	}
}

func TestSetEvent_ChangesParamsOfLaterBatches(t *testing.T) {
	const events = "events=[{at: 0s, set: {workload.vanish.shares: 4, workload.vanish.threshold: 2}}, {at: 1h, set: {workload.vanish.threshold: 3}}," +
		" {at: 100m, set: {workload.vanish.shares: 12}}]"
	for _, warmup := range []string{"warmup=0s", "warmup=1m"} {
		r := scenariotest.Run(t, periodicScenario, events, warmup, "workload.vanish.threshold=7", "malice.sniff.share=50%", "dht.replicas=30", "dht.k=30")
		for batchIndex, expected := range [][]string{{"4", "2"}, {"4", "2"}, {"4", "3"}, {"4", "3"}, {"12", "3"}, {"12", "3"}} {
			if actual := r.Tables[0].Rows[4*batchIndex][2:4]; !slices.Equal(actual, expected) {
				t.Errorf("%s: batch %d has N and T %v, expected %v", warmup, batchIndex, actual, expected)
			}
		}
		assertNear(t, "vanish_shares_captured_ratio", r.Value("vanish_shares_captured_ratio"), 1, 0)
	}
	if _, err := scenariotest.Load(periodicScenario, events, "workload.vanish.seal_every=never"); err == nil || !strings.Contains(err.Error(), "only with seal_every") {
		t.Errorf("error %v, expected a refusal without seal_every", err)
	}
}

func TestDescribeObject_FindsObjectsOfFinishedAndRunningBatches(t *testing.T) {
	w := startWorld(t, periodicScenario)
	if _, found := experiment.DescribeObject(w, 7); found || experiment.ObjectCount(w) != 24 {
		t.Errorf("before the run, object 7 is found: %t, and the count is %d", found, experiment.ObjectCount(w))
	}
	stepUntil(w, sim.Never)
	for index, expectedSeconds := range map[int]float64{0: 0, 7: 1800, 23: 9000} {
		if status, found := experiment.DescribeObject(w, index); !found || status.SealTime.Seconds() != expectedSeconds || len(status.Keys) != 10 {
			t.Errorf("object %d has the status %+v, expected it to be sealed at %v s", index, status, expectedSeconds)
		}
	}
}

func TestSealEvery_RejectsOrWarnsOfIneffectiveValues(t *testing.T) {
	for override, expected := range map[string]string{
		"workload.vanish.seal_every=3h": "seal_every",
		"workload.vanish.objects=0":     "seal_every",
		"workload.vanish.objects=90000": "concurrently",
		"duration=3650d":                "",
	} {
		_, err := scenariotest.Load(periodicScenario, override, "workload.vanish.probe_every=1h")
		if (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: the error is %v, expected it to contain %q", override, err, expected)
		}
	}
	if warnings := scenariotest.Run(t, periodicScenario, "duration=1h").Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "at least 2h15m") {
		t.Errorf("the warnings of a short run are %q", warnings)
	}
}
