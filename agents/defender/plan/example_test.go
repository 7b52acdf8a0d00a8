package plan_test

import (
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
)

func Example() {
	g, err := graph.Load("../water")
	if err != nil {
		log.Fatal(err)
	}
	problem := plan.Problem{Graph: g, Measures: plan.DeriveMeasures(g, 0), Budget: 50, Delta: plan.DefaultDelta}
	result := plan.Solve(problem, plan.Options{Method: plan.Exact})
	for _, m := range result.Plan {
		fmt.Println(problem.Measures[m].Name)
	}
	fmt.Println("cost", result.Cost, "proved", result.Proved)
	// Output:
	// Cut the link from internet to 192.168.0.2
	// Cut the link from internet to 192.168.0.10
	// Cut the link from internet to 192.168.0.1
	// cost 45 proved true
}
