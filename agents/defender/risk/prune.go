package risk

import "github.com/dhtsim/dhtsim/agents/defender/graph"

// MarkRelevant marks the nodes on which the risk depends: those with a positive
// value, and their ancestors.
func MarkRelevant(g *graph.Graph) []bool {
	var valued []int
	for node, n := range g.Nodes {
		if n.Value > 0 {
			valued = append(valued, node)
		}
	}
	return g.MarkAncestors(valued)
}

// PruneIrrelevant returns a graph with the same risk and node indexes as g, in which
// each node outside [MarkRelevant] is an isolated leaf, and so costs no inference. If
// that changes no node, it returns g itself.
func PruneIrrelevant(g *graph.Graph) *graph.Graph {
	relevant := MarkRelevant(g)
	changed := false
	pruned := g.MapNodes(func(node int, n *graph.Node) {
		if !relevant[node] && n.Kind != graph.Leaf {
			n.Kind = graph.Leaf
			n.Preconditions = nil
			changed = true
		}
	})
	if !changed {
		return g
	}
	return pruned
}
