package dht

import (
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

func TestHooks_ControlLookupsAndAdmission(t *testing.T) {
	p := disableMaintenance(Kademlia())
	p.Alpha = 1
	net := newTestNet(t, p, 500, network.Config{})
	origin := net.findFarthest(0)
	queried := []ID{}
	known := sortByDistance(origin.Closest(nil, 0, p.K), 0, p.K)
	net.Observe(func(e Event) {
		if e.Kind == Requested {
			queried = append(queried, e.Node.ID())
		}
	})
	origin.Attach(&Hooks{
		Next: func(_ *Lookup, unqueried []ID) int { return len(unqueried) - 1 },
		End:  func(l *Lookup) bool { return l.Messages == 2 },
	})
	if net.runLookup(origin, 0); !slices.Equal(queried, known[p.K-1:]) {
		t.Errorf("it queried %v, not just the farthest of %v", queried, known)
	}

	selective := net.Node(net.Hosts() - 1)
	selective.Attach(&Hooks{Admit: func(_ *Node, id ID) bool { return id%2 == 0 }})
	net.joinAs(12345)
	net.runFor(time.Minute)
	if contacts := slices.Collect(selective.Contacts()); len(contacts) == 0 || slices.ContainsFunc(contacts, func(id ID) bool { return id%2 == 1 }) {
		t.Errorf("it admitted %v", contacts)
	}
}

func TestDetach_RestoresDefaultBehaviour(t *testing.T) {
	net, client := newNetWithValue(t, Paper())
	holder := net.NodeByID(net.listHolders(testKey)[0])
	withhold := &Hooks{Answer: func(_ *Node, m *Message) { m.Values = m.Values[:0] }}
	holder.Attach(withhold)
	foundWhileAttached := net.runGet(client)
	if holder.Detach(withhold); foundWhileAttached || !net.runGet(client) {
		t.Errorf("found while attached: %v", foundWhileAttached)
	}
}

func TestAnswerHook_DuplicateContactsAreQueriedOnce(t *testing.T) {
	net := newTestNet(t, disableMaintenance(Kademlia()), 300, network.Config{})
	repeat := &Hooks{Answer: func(_ *Node, m *Message) { copy(m.Contacts[10:], m.Contacts[:10]) }}
	for host := range 300 {
		net.Node(host).Attach(repeat)
	}
	queried := map[ID]bool{}
	net.Observe(func(e Event) {
		if e.Kind == Sent && queried[e.Peer] {
			t.Errorf("%v was queried twice", e.Peer)
		}
		queried[e.Peer] = true
	})
	net.runLookup(net.findFarthest(0), 0)
}

func TestNodeRandom_DoesNotAffectProtocol(t *testing.T) {
	getFingerprint := func(drawCount int) sim.Fingerprint {
		net := newTestNet(t, Vuze2009(), 30, network.Config{})
		for range drawCount {
			net.Node(0).Random().Uint64()
		}
		net.runFor(time.Hour)
		return net.engine.Fingerprint
	}
	if without, with := getFingerprint(0), getFingerprint(3); without == 0 || with != without {
		t.Errorf("fingerprint %v after draws, expected %v", with, without)
	}
}

func TestSessionEndedInCallback_OrphansLookup(t *testing.T) {
	for _, callback := range []string{"Receive", "End", "OnValue"} {
		net, client := newNetWithValue(t, Vuze2009())
		leaveIf := func(caller string) (isFinal bool) {
			if caller == callback && client.Online() {
				net.Leave(client)
			}
			return false
		}
		client.Attach(&Hooks{
			Receive: func(*Node, *Message, time.Duration) { leaveIf("Receive") },
			End:     func(*Lookup) bool { return leaveIf("End") },
		})
		net.Observe(func(e Event) {
			if e.Kind == Sent && !e.Node.Online() {
				t.Fatalf("%s: an offline node sent a request", callback)
			}
		})
		var orphaned []bool
		client.Get(testKey, LookupOptions{
			OnValue:   func(*Value) bool { return leaveIf("OnValue") },
			OnDrained: func(l *Lookup) { orphaned = append(orphaned, l.Orphaned) },
		})
		net.runFor(time.Minute)
		if !slices.Equal(orphaned, []bool{true}) {
			t.Errorf("%s: Orphaned is %v at the calls of OnDrained, expected [true]", callback, orphaned)
		}
	}
}

func TestSessionEndedInSeeHook_StoresNothing(t *testing.T) {
	net, publisher, holder := newIdlePair(t, network.Config{})
	holder.Attach(&Hooks{See: func(n *Node, _ *Value) { net.Leave(n) }})
	publisher.StoreAt(holder.ID(), testKey, nil, 0, WorkloadTraffic, nil)
	net.runFor(time.Minute)
	if values := slices.Collect(holder.Values()); holder.Online() || len(values) > 0 {
		t.Errorf("online %v with %d values, expected offline with none", holder.Online(), len(values))
	}
}
