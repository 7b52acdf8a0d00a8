package reconfig_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// twoOfThree needs two of its three devices. The efficiency is 0.7 without c, 0.5
// without b and 0.4 without a.
const twoOfThree = `
weights: {cpu: 1}
limits: {time: 10, cpu: 10, memory: 10, energy: 10}
devices: [{id: a, slots: 1}, {id: b, slots: 1}, {id: c, slots: 1}]
steps: [{id: first, function: f}, {id: second, function: f}]
resources:
- {id: ra, function: f, device: a, security: 0, time: 1, cpu: 1, memory: 1, energy: 1}
- {id: rb, function: f, device: b, security: 0, time: 1, cpu: 2, memory: 1, energy: 1}
- {id: rc, function: f, device: c, security: 0, time: 1, cpu: 4, memory: 1, energy: 1}`

// buildScenario appends to scenario an actor with the problem twoOfThree and agentKeys.
func buildScenario(t *testing.T, scenario, agentKeys string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "problem.yaml")
	if err := os.WriteFile(path, []byte(twoOfThree), 0o666); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s\nversion: 1\nwarmup: 10m\ndht: {profile: kademlia, expiry: 30m}\nagents: {reconfig: {problem: %q, patience: 50, %s}}", scenario, path, agentKeys)
}

func runScenario(t *testing.T, scenario, agentKeys string) scenariotest.Result {
	t.Helper()
	return scenariotest.Run(t, buildScenario(t, scenario, agentKeys))
}

// assertMetric fails unless the metric reconfig_NAME has a value in [low, high].
func assertMetric(t *testing.T, result scenariotest.Result, name string, low, high float64) {
	t.Helper()
	if value := result.Value("reconfig_" + name); value < low || value > high {
		t.Errorf("%s is %v, expected %v to %v", name, value, low, high)
	}
}

// listSearches returns one column of the table searches.
func listSearches(result scenariotest.Result, column string) (cells []string) {
	table := result.Tables[0]
	for _, row := range table.Rows {
		cells = append(cells, row[slices.Index(table.Columns, column)])
	}
	return cells
}

const churnScenario = "network: {nodes: 30}\nchurn: {mean_session: 3h, mean_offline: 1h}\n"

func TestActor_RunsOptimalPlanWithoutChurn(t *testing.T) {
	for _, network := range []string{"network: {nodes: 30}", "network: {nodes: 2}", "network: {nodes: 30, unreachable: 50%}",
		"network: {nodes: 60}\nmalice: {forge: {share: 10%}}"} {
		result := runScenario(t, "duration: 2h\n"+network, "")
		assertMetric(t, result, "working_ratio", 1, 1)
		assertMetric(t, result, "efficiency_mean", 0.7, 0.7)
		assertMetric(t, result, "reconfigurations_total", 0, 0)
	}
}

// Each device is online with probability 3/4. A fixed plan needs two specific
// devices. Replanning needs any two of the three, minus the detection delay.
func TestWorkingRatio_MatchesBinomialDistribution(t *testing.T) {
	testenv.SkipIfShort(t)
	const specificTwo = 0.75 * 0.75
	const anyTwo = 0.75*0.75*0.75 + 3*0.75*0.75*0.25
	fixed := runScenario(t, churnScenario+"duration: 15d", "replan: never, ping_every: 1h, get_every: 1h, advertise_every: 25m")
	assertMetric(t, fixed, "working_ratio", specificTwo-0.08, specificTwo+0.08)
	assertMetric(t, fixed, "reconfigurations_total", 0, 0)
	replanned := runScenario(t, churnScenario+"duration: 15d", "advertise_every: 25m, get_every: 10m, ping_every: 1m")
	assertMetric(t, replanned, "working_ratio", anyTwo-0.07, anyTwo+0.05)
	// All three devices are online, or c, b or a is offline, in the ratio 3:1:1:1.
	const efficiency = (3*0.7 + 0.7 + 0.5 + 0.4) / 6
	assertMetric(t, replanned, "working_efficiency_mean", efficiency-0.03, efficiency+0.03)
}

