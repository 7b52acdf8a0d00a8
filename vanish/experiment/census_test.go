package experiment_test

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

//go:embed testdata/census-sniff.yaml
var sniffScenario string

func TestCensus_CountsSharesOnSniffers(t *testing.T) {
	for _, probe := range []string{"get", "census"} {
		assertNear(t, "similarity by "+probe, scenariotest.Run(t, sniffScenario, "workload.vanish.probe="+probe).Value("vanish_similarity"), 1, 0)
	}
}

// Each run measures both: vanish_stored_ratio is the census, and vanish_available_ratio
// the gets. A get precedes its census by up to a minute, so they differ if a node
// leaves in between. Without churn or hopping they must be equal.
func TestCensus_MatchesGetsUnderAttacksThatPreserveRouting(t *testing.T) {
	attacks := []string{
		"drop: {share: %d%%}", "sniff: {share: %d%%}", "sniff: {share: %d%%, fetch: true}",
		"drop: {share: %d%%, from: 20m, until: 50m}", "sniff: {share: %d%%}, drop: {share: 20%%}", "hop: {sybils: %d, every: 25m}",
	}
	profiles := []string{"{profile: paper, k: 8}", "{profile: kademlia, k: 8, replicas: 2}", "{profile: vuze-2009, k: 8, replicas: 2}", "{profile: mainline, replicas: 2}"}
	random := sim.NewStream(1, "census test", 0)
	sensitiveCount := 0
	for trial := range 4 * len(attacks) {
		attack := fmt.Sprintf(attacks[trial%len(attacks)], 10+random.IntN(40))
		overrides := []string{
			fmt.Sprint("seed=", trial), "malice={" + attack + "}", "dht=" + profiles[random.IntN(len(profiles))],
			fmt.Sprint("workload.vanish.threshold=", 3+random.IntN(3)),
		}
		tolerance := 0.0
		if trial >= 2*len(attacks) {
			overrides = append(overrides, "churn.mean_session=4h")
		}
		if trial >= 2*len(attacks) || strings.HasPrefix(attack, "hop") {
			tolerance = 0.03
		}
		r := scenariotest.Run(t, "{duration: 1h, network: {nodes: 50}, workload: {vanish: {objects: 30, shares: 5, probe_every: 15m}}}", overrides...)
		stored := r.Mean("vanish_stored_ratio", 0, 1)
		assertNear(t, fmt.Sprint("availability with ", overrides), r.Mean("vanish_available_ratio", 0, 1), stored, tolerance)
		if 0 < stored && stored < 1 {
			sensitiveCount++
		}
	}
	if sensitiveCount < 10 {
		t.Errorf("only %d trials lost some but not all objects, expected at least 10", sensitiveCount)
	}
}

func TestMetrics_HaveNoValueIfNothingWasPublished(t *testing.T) {
	for _, probe := range []string{"get", "census"} {
		r := scenariotest.Run(t, highChurnScenario, "churn=null", "events=[{at: 0s, kill: 100%}]", "workload.vanish.probe="+probe)
		if i := slices.IndexFunc(r.Metrics, func(s metric.Sample) bool { return strings.HasPrefix(s.Name, "vanish_") }); i >= 0 {
			t.Errorf("probe %s: %s is %v, expected no value", probe, r.Metrics[i].Name, r.Metrics[i].Value)
		}
	}
}

func TestAvailability_HasNoValueWithoutAClient(t *testing.T) {
	r := scenariotest.Run(t, sniffScenario, "malice.sniff={share: 100%, from: 45m}")
	if available := r.Column("vanish_available_ratio"); available[0] != 1 || !math.IsNaN(available[1]) {
		t.Errorf("availability is %v, expected 1 and then no value", available)
	}
}
