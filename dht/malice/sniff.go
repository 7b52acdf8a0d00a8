package malice

import (
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// Sniff is the passive attack, which honest nodes cannot detect.
var Sniff = Behaviour("malice.sniff", "Nodes that follow the protocol, and capture every value that they receive.",
	func(s *setting.Section) func(*world.World) *dht.Hooks {
		if s.Bool("fetch", false, "They also get the value of each key in a request that they receive. Obfuscated lookups reveal no key.") {
			return newFetchHooks
		}
		return NewSniffHooks
	})

// NewSniffHooks returns the hooks of a node that captures every value that it receives.
func NewSniffHooks(w *world.World) *dht.Hooks { return &dht.Hooks{See: w.Capture} }

// fetchDelay lets the put that revealed a key complete before the get.
const fetchDelay = time.Minute

// A fetcher gets the value of each observed key, from the node that observed it.
type fetcher struct {
	world    *world.World
	timer    *world.Timer
	observed map[dht.Key]bool // keys that are queued or have been fetched
	queue    []pendingFetch   // in order of time
}

type pendingFetch struct {
	key  dht.Key
	node *dht.Node
	at   time.Duration
}

func newFetchHooks(w *world.World) *dht.Hooks {
	f := &fetcher{world: w, observed: map[dht.Key]bool{}}
	f.timer = w.NewTimer(f.fetchNext)
	return &dht.Hooks{See: w.Capture, Answer: f.observeRequest, PreservesValues: true}
}

func (f *fetcher) observeRequest(n *dht.Node, m *dht.Message) {
	if m.Key == (dht.Key{}) || f.observed[m.Key] {
		return
	}
	f.observed[m.Key] = true
	f.queue = append(f.queue, pendingFetch{key: m.Key, node: n, at: f.world.Now() + fetchDelay})
	f.timer.Set(f.queue[0].at)
}

func (f *fetcher) fetchNext() {
	fetch := f.queue[0]
	f.queue = f.queue[1:]
	if len(f.queue) > 0 {
		f.timer.Set(f.queue[0].at)
	}
	if !fetch.node.Online() {
		delete(f.observed, fetch.key)
		return
	}
	fetch.node.Get(fetch.key, dht.LookupOptions{Class: dht.AttackerTraffic, OnValue: func(value *dht.Value) bool {
		f.world.Capture(fetch.node, value)
		return false // the value may be forged by another malicious node
	}})
}
