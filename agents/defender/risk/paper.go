package risk

import (
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// computePaperProbabilities reproduces the paper's Table 6. It applies Eqs. 4 and 5,
// which assume independent preconditions, depth-first from the first node. It visits
// preconditions in reverse order, and uses probability 1 for a node on the stack.
func computePaperProbabilities(g *graph.Graph, local []float64) []float64 {
	probabilities := make([]float64, len(g.Nodes))
	seen := make([]bool, len(g.Nodes))
	var visitNode func(node int) float64
	visitNode = func(node int) float64 {
		if seen[node] {
			return probabilities[node]
		}
		seen[node] = true
		probabilities[node] = 1
		allTrue := local[node]
		noneTrue := 1.0
		for _, precondition := range slices.Backward(g.Nodes[node].Preconditions) {
			p := visitNode(precondition)
			allTrue *= p
			noneTrue *= 1 - float64(p*local[node])
		}
		probabilities[node] = allTrue
		if g.Nodes[node].Kind == graph.Or {
			probabilities[node] = 1 - noneTrue
		}
		return probabilities[node]
	}
	for node := range g.Nodes {
		visitNode(node)
	}
	return probabilities
}
