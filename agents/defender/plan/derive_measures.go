package plan

import (
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// DeriveMeasures returns measures for the leaves of g: patch a vulnerability on a host,
// cut the link between two hosts, and stop a service on a host. Factors are those of
// the paper's Table 8. Costs are too if assetValue is 0, and otherwise follow Eq. 8.
func DeriveMeasures(g *graph.Graph, assetValue float64) []Measure {
	attackerLocations := map[string]bool{}
	for _, n := range g.Nodes {
		if predicate, arguments := n.ParseFact(); predicate == "attackerLocated" && len(arguments) > 0 {
			attackerLocations[arguments[0]] = true
		}
	}
	var measures []Measure
	indexByID := map[string]int{}
	for node, n := range g.Nodes {
		m, action := deriveMeasure(n, attackerLocations)
		if action == "" {
			continue
		}
		if assetValue > 0 {
			m.Cost = computeActionCost(action, assetValue)
		}
		if _, found := indexByID[m.ID]; !found {
			indexByID[m.ID] = len(measures)
			measures = append(measures, m)
		}
		merged := &measures[indexByID[m.ID]]
		merged.Nodes = append(merged.Nodes, node)
	}
	return measures
}

// deriveMeasure returns the measure for n, without Nodes, and its key in actionWeights.
// action is "" if there is no such measure.
func deriveMeasure(n graph.Node, attackerLocations map[string]bool) (m Measure, action string) {
	_, arguments := n.ParseFact()
	if n.Kind != graph.Leaf || len(arguments) < 2 {
		return Measure{}, ""
	}
	host := arguments[0]
	object := arguments[1]
	switch n.Category() {
	case graph.Vulnerability:
		return Measure{ID: "patch:" + host + ":" + object, Name: "Patch " + object + " on " + host, Cost: 18, Factor: 0.45}, "patch"
	case graph.Service:
		return Measure{ID: "stop:" + host + ":" + object, Name: "Stop " + object + " on " + host, Cost: 18, Factor: 0.45}, "disable"
	case graph.Link:
		m = Measure{ID: "cut:" + host + ":" + object, Name: "Cut the link from " + host + " to " + object, Cost: 14, Factor: 0.25}
		if attackerLocations[host] {
			m.Cost = 15
			m.Factor = 0.3
		}
		return m, "disconnect"
	}
	return Measure{}, ""
}

// ListUncoveredPredicates returns the sorted predicates of the leaves for which
// [DeriveMeasures] has no measure, except attackerLocated.
func ListUncoveredPredicates(g *graph.Graph) (predicates []string) {
	for _, n := range g.Nodes {
		predicate, _ := n.ParseFact()
		if n.Kind == graph.Leaf && n.Category() == graph.Other && !slices.Contains([]string{"", "attackerLocated", "hacl"}, predicate) {
			predicates = append(predicates, predicate)
		}
	}
	slices.Sort(predicates)
	return slices.Compact(predicates)
}
