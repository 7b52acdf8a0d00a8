package world_test

import (
	"testing"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// An independent textbook Kademlia finds the closest node in every lookup of
// this scenario.
func TestSimultaneousJoins_FormOneNetwork(t *testing.T) {
	const scenario = `
duration: 30m
network: {nodes: 100, latency: {model: constant, rtt: 200ms}}
workload: {lookups: {count: 500}}
events: [{at: 0s, join: 300}]`
	for _, profile := range []string{"kademlia", "mainline"} {
		for _, nodeCount := range []string{"10", "100"} {
			result := scenariotest.Run(t, scenario, "dht.profile="+profile, "network.nodes="+nodeCount)
			if ratio := result.Value("lookup_exact_ratio"); ratio < 0.98 {
				t.Errorf("%s with %s initial nodes: lookup_exact_ratio = %g, expected at least 0.98", profile, nodeCount, ratio)
			}
		}
	}
}

func TestEndHook_DoesNotReduceReplicaCount(t *testing.T) {
	var w *world.World
	terminatedCount := 0
	hooks := &dht.Hooks{End: func(*dht.Lookup) bool {
		terminatedCount++
		return true
	}}
	attachHooks := func(observed *world.World) error {
		w = observed
		for host := range w.Net.Hosts() {
			w.Net.Node(host).Attach(hooks)
		}
		return nil
	}
	scenariotest.RunWithObserver(t, attachHooks, `
duration: 2m
network: {nodes: 200}
dht: {profile: kademlia, upkeep: false}
workload: {values: {count: 10}, lookups: {count: 7}}`)
	replicaCount := 0
	for node := range w.HonestNodes {
		for range node.Values() {
			replicaCount++
		}
	}
	if replicaCount != 10*20 || terminatedCount < 7 {
		t.Errorf("%d replicas and %d terminated lookups, expected 200 and at least 7", replicaCount, terminatedCount)
	}
}
