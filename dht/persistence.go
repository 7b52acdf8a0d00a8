package dht

import (
	"github.com/dhtsim/dhtsim/dht/internal/routing"
	"github.com/dhtsim/dhtsim/dht/internal/store"
)

// A savedState is what an offline node keeps under Profile.Persistent. It is not in
// the [Node], so an offline node has no contacts and serves no values.
type savedState struct {
	table    routing.Table
	replicas store.Map[replica]
}

// saveState keeps the routing table and values of a node whose session is ending.
func (n *Node) saveState() {
	if n.net.savedStates == nil {
		n.net.savedStates = map[ID]*savedState{}
	}
	n.net.savedStates[n.ID()] = &savedState{table: n.table, replicas: n.replicas}
}

// restoreState gives a joining node the state that it saved under its ID, and
// reports whether there was any.
func (n *Node) restoreState() bool {
	saved := n.net.savedStates[n.ID()]
	if saved == nil {
		return false
	}
	delete(n.net.savedStates, n.ID())
	n.table = saved.table
	n.replicas = saved.replicas
	n.replicas.Retain(func(_ ID, r *replica) bool { return n.getTime() <= r.purgeAt })
	for index := range n.table.BucketCount() {
		bucket := n.table.Bucket(index)
		for slot := range bucket.Members() { // the pings of the last session were orphaned
			n.table.SetState(bucket, slot, n.table.State(bucket, slot)&^routing.Pinging)
		}
	}
	return true
}

// resumeState rechecks the failing contacts of a restored node, and reports its values
// to the observers, for which they were lost when it left.
func (n *Node) resumeState() {
	if n.table.HasFailing() && n.net.profile.HasMaintenance() {
		n.ensureTimer(recheckTimer, n.net.profile.Recheck)
	}
	for _, r := range n.replicas.Entries() {
		n.emitEvent(Event{Kind: Stored, Peer: n.ID(), Value: r.value, Until: r.purgeAt})
	}
}
