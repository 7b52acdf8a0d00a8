package invariants_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/validation/invariants"
)

func Example() {
	source, err := scenarios.Parse("example.yaml", []byte("{duration: 10m, network: {nodes: 20}, churn: {mean_session: 30m}}"))
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := source.Scenario()
	if err != nil {
		log.Fatal(err)
	}
	var checker invariants.Checker
	if _, err := scenario.WithObserver(checker.Start).Run(context.Background(), nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println("first violation:", checker.CheckFinalState())
	// Output: first violation: <nil>
}