// A departed node is replaced immediately, so an outage lasts only for the
// detection, the search and the switch.
func TestRecoveryTime_SumsDetectionSearchAndSwitch(t *testing.T) {
	testenv.SkipIfShort(t)
	const scenario = "duration: 4d\nnetwork: {nodes: 30}\nchurn: {mean_session: 4h}"
	const timeoutSeconds = 2 * 5
	const switchSeconds = 5
	assertMetric(t, runScenario(t, scenario, "evaluation_time: 0s"), "recovery_seconds_mean", 10+timeoutSeconds+switchSeconds, 30+timeoutSeconds+switchSeconds)
	assertMetric(t, runScenario(t, scenario, "evaluation_time: 0s, switch_time: 2m"), "recovery_seconds_mean", 10+timeoutSeconds+120, 50+timeoutSeconds+120)
	slow := runScenario(t, scenario, "evaluation_time: 2s")
	searchSeconds := 2 * slow.Value("reconfig_evaluations_mean")
	assertMetric(t, slow, "recovery_seconds_mean", searchSeconds, searchSeconds+80)
	// Without pings, the last advertisement expires after 15 to 25 minutes.
	assertMetric(t, runScenario(t, scenario, "ping_every: 5d"), "recovery_seconds_mean", 13*60, 27*60)
}

func TestSearchTable_AgreesWithCounters(t *testing.T) {
	result := runScenario(t, churnScenario+"duration: 1d", "")
	if repeated := runScenario(t, churnScenario+"duration: 1d", ""); repeated.Fingerprint != result.Fingerprint {
		t.Error("two runs of one scenario have different fingerprints")
	}
	chosen := listSearches(result, "chosen")
	searchCount := float64(len(chosen))
	assertMetric(t, result, "searches_total", searchCount-1, searchCount) // the first is in the warm-up
	// The first plan is not a reconfiguration.
	switchCount := float64(len(slices.DeleteFunc(chosen, func(cell string) bool { return cell != "true" })) - 1)
	assertMetric(t, result, "reconfigurations_total", max(0.8*switchCount, 1), switchCount)
}

func TestWorkingRatio_StopsGrowingAfterAllNodesAreKilled(t *testing.T) {
	result := runScenario(t, "duration: 4h\nnetwork: {nodes: 30}\nevents: [{at: 1h, kill: 1}]", "")
	assertMetric(t, result, "working_ratio", 0.25, 0.25)
	assertMetric(t, result, "outages_total", 1, 1)
}

func TestTotalLoss_StopsProtocolUntilItEnds(t *testing.T) {
	result := runScenario(t, "duration: 4h\nnetwork: {nodes: 30}\nevents: [{at: 1h, set: {network.loss: 100%}}, {at: 2h, set: {network.loss: 0}}]", "replan: never")
	assertMetric(t, result, "working_ratio", 0.75, 0.75)
	assertMetric(t, result, "recovery_seconds_mean", 3600, 3600)
}

// A partition into halves separates the two devices of a plan with probability 15/29.
func TestPartition_StopsPlansThatSpanIt(t *testing.T) {
	const seedCount = 40
	outageCount := 0.0
	for seed := range seedCount {
		result := runScenario(t, fmt.Sprintf("seed: %d\nduration: 20m\nnetwork: {nodes: 30}\nevents: [{at: 15m, partition: 50%%}]", seed), "replan: never")
		outages := result.Value("reconfig_outages_total")
		assertMetric(t, result, "working_ratio", 1-outages/4, 1-outages/4)
		outageCount += outages
	}
	if outageCount < 11 || outageCount > 30 { // the mean ± 3 standard deviations
		t.Errorf("%v of %d runs had an outage, expected about 21", outageCount, seedCount)
	}
}

func TestMeans_HaveNoValueIfProtocolNeverWorks(t *testing.T) {
	result := runScenario(t, "duration: 1h\nnetwork: {nodes: 30}\nevents: [{at: 0s, set: {network.loss: 100%}}]", "")
	assertMetric(t, result, "working_ratio", 0, 0)
	for _, sample := range result.Metrics {
		if sample.Name == "reconfig_working_efficiency_mean" || sample.Name == "reconfig_recovery_seconds_mean" {
			t.Errorf("%s is %v, expected no value", sample.Name, sample.Value)
		}
	}
}
