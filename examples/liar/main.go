// Liar is dhtsim with an additional attack: nodes that put fabricated contacts in
// their replies, so that lookups wait for timeouts.
package main

import (
	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/malice"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

func main() {
	// Behaviour reads share, from and until, and selects the hosts.
	cli.Main(malice.Behaviour("malice.liar", "Nodes that return contacts that do not exist.", readSettings))
}

// readSettings declares the attack's own key, with its default, range and help.
func readSettings(s *setting.Section) func(*world.World) *dht.Hooks {
	fabricatedCount := s.Count("lies", 5, 0, 20, "Fabricated contacts in each reply.")
	return func(w *world.World) *dht.Hooks {
		return &dht.Hooks{
			See: w.Capture, // also records the values that the node receives
			Answer: func(n *dht.Node, reply *dht.Message) {
				for i := range min(fabricatedCount, len(reply.Contacts)) {
					// Close to the target, so that the lookup queries it first. The host's own
					// random stream keeps the run reproducible.
					reply.Contacts[i] = reply.Target ^ dht.ID(n.Random().IntN(1<<10))
				}
			},
		}
	}
}
