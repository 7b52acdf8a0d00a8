package graph_test

import (
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
)

func Example() {
	g, err := graph.Load("../water")
	if err != nil {
		log.Fatal(err)
	}
	links, err := graph.NewSelector(g).SelectNodes("hacl(internet,*)")
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range links {
		fmt.Println(g.Nodes[node].ID, g.Nodes[node].Label)
	}
	// Output:
	// 21 hacl(internet,'192.168.0.2',udp,161)
	// 26 hacl(internet,'192.168.0.10',udp,161)
	// 32 hacl(internet,'192.168.0.1',udp,161)
}
