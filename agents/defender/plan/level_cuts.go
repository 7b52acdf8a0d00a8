package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// A scoredPlan is a feasible plan with its objective.
type scoredPlan struct {
	*candidate
	objective float64
}

// searchLevelCuts returns one plan per level of the graph: all measures at that distance
// from the attacker, pruned to the budget and extended greedily. Where breaches are rare,
// the risk is nearly a product over the levels, so each level is a separate local optimum.
func (s *search) searchLevelCuts() (plans []scoredPlan) {
	h := hybrid{newLocalSearch(s)}
	for _, measures := range h.groupMeasuresByLevel() {
		p := s.newCandidate()
		h.addMeasures(p, measures)
		h.pruneToBudget(p, nil)
		h.invalidateEstimates()
		h.addGreedily(p)
		if objective := s.evaluateCandidate(p); s.isFeasible(p) && !math.IsInf(objective, 1) {
			plans = append(plans, scoredPlan{p, objective})
		}
	}
	return plans
}

// groupMeasuresByLevel groups the affordable measures by the breadth-first depth of the
// nodes that they block, the smallest groups first.
func (h hybrid) groupMeasuresByLevel() [][]int {
	depths := slices.Repeat([]int{-1}, len(h.Graph.Nodes))
	var levels [][]int
	grouped := make([]bool, len(h.costs))
	successors := h.cutSampler.successors
	for _, node := range h.Graph.ReachableNodes() {
		depth := max(depths[node], 0)
		for _, successor := range successors[node] {
			// A rule follows its last precondition, and a derived fact its first.
			if depths[successor] < 0 || h.Graph.Nodes[successor].Kind == graph.And {
				depths[successor] = depth + 1
			}
		}
		if depth == len(levels) {
			levels = append(levels, nil)
		}
		adjacent, _ := h.cutSampler.listAdjacent(node)
		for _, m := range adjacent {
			if depth > 0 && !grouped[m] {
				grouped[m] = true
				levels[depth] = append(levels[depth], m)
			}
		}
	}
	levels = slices.DeleteFunc(levels, func(measures []int) bool { return len(measures) == 0 })
	slices.SortStableFunc(levels, func(a, b []int) int { return cmp.Compare(len(a), len(b)) })
	return levels
}
