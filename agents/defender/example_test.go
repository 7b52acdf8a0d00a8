package defender_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

// Before any detection, a budget of 50 selects the optimal plan of the water plant.
func Example() {
	source, err := scenarios.Load("defender")
	if err != nil {
		log.Fatal(err)
	}
	agent, _ := setting.ParseOverride("example", "agents.defender={budget: 50, reserve: 0, host_value: 0}")
	duration, _ := setting.ParseOverride("example", "duration=20m")
	scenario, err := source.Scenario(agent, duration)
	if err != nil {
		log.Fatal(err)
	}
	result, err := scenario.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range result.Tables[len(result.Tables)-1].Rows {
		fmt.Println(row[0], row[1])
	}
	// Output:
	// M5 Disconnect Internet
	// M20 Disconnect 192.168.0.10
}
