package malice_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// estimateMean returns the mean of a metric over seeds 1 to seedCount, and its standard error.
func estimateMean(t *testing.T, name string, seedCount int, scenario string, sets ...string) (mean, standardError float64) {
	t.Helper()
	var values []float64
	for seed := 1; seed <= seedCount; seed++ {
		values = append(values, scenariotest.Run(t, scenario, append(sets, fmt.Sprint("seed=", seed))...).Value(name))
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(deviation, float64(seedCount))
}

// 60 Sybils among 360 nodes hold one of a share's 8 replicas with probability
// 1 - (300/360)^8, and a key is captured with 7 of its 10 shares.
func TestInitialSybils_CaptureKeysAsInClosedForm(t *testing.T) {
	const scenario = `
duration: 2m
network: {nodes: 300}
dht: {profile: mainline}
malice: {hop: {sybils: 60, every: never}}
workload: {vanish: {objects: 100, probe: census, probe_every: 1m}}`
	expected := distuv.Binomial{N: 10, P: 1 - math.Pow(300.0/360, 8)}.Survival(6)
	for _, warmup := range []string{"0s", "10m"} {
		if mean, standardError := estimateMean(t, keysCaptured, 6, scenario, "warmup="+warmup); math.Abs(mean-expected) > 3*standardError || standardError > 0.06 {
			t.Errorf("warm-up of %s: %.3f ± %.3f of the keys are captured, expected %.3f", warmup, mean, standardError, expected)
		}
	}
}

func TestInitialAttack_MatchesAttackAfterWarmup(t *testing.T) {
	testenv.SkipIfShort(t)
	for name, c := range map[string]struct{ metric, scenario string }{
		"eclipse":             {"values_success_ratio", "{duration: 20m, malice: {eclipse: {keys: 3}}, workload: {values: {count: 3, get_every: 2m}}}"},
		"eclipse under churn": {"values_success_ratio", "{duration: 20m, churn: {model: kad}, malice: {eclipse: {keys: 3}}, workload: {values: {count: 3, get_every: 2m}}}"},
		"hop under churn":     {sharesCaptured, "{duration: 6m, churn: {model: kad}, malice: {hop: {sybils: 4}}, workload: {vanish: {objects: 50, probe: census}}}"},
	} {
		initial, initialError := estimateMean(t, c.metric, 8, c.scenario, "network.nodes=200")
		warmed, warmedError := estimateMean(t, c.metric, 8, c.scenario, "network.nodes=200", "warmup=30m")
		t.Logf("%s: %s = %.3f ± %.3f, and %.3f ± %.3f after the warm-up", name, c.metric, initial, initialError, warmed, warmedError)
		if !(math.Abs(initial-warmed) <= 2.5*math.Hypot(initialError, warmedError)) {
			t.Errorf("%s: the means differ by more than 2.5 standard errors", name)
		}
	}
}

func TestEclipse_BringsEverySybilOnlineThatHasAnID(t *testing.T) {
	const scenario = `
duration: 1s
network: {nodes: 300}
dht: {profile: kademlia, k: 3, upkeep: false, ids_per_address: 65535}
workload: {values: {count: 10000}}
malice: {eclipse: {keys: 10000}}`
	for _, c := range []struct {
		sets       []string
		sybilCount float64
	}{
		{nil, 30_000},
		{[]string{"dht.ids_per_address=1", "malice.eclipse.keys=500", "workload.values.count=100"}, 1500},
		{[]string{"dht.ids_per_address=2", "malice.eclipse={keys: 500, addresses: 100}", "workload.values.count=500"}, 200},
	} {
		if count := scenariotest.Run(t, scenario, c.sets...).Column("nodes_online")[0] - 300; count != c.sybilCount {
			t.Errorf("%v: %g Sybils are online, expected %g", c.sets, count, c.sybilCount)
		}
	}
}

func TestIneffectiveAttack_IsRefused(t *testing.T) {
	for set, expected := range map[string]string{
		"malice={sniff: {share: 100%}}":            "malice.sniff.share makes all 400 hosts malicious",
		"malice={drop: {share: 99.9%, until: 1m}}": "malice.drop.share makes all 400 hosts malicious",
		"malice={drop: {from: 11m}}":               "from is 11m, which is after the run ends at 10m",
		"malice={hop: {from: 11m}}":                "from is 11m, which is after the run ends at 10m",
		"malice={eclipse: {from: 11m}}":            "from is 11m, which is after the run ends at 10m",
	} {
		if _, err := scenariotest.Load(staticScenario, set); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error = %v, expected %q", set, err, expected)
		}
	}
	if _, err := scenariotest.Load(staticScenario, "malice={sniff: {share: 100%, from: 1m}}"); err != nil {
		t.Errorf("an attack after the first store is refused: %v", err)
	}
}
