package dht

import (
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/internal/store"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

// Regression test for bmuller/kademlia#104, where republishing renewed timestamps.
func TestRepublish_DoesNotExtendLifetime(t *testing.T) {
	for _, p := range []Profile{Vuze2009(), Kademlia()} {
		net, _ := newNetWithValue(t, p)
		stores := net.traffic.Messages[MaintenanceTraffic][Store]
		if net.checkExpiry(); net.traffic.Messages[MaintenanceTraffic][Store] == stores {
			t.Errorf("%s: no node republished", p.Name)
		}
	}
}

// Regression test for kadence#54, where replication overwrote the publisher and the timestamp.
func TestRepublish_KeepsPublisherAndAge(t *testing.T) {
	p := Vuze2009()
	p.Replication.PushOnJoin = false
	net, publisher := newNetWithValue(t, p)
	joined := net.joinAs(testKey.ID())
	net.runFor(time.Hour + time.Minute)
	values := slices.Collect(joined.Values())
	if len(values) != 1 || values[0].Publisher != publisher.ID() || values[0].Created != 0 {
		t.Errorf("the joined node stores %+v", values)
	}
}

// Regression test for OpenBazaar-Server#1, where a push to a new neighbour restarted the lifetime.
func TestPushOnJoin_DoesNotExtendLifetime(t *testing.T) {
	p := Kademlia()
	p.Replication.Period = sim.Never
	net, _ := newNetWithValue(t, p)
	net.runFor(2 * time.Hour)
	joined := net.joinAs(testKey.ID())
	net.runFor(time.Minute)
	if actual, expected := net.listHolders(testKey), net.findClosest(testKey.ID(), p.Replicas+1); !slices.Equal(actual[:min(len(actual), len(expected))], expected) {
		t.Errorf("stored on %v, expected the joined node and the first holders, %v", actual, expected)
	}
	joined.storeValue(slices.Collect(joined.Values())[0], &packet{}, new(store.Cursor)) // a duplicate
	net.checkExpiry()
}

func TestPushOnJoin_ReachesNewAndRestartedNodes(t *testing.T) {
	for _, push := range []bool{true, false} {
		p := Vuze2009()
		p.Replication.PushOnJoin = push
		net, _ := newNetWithValue(t, p)
		joined := net.joinAs(testKey.ID() ^ 1)
		restarted := net.NodeByID(net.findClosest(testKey.ID(), 5)[4])
		net.runFor(time.Minute)
		net.Leave(restarted)
		net.Join(restarted)
		net.runFor(time.Minute)
		for _, n := range []*Node{joined, restarted} {
			if actual := slices.Contains(net.listHolders(testKey), n.ID()); actual != push {
				t.Errorf("push_on_join %v: %v stores the value: %v", push, n.ID(), actual)
			}
		}
	}
}

func TestRepublish_MovesValuesToClosestNodes(t *testing.T) {
	p := Vuze2009()
	p.Replication.PushOnJoin = false
	net, _ := newNetWithValue(t, p)
	for i := range 5 {
		net.joinAs(testKey.ID() + ID(i))
		net.runFor(time.Minute)
	}
	for _, id := range net.listHolders(testKey) {
		net.NodeByID(id).FindNode(testKey.ID(), LookupOptions{}) // as a refresh would
	}
	net.runFor(2 * time.Hour)
	if actual, expected := net.listHolders(testKey), net.findClosest(testKey.ID(), p.Replicas); !slices.Equal(actual, expected) {
		t.Errorf("stored on %v, expected %v", actual, expected)
	}
}

// In Kademlia one holder's republish suppresses those of the others. In Vuze it does
// not suppress the holders that received the value from its publisher.
func TestRepublish_IsSuppressedExceptForDirectReplicas(t *testing.T) {
	for _, c := range []struct {
		profile Profile
		senders uint64
	}{{Kademlia(), 1}, {Vuze2009(), 20}} {
		net, _ := newNetWithValue(t, c.profile)
		net.runFor(c.profile.Replication.Period)
		net.traffic = Traffic{}
		net.runFor(c.profile.Replication.Period)
		// A request and a reply for each of 19 others. One sender may straddle the period.
		if actual := (net.traffic.Messages[MaintenanceTraffic][Store] + 19) / (2 * 19); actual != c.senders {
			t.Errorf("%s: %d holders republished, expected %d", c.profile.Name, actual, c.senders)
		}
	}
}

func TestMinAge_DelaysReplicationToNewContact(t *testing.T) {
	p := Vuze2009()
	p.Replication.MinAge = 45 * time.Minute
	net, _ := newNetWithValue(t, p)
	joined := net.joinAs(testKey.ID())
	net.runFor(p.Replication.MinAge - time.Minute) // past a round of republishing
	early := slices.Contains(net.listHolders(testKey), joined.ID())
	if net.runFor(2 * time.Minute); early || !slices.Contains(net.listHolders(testKey), joined.ID()) {
		t.Errorf("the value was pushed before MinAge: %v", early)
	}
}

func TestReplicationBatch_SplitsIntoPackets(t *testing.T) {
	net := newTestNet(t, disableMaintenance(Vuze2009()), 2, network.Config{})
	for i := range 29 {
		net.replicator.addToBatch(net.Node(0), net.Node(1).ID(), &Value{Key: Key{byte(i)}, Data: make([]byte, 48), lifetime: time.Hour})
	}
	net.replicator.sendBatches()
	net.runFor(time.Minute)
	// 14 values of 95 bytes fit behind a header of 48.
	if actual := net.traffic.Messages[MaintenanceTraffic]; actual != [RPCCount]uint64{Token: 2, Store: 6} || len(net.Node(1).replicas.Entries()) != 29 {
		t.Errorf("%v messages stored %d values", actual, len(net.Node(1).replicas.Entries()))
	}
}
