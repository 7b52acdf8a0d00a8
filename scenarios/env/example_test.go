package env_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/env"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// An agent in Go sets the loss of each step, and observes the lookups of that step.
func Example() {
	ctx := context.Background()
	source := must(scenarios.Parse("example", []byte(`
duration: 30m
network: {nodes: 50}
workload: {lookups: {count: 30}}
agents:
  external: {step: 10m, actions: {network.loss: [0, 100%]}, observe: [lookups_total, lookup_timeouts_mean]}`)))
	session := must(env.NewSession(must(source.Scenario()), ""))

	must(session.Reset(ctx, 1))
	for _, loss := range []string{"0", "0", "100%"} {
		t := must(session.Step(ctx, map[string]string{"network.loss": loss}))
		fmt.Println(t.Time, "lookups:", t.Observation[0], "timeouts:", t.Observation[1] > 0, "terminated:", t.Terminated)
	}
	// Output:
	// 10m0s lookups: 10 timeouts: false terminated: false
	// 20m0s lookups: 10 timeouts: false terminated: false
	// 30m0s lookups: 10 timeouts: true terminated: true
}
