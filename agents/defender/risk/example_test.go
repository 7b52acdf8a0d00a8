package risk_test

import (
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
)

func Example() {
	g, err := graph.Load("../water")
	if err != nil {
		log.Fatal(err)
	}
	a, err := risk.Assess(g, g.LocalProbabilities(), risk.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.4f, %s\n", g.Nodes[0].Label, a.Probabilities[0], a.Method)
	// Output: execCode('192.168.0.1',someUser): 0.3561, exact
}
