package invariants

import "fmt"

func (g *generator) drawAgents(hasTuner bool) string {
	entries := []string{"reader: {}"}
	if hasTuner {
		entries = append(entries, "tuner: "+g.drawTuner())
	}
	if g.IntN(4) == 0 {
		entries = append(entries, "defender: "+g.drawDefender())
	}
	if g.IntN(4) == 0 {
		entries = append(entries, "reconfig: "+g.drawReconfig())
	}
	return formatMapping(entries...)
}

func (g *generator) drawTuner() string {
	b := &g.budgets
	b.MaxBatches = 1 + g.IntN(6)
	b.MinShares = 1 + g.IntN(3)
	b.MaxShares = b.MinShares + g.IntN(3)
	return formatMapping("method: "+g.pickOne("estimate", "estimate, half_life: 1s", "sarsa", "q-learning, gamma: 0.9", "regression"),
		fmt.Sprintf("batches: %d, shares: {min: %d, max: %d}", b.MaxBatches, b.MinShares, b.MaxShares),
		"batch: "+g.pickOne("1", "2"), "batch_every: "+g.pickOne("1s", "1m", "5m"), "referee_objects: "+g.pickOne("0", "1", "3"),
		g.drawOptionalKey("exposure_weight", "1", "1000"))
}

// drawDefender draws budgets in the range of the costs of the water plant's measures.
func (g *generator) drawDefender() string {
	b := &g.budgets
	b.CostLimits = []CostLimit{{0, float64(g.IntN(80))}}
	if g.IntN(2) == 0 {
		change := CostLimit{g.drawTime(), float64(g.IntN(80))}
		b.CostLimits = append(b.CostLimits, change)
		g.agentEvents = append(g.agentEvents, fmt.Sprintf("{at: %v, set: {agents.defender.budget: %g}}", change.From, change.Amount))
	}
	return formatMapping(fmt.Sprint("budget: ", b.CostLimits[0].Amount), "method: "+g.pickOne("hybrid", "qlpso", "pso", "greedy"),
		"evaluations: "+g.pickOne("1", "30"), "plan_every: "+g.pickOne("2m", "10m"), "step_time: "+g.pickOne("0s", "30s", "5m"),
		"share: "+g.drawFraction(), g.drawOptionalKey("deploy_time", "0s", "1m"), g.drawOptionalKey("reserve", "0", "1"), g.drawOptionalKey("delta", "0", "1"),
		g.drawOptionalKey("detection", "0", "1"), g.drawOptionalKey("vulnerabilities", `[{at: 1m, nodes: "vulExists(*)"}]`, "[{at: 0s, nodes: 1, probability: 0}]"))
}

// smallProblem is searched much faster than the built-in one.
const smallProblem = "problem: testdata/problem.yaml"

func (g *generator) drawReconfig() string {
	g.budgets.MaxEvaluations = 1 + g.IntN(40)
	return formatMapping(fmt.Sprint("evaluations: ", g.budgets.MaxEvaluations), g.pickOne("", smallProblem, smallProblem, smallProblem),
		"solver: {method: "+g.pickOne("priced", "hicoacr", "aco", "aco, explorers: 0, workers: 1", "hicoacr, explorers: 1, workers: 0", "cuckoo", "q-learning")+"}",
		g.drawOptionalKey("replan", "cold", "never"), g.drawOptionalKey("patience", "1"), g.drawOptionalKey("evaluation_time", "0s", "5s"), g.drawOptionalKey("switch_time", "0s", "2m"),
		g.drawOptionalKey("advertise_every", "2m"), g.drawOptionalKey("advertisement_life", "1s", "3m"), g.drawOptionalKey("missed_pings", "1", "3"), "ping_every: 1m")
}
