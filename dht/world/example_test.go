package world_test

import (
	"context"
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
)

// A world needs no scenario file. In this one a third of the nodes leave halfway through.
func Example() {
	w, _ := world.New(context.Background(), world.Config{
		Duration: time.Hour, Profile: dht.Kademlia(), Churn: churn.None(90),
		Events: []world.Event{{At: 30 * time.Minute, Apply: func(w *world.World) { w.KillNodes(1.0 / 3) }}},
	})
	for more := true; more; {
		more = w.Step(sim.Never)
	}
	online := w.Result().Metrics[0]
	fmt.Println(online.Name, online.Value)
	// Output: nodes_online_mean 75
}
