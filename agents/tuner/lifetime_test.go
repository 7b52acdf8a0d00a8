package tuner_test

import (
	_ "embed"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	//go:embed testdata/three-hours.yaml
	threeHoursScenario string
	//go:embed testdata/census-sniff-tuner.yaml
	sniffScenario string
)

// smallNetwork reduces the cost of threeHoursScenario under profiles that replicate.
var smallNetwork = []string{"network.nodes=40", "dht.k=6", "agents.tuner={batch: 5, batches: 1, referee_objects: 10}"}

func TestActor_ReportsLifetimeThatTheProfileEnforces(t *testing.T) {
	for _, c := range []struct {
		profile          string
		expectedDuration time.Duration
		expectedMedian   time.Duration
		expectedFeasible bool
	}{
		{"vuze-2009", 13*time.Hour + 30*time.Minute, 9 * time.Hour, false},
		{"mainline", 6*time.Hour + 30*time.Minute, 2 * time.Hour, false},
		{"vuze", 6*time.Hour + 30*time.Minute, 3*time.Hour + 42*time.Minute, true}, // the last probe before 3h45m
	} {
		r := scenariotest.Run(t, threeHoursScenario, append([]string{"dht.profile=" + c.profile}, smallNetwork...)...)
		if median := r.Value("tuner_lifetime_seconds_p50"); r.Reached != c.expectedDuration || median != c.expectedMedian.Seconds() {
			t.Errorf("%s: the run lasted %v and the median lifetime is %v s, expected %v and %v", c.profile, r.Reached, median, c.expectedDuration, c.expectedMedian)
		}
		warnings := strings.Join(r.Warnings, "\n")
		if (r.Value("tuner_feasible_choices") > 0) != c.expectedFeasible || strings.Contains(warnings, "No (N, T) with N from 7 to 13 gives a lifetime of 3h") == c.expectedFeasible {
			t.Errorf("%s: %v feasible choices, with the warnings %q", c.profile, r.Value("tuner_feasible_choices"), warnings)
		}
		if strings.Contains(warnings, "extended from 6h30m to 13h30m") != (c.profile == "vuze-2009") {
			t.Errorf("%s: the warnings are %q", c.profile, warnings)
		}
	}
}

// Before the TTL of 8 h, a share survives to hour t with probability 0.95 exp(-t/27.5).
// One run deviates from that by which nodes are malicious or leave, so the test averages.
func TestActor_MedianLifetimeMatchesClosedForm(t *testing.T) {
	testenv.SkipIfShort(t)
	const seedCount = 20
	meanAvailability := 0.0
	for seed := range seedCount {
		r := scenariotest.Run(t, threeHoursScenario, fmt.Sprint("seed=", seed), "network.nodes=1000", cheapRouting[0])
		params := getRecommendation(r)
		survival := 0.95 * math.Exp(-r.Value("tuner_lifetime_seconds_p50")/3600/27.5)
		meanAvailability += (1 - distuv.Binomial{N: float64(params.Shares), P: survival}.CDF(float64(params.Threshold-1))) / seedCount
	}
	if !(math.Abs(meanAvailability-0.5) <= 0.07) {
		t.Errorf("the mean availability at the reported median lifetime is %.2f, expected 0.5", meanAvailability)
	}
}

func TestActor_WarnsThatPaperProfileCannotGiveThreeHours(t *testing.T) {
	r := scenariotest.Run(t, threeHoursScenario, cheapRouting[0])
	if r.Reached != 12*time.Hour || r.Value("tuner_feasible_choices") != 0 || len(r.Warnings) != 2 {
		t.Errorf("the run lasted %v, with %v feasible choices and the warnings %q", r.Reached, r.Value("tuner_feasible_choices"), r.Warnings)
	}
}

func TestActor_CensusAndGetsSelectSameParamsUnderSniffing(t *testing.T) {
	census := scenariotest.Run(t, sniffScenario)
	gets := scenariotest.Run(t, sniffScenario, "workload.vanish.probe=get")
	if getRecommendation(census) != getRecommendation(gets) || math.Abs(census.Value("tuner_keys_captured_ratio")-gets.Value("tuner_keys_captured_ratio")) > 0.005 {
		t.Errorf("the census selects %v and exposes %v of the keys; gets select %v and expose %v",
			getRecommendation(census), census.Value("tuner_keys_captured_ratio"), getRecommendation(gets), gets.Value("tuner_keys_captured_ratio"))
	}
}

func TestActor_DoesNotLearnFromUnpublishedBatches(t *testing.T) {
	r := scenariotest.Run(t, smallScenario, "churn=null", "events=[{at: 1m, kill: 100%}]", "agents.tuner={batch: 5, batches: 2, batch_every: 1h}")
	if row := getBatchRows(r.Result)[1]; !reflect.DeepEqual(row[4:7], []string{"", "", ""}) {
		t.Errorf("the row of the unpublished batch is %q, expected no similarity, captured ratio or reward", row)
	}
	if slices.ContainsFunc(r.Metrics, func(s metric.Sample) bool { return s.Name == "tuner_regret" }) {
		t.Error("tuner_regret has a value, although no hold-out object was published in the last epoch")
	}
}

// No share is lost, and all expire together, so every candidate matches the ideal.
func TestActor_ScoresProbesBeforeReleaseAsIdeal(t *testing.T) {
	r := scenariotest.Run(t, smallScenario, "churn=null", "malice=null", "dht.purge_lag=0s", "agents.tuner={batch: 2, batches: 1, referee_objects: 2}",
		"workload.vanish={objects: 0, scheme: fullpp, release: 3h, probe_every: 1h, probe: census}")
	if similarity := getBatchRows(r.Result)[0][4]; similarity != "1" || r.Value("tuner_similarity") != 1 || r.Value("tuner_lifetime_seconds_p50") != 8*3600 {
		t.Errorf("the similarity is %s in training and %v on hold-out objects, and the median lifetime %v s; expected 1, 1 and 8 h",
			similarity, r.Value("tuner_similarity"), r.Value("tuner_lifetime_seconds_p50"))
	}
}
