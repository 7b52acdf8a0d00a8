package risk

import (
	"fmt"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// MaxFigureNodes is the largest node count for which a graph figure is legible.
const MaxFigureNodes = 60

// NewGraphFigure returns g with MulVAL's node shapes, coloured by probabilities.
// highlightLabel is the legend entry of the nodes for which isHighlighted is true.
func NewGraphFigure(g *graph.Graph, probabilities []float64, isHighlighted func(node int) bool, highlightLabel string) *metric.Graph {
	shapes := [...]metric.Shape{graph.Leaf: metric.Box, graph.And: metric.Ellipse, graph.Or: metric.Diamond}
	figure := &metric.Graph{
		Value:  metric.Axis{Label: "Probability of compromise", Unit: "ratio"},
		Shapes: map[metric.Shape]string{metric.Box: "primitive fact", metric.Ellipse: "rule", metric.Diamond: "derived fact"},
	}
	for i, n := range g.Nodes {
		label := fmt.Sprintf("%d: %s", n.ID, n.Label)
		if predicate, arguments := n.ParseFact(); predicate != "" {
			label = fmt.Sprintf("%d: %s %s", n.ID, predicate, strings.Join(arguments, ", ")) // spaces allow line wrapping
		}
		figure.Nodes = append(figure.Nodes, metric.Node{Label: label, Shape: shapes[n.Kind], Value: metric.Round(probabilities[i]), Highlight: isHighlighted(i)})
		if isHighlighted(i) {
			figure.Highlight = highlightLabel
		}
		for _, precondition := range n.Preconditions {
			figure.Edges = append(figure.Edges, metric.Edge{From: precondition, To: i})
		}
	}
	return figure
}
