package risk

import (
	"cmp"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim"
)

// A ChokePoint is a derived fact on which much of the goals' risk depends.
type ChokePoint struct {
	Node int
	// Reduction is the fraction of the goals' risk that blocking the node removes.
	Reduction float64
	// OnEveryPath is true if no goal is derivable without the node.
	OnEveryPath bool
}

const (
	// MinChokeReduction is the minimum Reduction of a choke point.
	MinChokeReduction = 0.1
	// Candidates are the first maxChokeCandidates derived facts on the chokePathCount
	// most probable paths.
	chokePathCount     = 20
	maxChokeCandidates = 100
	chokeSamples       = 16384
)

// FindChokePoints returns the choke points on the most probable paths to goals, by
// descending Reduction, which is sampled unless isExact. Goals are weighted by their
// values, or equally if one has none.
func FindChokePoints(g *graph.Graph, goals []int, seed uint64) (points []ChokePoint, isExact bool) {
	candidates := listChokeCandidates(g, goals)
	weighted := g.WithValue(0)
	useValues := !slices.ContainsFunc(goals, func(goal int) bool { return g.Nodes[goal].Value == 0 })
	for _, goal := range goals {
		weighted.Nodes[goal].Value = 1
		if useValues {
			weighted.Nodes[goal].Value = g.Nodes[goal].Value
		}
	}
	weighted = PruneIrrelevant(weighted)
	local := g.LocalProbabilities()
	uncertain := MarkUncertain(local)
	for _, node := range candidates {
		uncertain[node] = true
	}
	var model Model
	if diagram := CompileDiagram(weighted, uncertain, DefaultStepLimit); diagram != nil {
		model = diagram
		isExact = true
	} else {
		model = NewImportanceSample(weighted, uncertain, [][]float64{local}, chokeSamples, sim.NewStream(seed, "choke points", 0))
	}
	probabilities := make([]float64, len(local))
	model.ComputeProbabilities(local, probabilities)
	total := SumRisk(weighted, probabilities)
	for _, node := range candidates {
		blocked := slices.Clone(local)
		blocked[node] = 0
		model.ComputeProbabilities(blocked, probabilities)
		// With a total of 0 the reduction is NaN, and the comparison is false.
		if reduction := 1 - SumRisk(weighted, probabilities)/total; reduction >= MinChokeReduction {
			derivable := g.DeriveNodes(func(node int) bool { return blocked[node] > 0 })
			onEveryPath := !slices.ContainsFunc(derivable, func(node int) bool { return weighted.Nodes[node].Value > 0 })
			points = append(points, ChokePoint{node, reduction, onEveryPath})
		}
	}
	slices.SortStableFunc(points, func(a, b ChokePoint) int { return cmp.Compare(b.Reduction, a.Reduction) })
	return points, isExact
}

// listChokeCandidates returns the intermediate derived facts of the most probable paths.
func listChokeCandidates(g *graph.Graph, goals []int) (candidates []int) {
	paths, _ := FindLikeliestPaths(g, goals, chokePathCount)
	for _, path := range paths {
		for _, node := range path.Nodes[:len(path.Nodes)-1] {
			if g.Nodes[node].Kind == graph.Or && len(candidates) < maxChokeCandidates && !slices.Contains(candidates, node) {
				candidates = append(candidates, node)
			}
		}
	}
	return candidates
}
