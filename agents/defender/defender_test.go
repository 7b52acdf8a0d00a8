package defender_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// idleDHT reduces the built-in's DHT, for tests of the intruder and the planner alone.
var idleDHT = []string{"network.nodes=20", "workload=null", "churn=null", "dht.upkeep=false", "duration=24h", "agents.defender.evaluations=300", "allow_ineffective=true"}

type runResult struct {
	world.Result
	t *testing.T
}

// runBuiltin runs the built-in scenario name with overrides in the syntax of --set.
func runBuiltin(t *testing.T, name string, seed int, overrides ...string) runResult {
	t.Helper()
	return runObserved(t, nil, name, seed, overrides...)
}

// runObserved is runBuiltin with an observer of the world, which may be nil.
func runObserved(t *testing.T, observe func(*world.World) error, name string, seed int, overrides ...string) runResult {
	t.Helper()
	yaml, err := scenarios.ReadBuiltin(name)
	if err != nil {
		t.Fatal(err)
	}
	return runResult{scenariotest.RunWithObserver(t, observe, string(yaml), append(slices.Clip(overrides), fmt.Sprint("seed=", seed))...).Result, t}
}

// getMetric fails the test if the metric is missing or NaN.
func (r runResult) getMetric(name string) float64 {
	r.t.Helper()
	for _, sample := range r.Metrics {
		if sample.Name == name && !math.IsNaN(sample.Value) {
			return sample.Value
		}
	}
	r.t.Fatalf("the metric %s has no value", name)
	return 0
}

// getColumn returns the column name of an output table.
func (r runResult) getColumn(table, name string) (cells []string) {
	snapshot := r.Tables[slices.IndexFunc(r.Tables, func(s world.TableSnapshot) bool { return s.Name == table })]
	for _, row := range snapshot.Rows {
		cells = append(cells, row[slices.Index(snapshot.Columns, name)])
	}
	return cells
}

// assertCompromiseRates checks that the fraction of seeds in which each node ends
// compromised is within four standard errors of its probability under selected.
func assertCompromiseRates(t *testing.T, selected []int, overrides ...string) {
	const seeds = 400
	g, _ := graph.Load("water")
	file, _ := graph.ReadFile("water/measures.csv")
	measures, err := plan.ReadMeasures(g, file)
	if err != nil {
		t.Fatal(err)
	}
	compromisedCounts := make([]float64, len(g.Nodes))
	for seed := range seeds {
		result := runBuiltin(t, "defender", seed, slices.Concat(idleDHT, overrides)...)
		recoveryTimes := result.getColumn("intrusion", "lost_seconds")
		for node, compromiseTime := range result.getColumn("intrusion", "fell_seconds") {
			if compromiseTime != "" && recoveryTimes[node] == "" {
				compromisedCounts[node]++
			}
		}
	}
	for node, p := range risk.EstimateRisk(g, plan.Problem{Graph: g, Measures: measures}.ApplyPlan(selected), 0, 1).Probabilities {
		if rate := compromisedCounts[node] / seeds; !(math.Abs(rate-p) <= 4*math.Sqrt(p*(1-p)/seeds)) {
			t.Errorf("node %d was compromised in a fraction %.3f of the seeds, expected %.3f", node+1, rate, p)
		}
	}
}

func TestIntruder_CompromiseRateMatchesRiskEstimate(t *testing.T) {
	assertCompromiseRates(t, nil, "agents.defender.budget=0")
}

// M10 is the optimal plan for a budget of 13. It is deployed long after the intrusion.
func TestDelayedMeasure_CompromiseRateMatchesRiskEstimate(t *testing.T) {
	testenv.SkipIfShort(t)
	assertCompromiseRates(t, []int{9}, "agents.defender.budget=13", "agents.defender.reserve=0", "agents.defender.deploy_time=12h")
}

func TestPlanner_RespectsBudgetAndReplansOnlyAfterDetection(t *testing.T) {
	reserveUseCount := 0
	for seed := range 40 {
		overrides := slices.Concat(idleDHT, []string{"agents.defender.vulnerabilities=[]", "agents.defender.reserve=60%", "agents.defender.deploy_time=1h"})
		result := runBuiltin(t, "defender", seed, overrides...)
		withoutDetection := runBuiltin(t, "defender", seed, append(overrides, "agents.defender.detection=0")...)
		if withoutDetection.getMetric("defender_plans_total") != 1 || withoutDetection.getMetric("defender_cost") >= 40 || result.getMetric("defender_cost") >= 100 {
			t.Fatalf("seed %d: %v, and without detection %v", seed, result.Metrics, withoutDetection.Metrics)
		}
		if result.getMetric("defender_cost") > withoutDetection.getMetric("defender_cost") {
			reserveUseCount++
		}
		deploymentTimes := result.getColumn("measures", "in_force_seconds")
		for i, selected := range result.getColumn("measures", "chosen_seconds") {
			seconds, _ := strconv.Atoi(selected)
			if deploymentTimes[i] != strconv.Itoa(seconds+3600) || seconds > 0 && !slices.Contains(result.getColumn("intrusion", "detected_seconds"), selected) {
				t.Errorf("seed %d: a measure was selected at %s and deployed at %s", seed, selected, deploymentTimes[i])
			}
		}
	}
	// Within an hour the intruder reaches some PLC's network in 1 - (1 - 0.8 × 0.86)³ = 97% of runs.
	if reserveUseCount < 30 {
		t.Errorf("the defender spent its reserve in %d of 40 runs", reserveUseCount)
	}
}

func TestDisclosure_TurnsHostNodesIntoSniffers(t *testing.T) {
	result := runBuiltin(t, "defender", 1, append(slices.Clip(idleDHT), `agents.defender={budget: 0, step_time: 0s, hosts: [{host: 192.168.0.2, share: 40%}],
		vulnerabilities: [{at: 0s, nodes: "RULE *", probability: 1}, {at: 6h, nodes: CVE-1999-0517, probability: 1}]}`)...)
	// 40% of the nodes, for 18 hours of 24.
	if compromiseTime := result.getColumn("intrusion", "fell_seconds")[12]; compromiseTime != "21600" || result.getMetric("hostile_online_ratio") != 0.3 {
		t.Errorf("compromise time %q, malicious fraction %v; expected 21600 and 0.3", compromiseTime, result.getMetric("hostile_online_ratio"))
	}
}

func TestBudgetChange_TakesEffectInNextRound(t *testing.T) {
	result := runBuiltin(t, "defender", 1, append(slices.Clip(idleDHT), "agents.defender.budget=0", "events=[{at: 290m, set: {agents.defender.budget: 50}}]")...)
	if selected := result.getColumn("measures", "chosen_seconds"); len(selected) == 0 || selected[0] != "18000" {
		t.Errorf("measures were selected at %v, expected the round at 5h", selected)
	}
}

func TestCapturedKeys_DecreaseWithBudget(t *testing.T) {
	testenv.SkipIfShort(t)
	const seeds = 40
	var captured []float64
	for _, budget := range []string{"0", "25", "100"} {
		mean := 0.0
		for seed := range seeds {
			mean += runBuiltin(t, "defender", seed, "network.nodes=60", "workload.vanish.objects=3", "dht.upkeep=false", "churn=null", "duration=8h",
				"agents.defender.budget="+budget).getMetric("vanish_keys_captured_ratio") / seeds
		}
		captured = append(captured, mean)
	}
	if !(captured[0] > captured[1] && captured[1] > captured[2] && captured[2] < captured[0]/3) {
		t.Errorf("captured %v", captured)
	}
}
