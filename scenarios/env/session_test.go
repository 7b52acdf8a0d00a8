package env_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/env"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/setting"
)

const lookupScenario = `
duration: 55m
network: {nodes: 40}
dht: {k: 4}
churn: {mean_session: 1h}
workload: {lookups: {count: 110}}
agents:
  external:
    step: 10m
    actions: {dht.alpha: [1, 3, 8], network.loss: [0, 10%]}
    observe: [lookup_seconds_p50, messages_total, lookups_total]
    reward: {lookup_seconds_p50: -1, lookups_total: 0.5}
`

func loadScenario(text string, assignments ...string) (*scenarios.Scenario, error) {
	var overrides []setting.Override
	for _, assignment := range assignments {
		overrides = append(overrides, must(setting.ParseOverride("--set", assignment)))
	}
	return must(scenarios.Parse("s.yaml", []byte(text))).Scenario(overrides...)
}

// runRandomEpisode returns the transition of each step. It retries an invalid action.
func runRandomEpisode(t *testing.T, session *env.Session, scenario *scenarios.Scenario, seed uint64) []env.Transition {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	must(session.Reset(t.Context(), seed))
	var transitions []env.Transition
	for errorCount := 0; len(transitions) == 0 || !transitions[len(transitions)-1].Terminated; {
		action := map[string]string{}
		for _, list := range scenario.External.Actions {
			if random.IntN(4) > 0 {
				action[list.Key] = list.Values[random.IntN(len(list.Values))].Value()
			}
		}
		transition, err := session.Step(t.Context(), action)
		if err == nil {
			transitions = append(transitions, transition)
		} else if errorCount++; errorCount > 100 {
			t.Fatal(err)
		}
	}
	return transitions
}

func TestSavedEpisode_ReplaysWithoutAgent(t *testing.T) {
	const vanish = "workload.vanish={objects: 3, timeout: 4m, probe_every: 2m, seal_every: 5m, probe: census}"
	const vanishActions = "agents.external.actions={workload.vanish.shares: [3, 10], workload.vanish.threshold: [2, 7, 50%]}"
	for name, assignments := range map[string][]string{
		"lookups": nil,
		"warm-up": {"warmup=7m"},
		"own events": {"events=[{at: 0s, set: {dht.alpha: 8}}, {at: 10m, set: {dht.alpha: 1}}, {at: 15m, set: {dht.request_timeout: 2s}}," +
			" {at: 20m, kill: 10%}, {at: 30m, set: {network.loss: 10%}}, {at: 55m, set: {dht.alpha: 2}}]"},
		"churn and attack": {"malice.drop.share=0", "agents.external.actions={malice.drop.share: [0, 0.3], churn.mean_session: [10m, 1h]}"},
		"blocks":           {"agents.external.actions={churn: [{mean_session: 5m}, {model: weibull, mean_session: 1h}], churn.mean_session: [20m, 1h]}"},
		"dependent keys":   {"workload.values.count=5", "dht.push_on_join=false", "agents.external.actions={dht.min_age: [1m, 5m], dht.push_on_join: [true, false]}"},
		"vanish":           {"warmup=1m", vanish, vanishActions},
		"tuner":            {vanish, "dht.expiry=4m", "dht.profile=paper", "agents.tuner={batch: 2, batch_every: 5m, referee_objects: 4}"},
		"defender":         {"agents.defender={plan_every: 10m, evaluations: 20}", "agents.external.actions={agents.defender.budget: [0, 50]}"},
		"many events":      {"agents.external.step=1s", "workload.lookups.count=20"},
	} {
		t.Run(name, func(t *testing.T) {
			scenario, err := loadScenario(lookupScenario, assignments...)
			if err != nil {
				t.Fatal(err)
			}
			outputDirectory := t.TempDir()
			session := must(env.NewSession(scenario, outputDirectory))
			must(session.Reset(t.Context(), 9)) // an unfinished episode is not saved
			for seed := range uint64(2) {
				transitions := runRandomEpisode(t, session, scenario, seed)
				path := transitions[len(transitions)-1].RunDirectory
				if expected := filepath.Join(outputDirectory, fmt.Sprint("episode-", seed+1)); path != expected {
					t.Fatalf("saved in %q, expected %q", path, expected)
				}
				replay, err := must(rundir.Open(path)).LoadReplay()
				if err != nil {
					t.Fatal(err)
				}
				if difference := must(replay.Run(t.Context())); difference != nil || replay.Result.Partial || replay.Result.Seed != seed {
					t.Errorf("seed %d: the replay %v; result %+v", seed, difference, replay.Result)
				}
				messageCount := 0.0
				for _, transition := range transitions {
					messageCount += transition.Observation[1]
				}
				if expected := replay.Result.Metrics["messages_total"]; messageCount != expected || expected == 0 {
					t.Errorf("seed %d: the steps have %v messages, expected the run's %v", seed, messageCount, expected)
				}
			}
		})
	}
}

// The reference is a plain run with handwritten events, and without agents.external.
func TestEpisode_EqualsRunWithSetEvents(t *testing.T) {
	session := must(env.NewSession(must(loadScenario(lookupScenario)), t.TempDir()))
	must(session.Reset(t.Context(), 5))
	var last env.Transition
	for _, alpha := range []string{"1", "1", "8", "3", "3", "1"} {
		last = must(session.Step(t.Context(), map[string]string{"dht.alpha": alpha}))
	}
	events := "events=[{at: 0s, set: {dht.alpha: 1}}, {at: 20m, set: {dht.alpha: 8}}, {at: 30m, set: {dht.alpha: 3}}, {at: 50m, set: {dht.alpha: 1}}]"
	expected := must(must(loadScenario(lookupScenario, "agents=null", "seed=5", events)).Run(t.Context(), nil)).Fingerprint.String()
	if actual := must(rundir.Open(last.RunDirectory)).Result.Fingerprint; actual != expected || last.Time.Minutes() != 55 {
		t.Errorf("fingerprint %s at %v, expected %s at 55m", actual, last.Time, expected)
	}
}

