package risk

import (
	"slices"

	gonumgraph "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// findComponents returns the strongly connected components of the reachable nodes
// in topological order. Each is sorted breadth-first from the leaves, so that the
// first pass of a fixed-point iteration does most of the work.
func findComponents(g *graph.Graph) (components [][]int) {
	view := dependencyView{graph: g, reachable: g.ReachableNodes(), ranks: slices.Repeat([]int{-1}, len(g.Nodes))}
	for rank, node := range view.reachable {
		view.ranks[node] = rank
	}
	for _, members := range topo.TarjanSCC(view) {
		component := make([]int, len(members))
		for i, member := range members {
			component[i] = int(member.ID())
		}
		slices.SortFunc(component, func(a, b int) int { return view.ranks[a] - view.ranks[b] })
		components = append(components, component)
	}
	return components
}

// A dependencyView has an edge from each reachable node to its reachable
// preconditions. It implements only the methods that [topo.TarjanSCC] calls. Unlike
// gonum's map-based graphs, it iterates in a deterministic order.
type dependencyView struct {
	gonumgraph.Directed
	graph     *graph.Graph
	reachable []int
	ranks     []int // index in reachable, or -1
}

func (v dependencyView) Nodes() gonumgraph.Nodes {
	nodes := slices.Clone(v.reachable)
	slices.Reverse(nodes)
	return v.newIterator(nodes)
}

func (v dependencyView) From(id int64) gonumgraph.Nodes {
	return v.newIterator(v.graph.Nodes[id].Preconditions)
}

func (v dependencyView) newIterator(indexes []int) gonumgraph.Nodes {
	nodes := make([]gonumgraph.Node, 0, len(indexes))
	for _, index := range indexes {
		if v.ranks[index] >= 0 {
			nodes = append(nodes, simple.Node(index))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}
