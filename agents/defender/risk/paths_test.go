package risk

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/internal/tiers"
)

// enumeratePathProbabilities tries every assignment of one precondition to each OR node,
// and returns the positive probabilities of the distinct acyclic derivations of goal.
func enumeratePathProbabilities(g *graph.Graph, goal int) (probabilities []float64) {
	restricted := g.MapNodes(func(int, *graph.Node) {})
	seen := map[string]bool{}
	var assignFrom func(node int)
	assignFrom = func(node int) {
		if node < len(g.Nodes) {
			if g.Nodes[node].Kind != graph.Or {
				assignFrom(node + 1)
				return
			}
			for _, precondition := range g.Nodes[node].Preconditions {
				restricted.Nodes[node].Preconditions = []int{precondition}
				assignFrom(node + 1)
			}
			return
		}
		probability := 1.0
		key := ""
		for node, isAncestor := range restricted.MarkAncestors([]int{goal}) {
			if isAncestor {
				probability *= g.Nodes[node].LocalProbability
				key += fmt.Sprint(node, restricted.Nodes[node].Preconditions)
			}
		}
		if probability > 0 && !seen[key] && slices.Contains(restricted.ReachableNodes(), goal) {
			seen[key] = true
			probabilities = append(probabilities, probability)
		}
	}
	assignFrom(0)
	slices.Sort(probabilities)
	slices.Reverse(probabilities)
	return probabilities
}

func TestFindLikeliestPaths_MatchesEnumeration(t *testing.T) {
	pathCount := 0
	for seed := range uint64(600) {
		g := generateGraph(seed)
		paths, complete := FindLikeliestPaths(g, []int{0}, 1000)
		var probabilities []float64
		for _, path := range paths {
			probabilities = append(probabilities, path.Probability)
			if !complete || !slices.Contains(g.DeriveNodes(func(node int) bool { return slices.Contains(path.Nodes, node) }), 0) {
				t.Fatalf("seed %d: the nodes %v do not derive the goal; complete is %v", seed, path.Nodes, complete)
			}
		}
		assertNear(t, probabilities, enumeratePathProbabilities(g, 0), 1e-9)
		pathCount += len(paths)
	}
	if pathCount < 200 {
		t.Errorf("compared %d paths, expected at least 200", pathCount)
	}
}

func TestFindLikeliestPaths_HandlesExponentiallyManyTies(t *testing.T) {
	n := tiers.Generate(15, 6, 0.1, 0.1, 1, 1)
	paths, complete := FindLikeliestPaths(n.Graph, SelectGoals(n.Graph), 10)
	if !complete || len(paths) != 10 {
		t.Fatalf("got %d paths, complete %v; expected 10", len(paths), complete)
	}
	assertRelativeError(t, "probability", paths[9].Probability, math.Pow(0.8*0.8*0.1, 15), 1e-9)
}

func TestFindChokePoints_MatchesExactReductions(t *testing.T) {
	for _, width := range []int{1, 2, 8} {
		n := tiers.Generate(4, width, 0.02, 0.15, 1e8, 1)
		points, isExact := FindChokePoints(n.Graph, SelectGoals(n.Graph), 1)
		local := n.Graph.LocalProbabilities()
		comparedCount := 0
		for _, point := range points {
			if i := slices.Index(slices.Concat(n.Hosts...), point.Node); i >= 0 {
				blocked := slices.Clone(local)
				blocked[slices.Concat(n.Vulnerabilities...)[i]] = 0
				expected := 1 - n.ComputeRisk(blocked)/n.ComputeRisk(local)
				if !(math.Abs(point.Reduction-expected) < 0.03) || point.OnEveryPath != (width == 1) {
					t.Errorf("width %d: got %+v, expected the reduction %.3f", width, point, expected)
				}
				comparedCount++
			}
		}
		if comparedCount < 3 || isExact != (width < 8) {
			t.Errorf("width %d: compared %d hosts, isExact is %v", width, comparedCount, isExact)
		}
	}
}
