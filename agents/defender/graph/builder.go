package graph

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// These limits bound the time and memory that reading a file takes.
const (
	maxNodes    = 200_000
	maxArcs     = 1_000_000
	maxLines    = maxNodes + maxArcs // of a CSV file
	maxXMLDepth = 32
)

// A builder accumulates unvalidated vertices and arcs from one or more files.
type builder struct {
	vertices []vertex
	arcs     []arc
}

type vertex struct {
	position
	id     int
	label  string
	kind   Kind
	metric float64 // or noMetric
}

const noMetric = -1

type arc struct {
	position
	conclusionID, preconditionID int
}

type position struct {
	file string
	line int
}

func (p position) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", p.file, p.line, fmt.Errorf(format, args...))
}

// parseID parses a non-negative integer, also in spreadsheet notation such as 4.0 or 4E+00.
func parseID(text string) (int, bool) {
	text = strings.TrimSpace(text)
	id, err := strconv.ParseFloat(text, 64)
	return int(id), err == nil && table.IsNumber(text) && id >= 0 && id <= math.MaxInt32 && id == math.Trunc(id)
}

func parseKind(text string) (Kind, bool) {
	kind := slices.Index(kindNames, strings.ToUpper(strings.TrimSpace(text)))
	return Kind(kind), kind >= 0
}

func (b *builder) addVertex(v vertex) error {
	if len(b.vertices) == maxNodes {
		return v.errorf("a graph may have at most %d nodes", maxNodes)
	}
	b.vertices = append(b.vertices, v)
	return nil
}

func (b *builder) addArc(pos position, conclusion, precondition string) error {
	conclusionID, conclusionOK := parseID(conclusion)
	preconditionID, preconditionOK := parseID(precondition)
	if !conclusionOK || !preconditionOK {
		return pos.errorf("found an arc from %.40q to %.40q, expected two node ids", conclusion, precondition)
	}
	if len(b.arcs) == maxArcs {
		return pos.errorf("a graph may have at most %d arcs", maxArcs)
	}
	b.arcs = append(b.arcs, arc{pos, conclusionID, preconditionID})
	return nil
}

// buildGraph validates the vertices and arcs, and converts them to a Graph.
func (b *builder) buildGraph() (*Graph, error) {
	slices.SortStableFunc(b.vertices, func(x, y vertex) int { return cmp.Compare(x.id, y.id) })
	g := &Graph{Nodes: make([]Node, len(b.vertices))}
	for i, v := range b.vertices {
		if i > 0 && b.vertices[i-1].id == v.id {
			return nil, v.errorf("node %d is already on line %d; ids must be unique", v.id, b.vertices[i-1].line)
		}
		g.Nodes[i] = Node{ID: v.id, Label: v.label, Kind: v.kind, Value: DefaultValue}
	}
	if err := b.resolveArcs(g); err != nil {
		return nil, err
	}
	b.applyMetrics(g)
	return g, nil
}

// resolveArcs sets the Preconditions of g's nodes, and ignores duplicate arcs.
func (b *builder) resolveArcs(g *Graph) error {
	seen := make(map[[2]int]bool, len(b.arcs))
	for _, a := range b.arcs {
		var endpoints [2]int
		for i, id := range [2]int{a.conclusionID, a.preconditionID} {
			var found bool
			if endpoints[i], found = g.FindIndex(id); !found {
				return a.errorf("the arc names node %d, which is not among the vertices", id)
			}
		}
		n := &g.Nodes[endpoints[0]]
		if n.Kind == Leaf {
			return a.errorf("node %d is a LEAF, which can have no precondition; expected the columns conclusion, precondition", n.ID)
		}
		if !seen[endpoints] {
			seen[endpoints] = true
			n.Preconditions = append(n.Preconditions, endpoints[1])
		}
	}
	for i, n := range g.Nodes {
		if n.Kind != Leaf && len(n.Preconditions) == 0 {
			return b.vertices[i].errorf("node %d is an %v, but no arc gives it a precondition; the arc list may be truncated", n.ID, n.Kind)
		}
	}
	return nil
}

// applyMetrics sets the local probabilities from the metric column, whose meaning
// the file does not declare. A non-zero metric on an OR node identifies the output
// of MulVAL's assessor, which is cumulative. A zero on a rule, or on every leaf, is
// a placeholder.
func (b *builder) applyMetrics(g *Graph) {
	hasMetric := func(kind Kind) bool {
		return slices.ContainsFunc(b.vertices, func(v vertex) bool { return v.kind == kind && v.metric > 0 })
	}
	cumulative := hasMetric(Or)
	if cumulative {
		g.Notes = append(g.Notes, "The file's metric column holds cumulative results, and was not used.")
	}
	useLeafMetrics := !cumulative && hasMetric(Leaf)
	for i, v := range b.vertices {
		probability := 1.0
		switch {
		case v.kind == Leaf && useLeafMetrics && v.metric != noMetric, v.kind == And && !cumulative && v.metric > 0:
			probability = v.metric
		case v.kind == And:
			probability = DefaultRuleProbability
		}
		g.Nodes[i].LocalProbability = probability
	}
}
