package malice

import (
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// Behaviour returns the kind of actor that attaches hooks to a fraction of the hosts,
// with the keys share, from and until. read may read further keys, and returns the
// function that creates the hooks for a run.
func Behaviour(key, help string, read func(*setting.Section) func(*world.World) *dht.Hooks) world.Kind {
	return world.Kind{
		Key: key, Help: help, Changeable: []string{"share"},
		Read: func(s *setting.Section, c *world.Config) world.Actor {
			fraction := s.Fraction("share", 0.05, "Fraction of the hosts that have this behaviour.")
			window := readWindow(s, c)
			if window.from == 0 {
				c.DeclareMaliciousFraction(key+".share", fraction, window.until)
			}
			return &behaviour{key: key, fraction: fraction, window: window, newHooks: read(s)}
		},
	}
}

// WithoutConfig adapts newHooks to [Behaviour], for an attack without further keys.
func WithoutConfig(newHooks func(*world.World) *dht.Hooks) func(*setting.Section) func(*world.World) *dht.Hooks {
	return func(*setting.Section) func(*world.World) *dht.Hooks { return newHooks }
}

type behaviour struct {
	key      string
	fraction float64
	window   window
	newHooks func(*world.World) *dht.Hooks

	world       *world.World
	hooks       *dht.Hooks
	isActive    bool
	isCorrupted []bool // by host
}

func (b *behaviour) Start(w *world.World) {
	b.world = w
	b.hooks = b.newHooks(w)
	b.isCorrupted = make([]bool, w.Net.Hosts())
	b.window.scheduleCallbacks(w, func() { b.setActive(true) }, func() { b.setActive(false) })
}

func (b *behaviour) Change(next world.Actor) {
	b.fraction = next.(*behaviour).fraction
	b.updateHosts()
}

func (b *behaviour) setActive(isActive bool) {
	b.isActive = isActive
	b.updateHosts()
}

// updateHosts corrupts or cleanses each host whose state differs from the settings.
func (b *behaviour) updateHosts() {
	for host, isPicked := range b.world.Pick(b.key, b.fraction) {
		isMalicious := isPicked && b.isActive
		switch {
		case isMalicious == b.isCorrupted[host]:
		case isMalicious:
			b.world.Corrupt(host, b.hooks)
		default:
			b.world.Cleanse(host, b.hooks)
		}
		b.isCorrupted[host] = isMalicious
	}
}
