package risk

import (
	"math"
	"math/bits"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// A circuit is a graph reduced for inference. It omits unreachable nodes and most
// leaves: a leaf with probability 1 has no effect, and the variable of a leaf that only
// one rule uses is merged into the variable of that rule.
type circuit struct {
	gates         []gate
	componentEnds []int    // end index in gates of each strongly connected component, in topological order
	leaves        []int    // node indexes
	dirty         []uint64 // bit set of the gates to recompute
}

type gate struct {
	node               int
	isOr               bool
	variables          []int // nodes whose Bernoulli variables must all be true
	inputs, successors []int // gate indexes
}

// newCircuit treats the variable of a node as constant true unless uncertain[node] is set.
func newCircuit(g *graph.Graph, uncertain []bool) *circuit {
	c := &circuit{}
	successors := g.Successors()
	folded := make([]bool, len(g.Nodes))
	for i, n := range g.Nodes {
		if n.Kind == graph.Leaf {
			c.leaves = append(c.leaves, i)
			precedesFact := slices.ContainsFunc(successors[i], func(next int) bool { return g.Nodes[next].Kind == graph.Or })
			folded[i] = !precedesFact && (!uncertain[i] || len(successors[i]) <= 1)
		}
	}
	gateIndexes := slices.Repeat([]int{-1}, len(g.Nodes))
	for _, component := range findComponents(g) {
		for _, node := range component {
			if !folded[node] {
				gateIndexes[node] = len(c.gates)
				c.gates = append(c.gates, gate{node: node, isOr: g.Nodes[node].Kind == graph.Or})
			}
		}
		c.componentEnds = append(c.componentEnds, len(c.gates))
	}
	c.componentEnds = slices.Compact(c.componentEnds)
	c.dirty = make([]uint64, len(c.gates)/64+1)
	for i := range c.gates {
		current := &c.gates[i]
		if uncertain[current.node] {
			current.variables = append(current.variables, current.node)
		}
		for _, precondition := range g.Nodes[current.node].Preconditions {
			if from := gateIndexes[precondition]; from >= 0 {
				current.inputs = append(current.inputs, from)
				c.gates[from].successors = append(c.gates[from].successors, i)
			} else if folded[precondition] && uncertain[precondition] {
				current.variables = append(current.variables, precondition)
			}
		}
	}
	return c
}

// computeProbability returns the probability that all variables of the gate are true.
func (g *gate) computeProbability(local []float64) float64 {
	p := 1.0
	for _, node := range g.variables {
		p *= local[node]
	}
	return p
}

// computeGateProbabilities returns computeProbability of each gate, in buffer.
func (c *circuit) computeGateProbabilities(buffer, local []float64) []float64 {
	buffer = buffer[:0]
	for i := range c.gates {
		buffer = append(buffer, c.gates[i].computeProbability(local))
	}
	return buffer
}

// solveFixedPoint computes the least fixed point. The caller initializes all gates to
// false; update recomputes one gate from its inputs and reports whether it changed.
// The result of each update equals that of repeated full passes over each component.
func (c *circuit) solveFixedPoint(update func(gate int) bool) {
	for i := range c.dirty {
		c.dirty[i] = math.MaxUint64
	}
	start := 0
	for _, end := range c.componentEnds {
		for from := start; from < end; {
			restart := end
			for i := c.findNextDirty(from); i < end; i = c.findNextDirty(i + 1) {
				c.dirty[i>>6] &^= 1 << (i & 63)
				if update(i) {
					for _, next := range c.gates[i].successors {
						c.dirty[next>>6] |= 1 << (next & 63)
						if next <= i {
							restart = min(restart, next)
						}
					}
				}
			}
			from = restart
		}
		start = end
	}
}

// findNextDirty returns the first dirty gate at or after from. The bit after the last
// gate is a sentinel that is always set.
func (c *circuit) findNextDirty(from int) int {
	for ; ; from = (from | 63) + 1 {
		if word := c.dirty[from>>6] >> (from & 63); word != 0 {
			return from + bits.TrailingZeros64(word)
		}
	}
}

// fillLeaves copies the local probabilities of the leaves, which are their marginals.
func (c *circuit) fillLeaves(local, probabilities []float64) {
	for _, leaf := range c.leaves {
		probabilities[leaf] = local[leaf]
	}
}
