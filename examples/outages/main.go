// Outages is dhtsim with a link model and a churn model of its own: bursts of loss,
// and nodes that restart at a fixed interval.
package main

import (
	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht/world"
)

func main() {
	cli.Main(
		world.NewLinkKind("network.burst_loss", "Each host loses its outgoing messages in bursts.", readBurstLoss),
		world.NewChurnKind("network.restarts", "Each host goes offline at a fixed interval.", readRestarts),
	)
}
