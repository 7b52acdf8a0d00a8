package risk

import (
	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// Step limits for [CompileDiagram]. A step adds at most one BDD node.
const (
	// DefaultStepLimit takes about 0.1 s.
	DefaultStepLimit = 1 << 20
	// MaxStepLimit takes several seconds and less than 1 GB.
	MaxStepLimit = 1 << 24
)

// A Diagram is the exact [Model]: one binary decision diagram per node.
type Diagram struct {
	circuit    *circuit
	levelGates []int // gate index by BDD level
	nodes      []bddNode
	roots      []formula // by gate

	variables, values []float64 // buffers: probability by level and by formula
}

// CompileDiagram returns the exact model, or nil if building it takes more than steps
// operations. Only nodes with uncertain[node] set may later have a probability below 1.
func CompileDiagram(g *graph.Graph, uncertain []bool, steps int) *Diagram {
	c := newCircuit(g, uncertain)
	d := newBDD(steps)
	m := &Diagram{circuit: c, roots: make([]formula, len(c.gates))}
	variables := make([]formula, len(c.gates))
	for _, i := range orderVariables(c.gates) {
		variables[i] = trueFormula
		if len(c.gates[i].variables) > 0 {
			variables[i] = d.newVariable(len(m.levelGates))
			m.levelGates = append(m.levelGates, i)
		}
	}
	c.solveFixedPoint(func(i int) bool {
		result := trueFormula
		join := d.and
		if c.gates[i].isOr {
			result = falseFormula
			join = d.or
		}
		for _, input := range c.gates[i].inputs {
			result = join(result, m.roots[input])
		}
		before := m.roots[i]
		m.roots[i] = d.and(result, variables[i])
		return m.roots[i] != before && !d.isExhausted()
	})
	if d.isExhausted() {
		return nil
	}
	m.nodes = d.extractReachable(m.roots)
	m.variables = make([]float64, len(m.levelGates))
	m.values = make([]float64, len(m.nodes))
	m.values[trueFormula] = 1
	return m
}

// ComputeProbabilities implements [Model].
func (m *Diagram) ComputeProbabilities(local, probabilities []float64) {
	for level, i := range m.levelGates {
		m.variables[level] = m.circuit.gates[i].computeProbability(local)
	}
	values := m.values
	variables := m.variables
	for f := int(trueFormula) + 1; f < len(m.nodes); f++ {
		b := m.nodes[f]
		values[f] = values[b.low] + float64(variables[b.level]*(values[b.high]-values[b.low]))
	}
	for i, root := range m.roots {
		probabilities[m.circuit.gates[i].node] = values[root]
	}
	m.circuit.fillLeaves(local, probabilities)
}

// EstimateWork implements [Model].
func (m *Diagram) EstimateWork() int { return 2*len(m.nodes) + 4*len(m.roots) + len(m.circuit.leaves) }
