package defender

import (
	_ "embed" // for go:embed

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

// The water plant of the paper: three PLCs that share a vulnerability.
var (
	//go:embed water/VERTICES.CSV
	waterVertices []byte
	//go:embed water/ARCS.CSV
	waterArcs []byte
	//go:embed water/measures.csv
	waterMeasures []byte
)

func parseWaterGraph() (*graph.Graph, error) {
	return graph.Parse(graph.File{Name: "water/VERTICES.CSV", Data: waterVertices}, graph.File{Name: "water/ARCS.CSV", Data: waterArcs})
}
