package experiment_test

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

func TestCensus_MatchesDecryptionFromStores(t *testing.T) {
	for seed := range 3 {
		w := startWorld(t, highChurnScenario, fmt.Sprint("seed=", seed))
		var expected []float64
		for row := range w.Config.RowCount() {
			stepUntil(w, w.Config.RowTime(row))
			expected = append(expected, float64(experiment.CountDecryptable(w))/40)
		}
		actual := scenariotest.Run(t, highChurnScenario, fmt.Sprint("seed=", seed)).Column("vanish_stored_ratio")
		if !slices.Equal(actual, expected) {
			t.Errorf("seed %d: the census gave\n%v, expected\n%v", seed, actual, expected)
		}
		if stepCount := len(slices.Compact(expected)); stepCount < 10 {
			t.Errorf("seed %d: the curve has %d steps, expected at least 10", seed, stepCount)
		}
	}
}

func TestCensus_DoesNotChangeFingerprint(t *testing.T) {
	const oneProbe = "workload.vanish.probe_every=3h"
	expected := scenariotest.Run(t, highChurnScenario, oneProbe).Fingerprint
	if actual := scenariotest.Run(t, highChurnScenario, "workload.vanish.probe_every=1m").Fingerprint; actual != expected {
		t.Errorf("the fingerprint is %v after 180 censuses, and %v after one", actual, expected)
	}
	if scenariotest.Run(t, highChurnScenario, oneProbe, "workload.vanish.probe=get").Fingerprint == expected {
		t.Error("gets did not change the fingerprint")
	}
}

// No share is lost, so 4 of the 6 probes match the ideal: 30m, 1h, 1h30m and 2h.
func TestSimilarity_IdealIncludesTimeout(t *testing.T) {
	for _, probe := range []string{"get", "census"} {
		r := scenariotest.Run(t, highChurnScenario, "churn=null", "malice=null", "dht.expiry=never", "dht.purge_lag=null", "duration=2h45m",
			"workload.vanish.probe_every=30m", "workload.vanish.probe="+probe)
		assertNear(t, "similarity by "+probe, r.Value("vanish_similarity"), 4.0/6, 1e-9)
	}
}

func TestObjectsTable_MatchesSeries(t *testing.T) {
	r := scenariotest.Run(t, highChurnScenario, "workload.vanish.probe=get", "workload.vanish.probe_every=20m")
	table := r.Tables[0]
	capturedColumn := slices.Index(table.Columns, "captured_seconds")
	for row, expected := range r.Column("vanish_keys_captured_ratio") {
		count := 0
		for _, cells := range table.Rows {
			if seconds, err := strconv.ParseFloat(cells[capturedColumn], 64); err == nil && seconds <= r.Series.Times[row].Seconds() {
				count++
			}
		}
		assertNear(t, fmt.Sprint("fraction captured at row ", row), float64(count)/40, expected, 1e-9)
	}
	if len(table.Rows) != 40 || r.Value("vanish_keys_captured_ratio") == 0 {
		t.Errorf("expected 40 objects, at least one of them captured: %v", table.Rows)
	}
}

// Today's Vuze honours the requested TTL, plus a grace period of a quarter.
func TestTimeout_SetsTTLIfProfileAllows(t *testing.T) {
	for profile, expected := range map[string][]float64{"vuze": {1, 1, 0}, "vuze-2009": {1, 1, 1}} {
		r := scenariotest.Run(t, "{duration: 3h, network: {nodes: 30}, workload: {vanish: {objects: 3, timeout: 2h, probe_every: 1h}}}", "dht.profile="+profile)
		if actual := r.Column("vanish_available_ratio"); !slices.Equal(actual, expected) {
			t.Errorf("%s: availability is %v, expected %v", profile, actual, expected)
		}
	}
}

func TestFetch_DoesNotAllocatePerObject(t *testing.T) {
	w := startWorld(t, "{duration: 2h, network: {nodes: 30}, dht: {profile: paper, upkeep: false, k: 4}, workload: {vanish: {objects: 1000}}}")
	countAllocationsUntil := func(until time.Duration) uint64 {
		stepUntil(w, until)
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.Mallocs
	}
	// The event queue allocates up to 512 buffers once, as its slots come into use.
	const fetchCount = 10 * 1000
	before := countAllocationsUntil(33 * time.Minute)
	if count := countAllocationsUntil(93*time.Minute) - before; count > fetchCount/8 {
		t.Errorf("%d fetches made %d allocations", fetchCount, count)
	}
}

func BenchmarkCensus(b *testing.B) {
	for b.Loop() {
		runPaperScenario(b, buildCheapOverrides(27.5), []string{"workload.vanish.objects=1000"})
	}
}
