package plan

import (
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// A cutSampler samples cuts: sets of measures that intersect every attack path to some
// fact. With redundant paths no single measure of a cut improves the objective, so a
// search with single-measure moves does not find it.
type cutSampler struct {
	*search
	successors     [][]int
	measuresByNode [][]int // affordable measures with Factor < 1

	// State of the current cut:
	current      *candidate
	cut          []int
	cutCost      fixedCost
	addedInCut   []int  // by measure: the last cutNumber that contained it
	visitedInCut []int  // by node: the last cutNumber that visited it
	blocked      []bool // by node: the result of that visit
	cutNumber    int
}

// Parameters of the random choices in sampleCut.
const (
	singletonProbability = 0.2 // the cut is a single measure
	continueProbability  = 0.3 // the walk continues past a fact with several rules
	reuseProbability     = 0.9 // a measure of the current plan is reused
	upstreamProbability  = 0.2 // a precondition is blocked in place of the node
	maxWalkLength        = 32  // arcs
)

func newCutSampler(s *search) *cutSampler {
	nodes := len(s.Graph.Nodes)
	c := &cutSampler{search: s, successors: s.Graph.Successors(), measuresByNode: make([][]int, nodes), visitedInCut: make([]int, nodes), blocked: make([]bool, nodes),
		addedInCut: make([]int, len(s.Measures))}
	for m, measure := range s.Measures {
		for _, node := range measure.Nodes {
			if s.costs[m] <= s.maxCost && measure.Factor < 1 {
				c.measuresByNode[node] = append(c.measuresByNode[node], m)
			}
		}
	}
	return c
}

// sampleCut returns a cut that contains the measure first, and prefers measures of p.
// The cut is within the budget, and valid until the next call.
func (c *cutSampler) sampleCut(p *candidate, first int) []int {
	c.current = p
	c.cut = c.cut[:0]
	c.cutCost = 0
	c.cutNumber++
	if nodes := c.Measures[first].Nodes; c.addToCut(first) && len(nodes) > 0 && !c.sampleBernoulli(singletonProbability) {
		c.blockNode(c.walkToMergeNode(c.sampleElement(nodes)))
	}
	return c.cut
}

// computeCutCost returns the cost of measure m plus that of the measures of p in a
// sampled cut through m.
func (c *cutSampler) computeCutCost(p *candidate, m int) fixedCost {
	cost := c.costs[m]
	for _, member := range c.sampleCut(p, m) {
		if member != m && p.selected[member] {
			cost += c.costs[member]
		}
	}
	return cost
}

func (c *cutSampler) sampleBernoulli(probability float64) bool {
	return c.random.Float64() < probability
}
func (c *cutSampler) sampleElement(list []int) int { return list[c.random.IntN(len(list))] }

func (c *cutSampler) addToCut(m int) bool {
	if c.addedInCut[m] == c.cutNumber {
		return true
	} else if c.cutCost+c.costs[m] > c.maxCost {
		return false
	}
	c.cut = append(c.cut, m)
	c.cutCost += c.costs[m]
	c.addedInCut[m] = c.cutNumber
	return true
}

// walkToMergeNode follows random successors from node to a fact with several rules.
func (c *cutSampler) walkToMergeNode(node int) int {
	for range maxWalkLength {
		if len(c.successors[node]) == 0 {
			break
		}
		node = c.sampleElement(c.successors[node])
		if n := &c.Graph.Nodes[node]; n.Kind == graph.Or && len(n.Preconditions) > 1 && !c.sampleBernoulli(continueProbability) {
			break
		}
	}
	return node
}

// blockNode adds measures that intersect every path to node, and reports whether it
// succeeded. A path through a node on the recursion stack counts as blocked.
func (c *cutSampler) blockNode(node int) bool {
	if c.visitedInCut[node] != c.cutNumber {
		c.visitedInCut[node] = c.cutNumber
		c.blocked[node] = true
		c.blocked[node] = c.blockUnvisitedNode(node)
	}
	return c.blocked[node]
}

func (c *cutSampler) blockUnvisitedNode(node int) bool {
	n := &c.Graph.Nodes[node]
	adjacent, facts := c.listAdjacent(node)
	switch {
	case slices.ContainsFunc(adjacent, c.reuseMeasure):
		return true
	case n.Kind == graph.Or && (len(adjacent) == 0 || len(c.cut) == 1 || c.sampleBernoulli(upstreamProbability)):
		all := true
		for _, precondition := range n.Preconditions {
			all = c.blockNode(precondition) && all
		}
		return all
	case len(facts) > 0 && (len(adjacent) == 0 || c.sampleBernoulli(upstreamProbability)) && c.blockNode(c.sampleElement(facts)):
		return true
	}
	return len(adjacent) > 0 && c.addToCut(c.selectMoreEfficient(c.sampleElement(adjacent), c.sampleElement(adjacent)))
}

// reuseMeasure reports whether m is in the cut. If m is in the current plan, it first
// adds m with reuseProbability.
func (c *cutSampler) reuseMeasure(m int) bool {
	return c.addedInCut[m] == c.cutNumber || c.current.selected[m] && c.sampleBernoulli(reuseProbability) && c.addToCut(m)
}

// listAdjacent returns the measures that apply to node. For a rule it includes the
// measures on its leaves, and also returns its other preconditions.
func (c *cutSampler) listAdjacent(node int) (measures, facts []int) {
	measures = slices.Clip(c.measuresByNode[node])
	if n := &c.Graph.Nodes[node]; n.Kind == graph.And {
		for _, precondition := range n.Preconditions {
			if c.Graph.Nodes[precondition].Kind == graph.Leaf {
				measures = append(measures, c.measuresByNode[precondition]...)
			} else {
				facts = append(facts, precondition)
			}
		}
	}
	return measures, facts
}

// selectMoreEfficient returns the measure with the higher (1 − Factor) per cost.
func (c *cutSampler) selectMoreEfficient(a, b int) int {
	if c.divideByCost(1-c.Measures[b].Factor, b) > c.divideByCost(1-c.Measures[a].Factor, a) {
		return b
	}
	return a
}
