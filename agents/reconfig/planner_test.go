package reconfig_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// runIntrusion runs three devices on three hosts for 4 h. The intruder holds host from
// 1 h to 3 h, and is detected there from 2 h.
func runIntrusion(t *testing.T, host int, agentKeys string) scenariotest.Result {
	hooks := new(dht.Hooks)
	scheduleIntrusion := func(w *world.World) error {
		w.NewTimer(func() { w.Corrupt(host, hooks) }).Set(time.Hour)
		w.NewTimer(func() { w.SetIntrusionDetected(host, true) }).Set(2 * time.Hour)
		w.NewTimer(func() {
			w.Cleanse(host, hooks)
			w.SetIntrusionDetected(host, false)
		}).Set(3 * time.Hour)
		return nil
	}
	return scenariotest.RunWithObserver(t, scheduleIntrusion, buildScenario(t, "duration: 4h\nnetwork: {nodes: 3}", "evaluation_time: 0s, switch_time: 0s, "+agentKeys))
}

func TestPlanner_AvoidsDevicesWhileIntrusionIsDetected(t *testing.T) {
	var outcomes []string
	for host := range 3 {
		for _, agentKeys := range []string{"avoid_detected: true", "avoid_detected: false"} {
			result := runIntrusion(t, host, agentKeys)
			assertMetric(t, result, "working_ratio", 1, 1)
			outcomes = append(outcomes, fmt.Sprintf("%s, compromised %v, efficiency %v, %v", agentKeys,
				result.Value("reconfig_compromised_ratio"), result.Value("reconfig_efficiency_mean"), listSearches(result, "cause")))
		}
	}
	slices.Sort(outcomes)
	expected := []string{
		"avoid_detected: false, compromised 0, efficiency 0.7, [start]", // the unused device c
		"avoid_detected: false, compromised 0.5, efficiency 0.7, [start]",
		"avoid_detected: false, compromised 0.5, efficiency 0.7, [start]",
		"avoid_detected: true, compromised 0, efficiency 0.7, [start gain]",
		"avoid_detected: true, compromised 0.25, efficiency 0.625, [start intrusion gain]", // 0.4 for one hour
		"avoid_detected: true, compromised 0.25, efficiency 0.65, [start intrusion gain]",  // 0.5 for one hour
	}
	if !slices.Equal(outcomes, expected) {
		t.Errorf("got %q, expected %q", outcomes, expected)
	}
}

const matchingScenario = `{duration: 30m, warmup: 20m, network: {nodes: 100}, agents: {reconfig: {problem: solve/testdata/match-1.json}}}`

func TestPlanner_SolvesSingleSlotMatching(t *testing.T) {
	for seed := range 5 {
		assertMetric(t, scenariotest.Run(t, matchingScenario, fmt.Sprint("seed=", seed+1)), "working_ratio", 1, 1)
	}
}

func TestPlanner_RetriesInconclusiveSearchWithLargerBudget(t *testing.T) {
	result := scenariotest.Run(t, matchingScenario, "agents.reconfig.problem=solve/testdata/ring40-1.json", "agents.reconfig.evaluations=500")
	assertMetric(t, result, "working_ratio", 1, 1)
	causes := listSearches(result, "cause")
	evaluations := listSearches(result, "evaluations")
	if !slices.Equal(causes, []string{"start", "retry", "retry"}) || !slices.Equal(evaluations[:2], []string{"500", "2000"}) {
		t.Errorf("got the causes %v and the evaluations %v, expected two retries at 2000 and 8000", causes, evaluations)
	}
}

func TestPlanner_DoesNotRetryAfterProofOfInfeasibility(t *testing.T) {
	result := scenariotest.Run(t, buildScenario(t, "duration: 4h\nnetwork: {nodes: 3}\nevents: [{at: 1h, kill: 67%}]", ""))
	if causes := listSearches(result, "cause"); !slices.Contains(causes, "loss") || slices.Contains(causes, "retry") {
		t.Errorf("got the causes %v, expected a loss and no retry", causes)
	}
}

// With 30 s per evaluation, a search on too few devices would take several minutes.
func TestPlanner_CancelsSearchWithoutPlanWhenDeviceBecomesAvailable(t *testing.T) {
	setDetected := func(w *world.World, at time.Duration, detected bool) {
		w.NewTimer(func() {
			w.SetIntrusionDetected(0, detected)
			w.SetIntrusionDetected(1, detected)
		}).Set(at)
	}
	scheduleDetections := func(w *world.World) error {
		setDetected(w, time.Hour, true)
		setDetected(w, time.Hour+time.Minute, false)
		return nil
	}
	result := scenariotest.RunWithObserver(t, scheduleDetections, buildScenario(t, "duration: 2h\nnetwork: {nodes: 3}", "evaluation_time: 30s"))
	times := listSearches(result, "time_seconds")
	if len(times) != 3 || times[2] != "3660" || listSearches(result, "evaluations")[1] != "2" {
		t.Errorf("got the searches %v, expected the second to end after 2 evaluations at 3660 s", result.Tables[0].Rows)
	}
}
