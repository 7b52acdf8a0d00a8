package scenarios_test

import (
	"context"
	"fmt"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

func Example() {
	source, err := scenarios.Load("lookups")
	if err != nil {
		panic(err)
	}
	override, err := setting.ParseOverride("example", "workload.lookups.count=100")
	if err != nil {
		panic(err)
	}
	scenario, err := source.Scenario(override)
	if err != nil {
		panic(err)
	}
	result, err := scenario.Run(context.Background(), nil)
	if err != nil {
		panic(err)
	}
	for _, sample := range result.Metrics {
		if sample.Name == "lookups_total" {
			fmt.Println(scenario.Name, "made", sample.Value, sample.Unit)
		}
	}
	// Output: lookups made 100 lookups
}
