package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Kind is the Boolean function that a node applies to its preconditions.
type Kind uint8

// The kinds of node.
const (
	Leaf Kind = iota // primitive fact, with no preconditions
	And              // rule application, which requires all preconditions
	Or               // derived fact, which requires at least one
)

var kindNames = []string{Leaf: "LEAF", And: "AND", Or: "OR"}

// String returns MulVAL's name for the kind.
func (k Kind) String() string { return kindNames[k] }

const (
	// DefaultRuleProbability applies to a rule without a metric, as in MulVAL's assessor.
	DefaultRuleProbability = 0.8
	// DefaultValue is the node value that reproduces the paper's objective of 546.016.
	DefaultValue = 40
	// MaxValue bounds Node.Value, so that sums cannot overflow.
	MaxValue = 1e12
)

// A Node is a fact or a rule application.
type Node struct {
	ID               int // in the input file; the API identifies a node by its index in Graph.Nodes
	Label            string
	Kind             Kind
	LocalProbability float64 // parameter of the node's Bernoulli variable
	Value            float64 // loss if the node is true
	Preconditions    []int   // node indexes, in the order of the file's arcs
}

// A Graph is an immutable attack graph.
type Graph struct {
	Nodes []Node // sorted by ID
	Goals []int  // sorted node indexes; only input facts declare goals
	// Notes are sentences for the user on input that was ignored or may be a mistake.
	Notes []string
}

// formatExamples joins the first items for a note, and counts the others.
func formatExamples(items []string) string {
	const maxExamples = 5
	if len(items) <= maxExamples {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:maxExamples], ", "), len(items)-maxExamples)
}

// FindIndex returns the index in Nodes of the node with the given ID.
func (g *Graph) FindIndex(id int) (index int, found bool) {
	return slices.BinarySearchFunc(g.Nodes, id, func(n Node, id int) int { return cmp.Compare(n.ID, id) })
}

// LocalProbabilities returns a new slice with the LocalProbability of each node.
func (g *Graph) LocalProbabilities() []float64 {
	local := make([]float64, len(g.Nodes))
	for i, n := range g.Nodes {
		local[i] = n.LocalProbability
	}
	return local
}

// Successors returns, for each node, the nodes that have it as a precondition.
func (g *Graph) Successors() [][]int {
	successors := make([][]int, len(g.Nodes))
	for i, n := range g.Nodes {
		for _, precondition := range n.Preconditions {
			successors[precondition] = append(successors[precondition], i)
		}
	}
	return successors
}

// DeriveNodes returns the least fixed point, in breadth-first order from the
// leaves, of the outcome in which isEnabled gives each node's Bernoulli variable.
func (g *Graph) DeriveNodes(isEnabled func(node int) bool) []int {
	var derived []int
	missingCounts := make([]int, len(g.Nodes))
	for i, n := range g.Nodes {
		missingCounts[i] = len(n.Preconditions)
		if n.Kind == Or {
			missingCounts[i] = 1
		}
		if missingCounts[i] == 0 && isEnabled(i) {
			derived = append(derived, i)
		}
	}
	successors := g.Successors()
	for i := 0; i < len(derived); i++ {
		for _, successor := range successors[derived[i]] {
			missingCounts[successor]--
			if missingCounts[successor] == 0 && isEnabled(successor) {
				derived = append(derived, successor)
			}
		}
	}
	return derived
}

// ReachableNodes is [Graph.DeriveNodes] with every variable true.
func (g *Graph) ReachableNodes() []int { return g.DeriveNodes(func(int) bool { return true }) }

// MarkAncestors marks roots and their transitive preconditions. It neither marks nor
// traverses the nodes in blocked.
func (g *Graph) MarkAncestors(roots []int, blocked ...int) []bool {
	marked := make([]bool, len(g.Nodes))
	for stack := slices.Clone(roots); len(stack) > 0; {
		node := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !marked[node] && !slices.Contains(blocked, node) {
			marked[node] = true
			stack = append(stack, g.Nodes[node].Preconditions...)
		}
	}
	return marked
}

// MapNodes returns a copy of g with update applied to each node. The copy shares
// the Preconditions slices with g, so update must not modify their elements.
func (g *Graph) MapNodes(update func(index int, n *Node)) *Graph {
	mapped := *g
	mapped.Nodes = slices.Clone(g.Nodes)
	for i := range mapped.Nodes {
		update(i, &mapped.Nodes[i])
	}
	return &mapped
}

// WithValue returns a copy of g in which every node has the given value.
func (g *Graph) WithValue(value float64) *Graph {
	return g.MapNodes(func(_ int, n *Node) { n.Value = value })
}

// ParseFact splits a label such as hacl(a,'b c',tcp,80) into its predicate and its
// unquoted arguments. For a rule, both results are empty.
func (n Node) ParseFact() (predicate string, arguments []string) {
	predicate, rest, found := strings.Cut(n.Label, "(")
	if n.Kind == And || !found {
		return "", nil
	}
	for _, argument := range splitTopLevel(strings.TrimSuffix(rest, ")"), ",") {
		arguments = append(arguments, strings.Trim(argument, "'"))
	}
	return predicate, arguments
}

// splitTopLevel splits text at each byte of separators that is outside brackets
// and single quotes. It omits empty parts.
func splitTopLevel(text, separators string) []string {
	var parts []string
	var depth, start int
	var quoted bool
	appendPart := func(end int) {
		if part := strings.TrimSpace(text[start:end]); part != "" {
			parts = append(parts, part)
		}
		start = end + 1
	}
	for i, c := range []byte(text) {
		switch {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth <= 0 && strings.IndexByte(separators, c) >= 0:
			appendPart(i)
		}
	}
	appendPart(len(text))
	return parts
}