// With one other node and a constant round trip, a lookup takes 200 ms if it is answered
// and otherwise request_timeout. The quantiles of the entire run would lag behind.
func TestObservation_QuantilesCoverLastStep(t *testing.T) {
	session := must(env.NewSession(must(loadScenario(`
duration: 30m
network: {nodes: 2, latency: {model: constant, rtt: 200ms}}
dht: {request_timeout: 2s, evict_after: 7, upkeep: false}
workload: {lookups: {count: 9}}
agents:
  external:
    actions: {network.loss: [0, 1]}
    observe: [lookup_seconds_p50, lookup_seconds_p99, lookup_timeouts_mean, lookups_total]
    reward: {lookup_seconds_p50: -2, lookups_total: 1}`)), ""))
	if first := must(session.Reset(t.Context(), 1)); !math.IsNaN(first.Observation[0]) || first.Observation[3] != 0 || first.Reward != 0 {
		t.Errorf("reset: %+v, expected no median and no lookups", first)
	}
	for _, step := range []struct {
		loss     string
		expected []float64
	}{{"0", []float64{0.2, 0.2, 0, 3}}, {"1", []float64{2, 2, 1, 3}}, {"0", []float64{0.2, 0.2, 0, 3}}} {
		actual := must(session.Step(t.Context(), map[string]string{"network.loss": step.loss}))
		if !slices.Equal(actual.Observation, step.expected) || actual.Reward != 3-2*step.expected[0] {
			t.Errorf("loss %s: %+v, expected the observation %v", step.loss, actual, step.expected)
		}
	}
}

// A quantile that is registered with Watch instead of WatchQuantile would keep its value.
func TestObservation_EveryWorkloadQuantileIsEmptyWithoutOperations(t *testing.T) {
	assignments := []string{"workload.values={count: 5, get_every: 2m, reput_every: 3m}", "events=[{at: 15m, kill: 100%}]"}
	var names []string
	for _, m := range must(loadScenario(lookupScenario, assignments...)).Metrics {
		if regexp.MustCompile(`_p\d+$`).MatchString(m.Name) {
			names = append(names, m.Name)
		}
	}
	session := must(env.NewSession(must(loadScenario(lookupScenario, append(assignments, "agents.external.observe=["+strings.Join(names, ",")+"]")...)), ""))
	must(session.Reset(t.Context(), 1))
	first := must(session.Step(t.Context(), nil))
	must(session.Step(t.Context(), nil))
	third := must(session.Step(t.Context(), nil))
	for i, name := range names {
		if math.IsNaN(first.Observation[i]) || !math.IsNaN(third.Observation[i]) {
			t.Errorf("%s is %v with operations and %v without, expected a value and NaN", name, first.Observation[i], third.Observation[i])
		}
	}
}

func TestStep_RefusesActionThatInvalidatesLaterEvent(t *testing.T) {
	session := must(env.NewSession(must(loadScenario(lookupScenario,
		"workload.vanish={objects: 1, threshold: 2, timeout: 4m, seal_every: 5m}",
		"agents.external.actions={workload.vanish.shares: [3, 10]}",
		"events=[{at: 10m, set: {workload.vanish.threshold: 9}}]")), ""))
	must(session.Reset(t.Context(), 1))
	if _, err := session.Step(t.Context(), map[string]string{"workload.vanish.shares": "3"}); err == nil || !strings.Contains(err.Error(), "set event at 10m would be invalid") {
		t.Errorf("error %v, expected a conflict with the event at 10m", err)
	}
	if transition := must(session.Step(t.Context(), nil)); transition.Time.Minutes() != 10 {
		t.Errorf("the next step ends at %v, expected 10m", transition.Time)
	}
}

func TestExternalBlock_InvalidValueIsRefused(t *testing.T) {
	for assignment, expected := range map[string]string{
		"actions={dht.k: [2, 3]}":                "agents.external.actions: dht.k cannot change during a run",
		"actions={dht.alpa: [2, 3]}":             "did you mean alpha?",
		"actions={dht.alpha: [1, 0]}":            `dht.alpha: found "0", expected an integer from 1`,
		"actions={dht.alpha: []}":                "found no values",
		"actions={dht.replicas: [1, 2]}":         "dht.replicas: has no effect",
		"actions={malice.drop.share: [0.1]}":     "cannot add or remove an actor",
		"actions={agents.external.step: [1m]}":   "agents.external.step cannot change",
		"actions={network.loss: '0:1:0.0001'}":   "found 10001 values; at most 1000",
		"observe=[lookup_second_p50]":            "did you mean lookup_seconds_p50?",
		"observe=[lookups_total, lookups_total]": "given twice",
		"observe=[vanish_similarity]":            "only a scenario with workload.vanish",
		"observe={lookups_total: 1}":             "expected a list of names",
		"reward={lookup_seconds: 1}":             "is a histogram",
		"reward={lookups_total: high}":           "expected a number",
		"step=10ms":                              "this makes 330000 steps",
	} {
		if _, err := loadScenario(lookupScenario, "agents.external."+assignment); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: error %v, expected %q", assignment, err, expected)
		}
	}
}
