package experiment_test

import (
	"context"
	"fmt"

	"github.com/dhtsim/dhtsim/scenarios"
)

// The Vuze DHT of 2009 has a TTL of nine hours, one more than the timeout.
func Example() {
	source, err := scenarios.Parse("example", []byte(`
duration: 10h
network: {nodes: 50}
workload:
  vanish: {objects: 5, timeout: 8h, probe_every: 1h}
`))
	if err != nil {
		panic(err)
	}
	scenario, err := source.Scenario()
	if err != nil {
		panic(err)
	}
	result, err := scenario.Run(context.Background(), nil)
	if err != nil {
		panic(err)
	}
	for _, column := range result.Series.Columns {
		if column.Name == "vanish_stored_ratio" {
			fmt.Println(column.Values)
		}
	}
	// Output: [1 1 1 1 1 1 1 1 1 0]
}
