package scenariotest_test

import (
	"fmt"

	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

func ExampleLoad() {
	_, err := scenariotest.Load("network: {nodes: 50}", "dht.client_mode=true")
	fmt.Println(err)
	// Output: dht.client_mode=true: dht.client_mode: has no effect: no host is unreachable; remove it
}
