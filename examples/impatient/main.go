// Impatient is dhtsim with an additional termination rule: a lookup ends as soon as
// a given number of its closest candidates have answered, and not all k.
package main

import (
	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

func main() {
	cli.Main(world.Kind{
		Key:  "agents.impatient",
		Help: "Every node ends its lookups early.",
		Read: func(s *setting.Section, c *world.Config) world.Actor {
			return terminationRule(s.Count("closest", 3, 1, c.Profile.K, "Number of the closest candidates that must have answered."))
		},
	})
}

// A terminationRule is the number of closest candidates that must have answered.
type terminationRule int

func (rule terminationRule) Start(w *world.World) {
	hooks := &dht.Hooks{End: rule.shouldTerminate}
	for host := range w.Net.Hosts() {
		w.Net.Node(host).Attach(hooks)
	}
}

// shouldTerminate is called after each reply and each timeout.
func (rule terminationRule) shouldTerminate(l *dht.Lookup) bool {
	remaining := int(rule)
	for _, answered := range l.Candidates() {
		remaining--
		if !answered || remaining == 0 {
			return answered
		}
	}
	return false
}
