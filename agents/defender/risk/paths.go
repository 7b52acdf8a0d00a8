package risk

import (
	"cmp"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// An AttackPath is a minimal derivation of a goal: one rule for each derived fact, and
// all preconditions of each rule. It branches where a rule has several derived preconditions.
type AttackPath struct {
	Nodes       []int   // each after its preconditions; the last is the goal
	Probability float64 // the product of the local probabilities of Nodes
}

// SelectGoals returns the default goals of g: the non-leaf nodes whose value is above
// the minimum of the graph; or else g.Goals; or else the first node and the derived facts
// without successors, since MulVAL's output does not mark its goals.
func SelectGoals(g *graph.Graph) []int {
	minValue := slices.MinFunc(g.Nodes, func(a, b graph.Node) int { return cmp.Compare(a.Value, b.Value) }).Value
	var valuable, terminal []int
	for node, successors := range g.Successors() {
		n := &g.Nodes[node]
		if n.Kind != graph.Leaf && n.Value > minValue {
			valuable = append(valuable, node)
		}
		if n.Kind == graph.Or && (node == 0 || len(successors) == 0) {
			terminal = append(terminal, node)
		}
	}
	switch {
	case valuable != nil:
		return valuable
	case g.Goals != nil:
		return g.Goals
	}
	return terminal
}

// A pathCost is −log2 of a probability in fixed point, so that equal paths tie exactly.
type pathCost int64

const (
	pathCostScale          = 1 << 32
	infiniteCost  pathCost = 1 << 61
	// maxPathWork bounds the node visits of [FindLikeliestPaths], to a few seconds.
	maxPathWork = 300_000_000
)

// A partialPath is a goal with the rules chosen for its first derived facts, in
// depth-first order.
type partialPath struct {
	goal    int
	choices []int
	bound   pathCost // lower bound on the cost of every completion
}

// A pathFinder enumerates attack paths by best-first search.
type pathFinder struct {
	graph      *graph.Graph
	successors [][]int
	costs      []pathCost    // of each node's local probability
	frontier   []partialPath // the next to expand last
	work       int

	// The result of replayPath:
	nodes             []int // completed, in post-order
	included, onStack []bool
	cost              pathCost
}

// FindLikeliestPaths returns the count most probable attack paths to any of goals, by
// descending probability. If it reaches its work limit first, complete is false and
// the result is a prefix.
func FindLikeliestPaths(g *graph.Graph, goals []int, count int) (paths []AttackPath, complete bool) {
	f := &pathFinder{graph: g, successors: g.Successors(), included: make([]bool, len(g.Nodes)), onStack: make([]bool, len(g.Nodes))}
	for _, n := range g.Nodes {
		f.costs = append(f.costs, pathCost(min(math.Round(-math.Log2(n.LocalProbability)*pathCostScale), float64(infiniteCost))))
	}
	bounds := f.computeBounds()
	for _, goal := range slices.Backward(goals) {
		f.pushPath(partialPath{goal: goal, bound: bounds[goal]})
	}
	for len(paths) < count && len(f.frontier) > 0 {
		if f.work > maxPathWork {
			return paths, false
		}
		p := f.frontier[len(f.frontier)-1]
		f.frontier = f.frontier[:len(f.frontier)-1]
		switch openFact, acyclic := f.replayPath(p); {
		case !acyclic:
		case openFact >= 0:
			bounds := f.computeBounds()
			for _, rule := range slices.Backward(g.Nodes[openFact].Preconditions) {
				f.pushPath(partialPath{p.goal, append(slices.Clip(p.choices), rule), max(p.bound, f.cost+bounds[rule])})
			}
		case f.cost > p.bound:
			f.pushPath(partialPath{p.goal, p.choices, f.cost})
		default:
			paths = append(paths, f.newAttackPath())
		}
	}
	return paths, true
}

// pushPath inserts p before all paths with an equal bound, so that ties are depth-first.
func (f *pathFinder) pushPath(p partialPath) {
	if p.bound < infiniteCost {
		index, _ := slices.BinarySearchFunc(f.frontier, p.bound-1, func(other partialPath, bound pathCost) int { return cmp.Compare(bound, other.bound) })
		f.frontier = slices.Insert(f.frontier, index, p)
	}
}

func (f *pathFinder) newAttackPath() AttackPath {
	path := AttackPath{Nodes: slices.Clone(f.nodes), Probability: 1}
	for _, node := range f.nodes {
		path.Probability *= f.graph.Nodes[node].LocalProbability
	}
	return path
}

// replayPath follows the choices of p from its goal. It returns the first derived fact
// with several rules for which p has no choice, or −1 if p is complete.
func (f *pathFinder) replayPath(p partialPath) (openFact int, acyclic bool) {
	clear(f.included)
	clear(f.onStack)
	f.nodes = f.nodes[:0]
	f.cost = 0
	f.work += len(f.included) / 16
	openFact = -1
	var visitNode func(node int) bool
	visitNode = func(node int) bool {
		if f.included[node] {
			return !f.onStack[node]
		}
		f.included[node] = true
		f.onStack[node] = true
		f.cost = min(f.cost+f.costs[node], infiniteCost)
		preconditions := f.graph.Nodes[node].Preconditions
		if f.graph.Nodes[node].Kind == graph.Or && len(preconditions) > 1 {
			if len(p.choices) == 0 {
				openFact = node
				return false
			}
			preconditions = p.choices[:1]
			p.choices = p.choices[1:]
		}
		// Leaves come first, so that their cost is in the bound of a partial path.
		for _, leaves := range []bool{true, false} {
			for _, precondition := range preconditions {
				if (f.graph.Nodes[precondition].Kind == graph.Leaf) == leaves && !visitNode(precondition) {
					return false
				}
			}
		}
		f.onStack[node] = false
		f.nodes = append(f.nodes, node)
		return true
	}
	complete := visitNode(p.goal)
	return openFact, complete || openFact >= 0
}

// computeBounds returns a lower bound on the additional cost of deriving each node,
// given the result of replayPath: completed nodes are free, and those on the stack are
// unavailable. The bound is exact where no rule has several derived preconditions.
func (f *pathFinder) computeBounds() []pathCost {
	bounds := slices.Repeat([]pathCost{infiniteCost}, len(f.costs))
	var queue []int
	relax := func(node int, bound pathCost) {
		if bound < bounds[node] && !f.onStack[node] {
			bounds[node] = bound
			queue = append(queue, node)
		}
	}
	for node, n := range f.graph.Nodes {
		if f.included[node] {
			relax(node, 0)
		} else if n.Kind == graph.Leaf {
			relax(node, f.costs[node])
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, successor := range f.successors[queue[i]] {
			inputCost := bounds[queue[i]]
			if f.graph.Nodes[successor].Kind == graph.And {
				inputCost = f.boundPreconditions(successor, bounds)
			}
			relax(successor, inputCost+f.costs[successor])
		}
	}
	f.work += len(bounds) + 8*len(queue)
	return bounds
}

// boundPreconditions sums the bounds of the leaves that only rule uses. It adds the
// maximum of the other preconditions, because their derivations may share nodes.
func (f *pathFinder) boundPreconditions(rule int, bounds []pathCost) pathCost {
	var private, shared pathCost
	for _, precondition := range f.graph.Nodes[rule].Preconditions {
		if f.graph.Nodes[precondition].Kind == graph.Leaf && len(f.successors[precondition]) == 1 {
			private = min(private+bounds[precondition], infiniteCost)
		} else {
			shared = max(shared, bounds[precondition])
		}
	}
	return private + shared
}
