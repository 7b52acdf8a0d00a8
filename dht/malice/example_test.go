package malice_test

import (
	"context"
	"fmt"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/malice"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
)

// A new behaviour consists of a key, a help text and its hooks. These nodes answer
// every lookup with an empty list of contacts.
func ExampleBehaviour() {
	mute := malice.Behaviour("malice.mute", "Nodes that return no contacts.", malice.WithoutConfig(func(*world.World) *dht.Hooks {
		return &dht.Hooks{Answer: func(_ *dht.Node, reply *dht.Message) { reply.Contacts = reply.Contacts[:0] }}
	}))
	source, _ := scenarios.Parse("mute.yaml", []byte("{duration: 1m, malice: {mute: {share: 25%}}}"), mute)
	scenario, _ := source.Scenario()
	result, _ := scenario.Run(context.Background(), nil)
	for _, sample := range result.Metrics {
		if sample.Name == "hostile_online_ratio" {
			fmt.Println(sample.Value)
		}
	}
	// Output: 0.25
}
