package reconfig_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

// This prints the causes of the first two searches of the built-in scenario.
func Example() {
	source, err := scenarios.Load("reconfig")
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := source.Scenario(setting.SetKey("duration", "1h"), setting.SetKey("network.nodes", "30"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := scenario.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	searches := result.Tables[0]
	for _, row := range searches.Rows[:2] {
		fmt.Println(searches.Columns[2], row[2])
	}
	// Output:
	// cause start
	// cause loss
}
