package dht

import (
	"slices"
	"time"
)

// A minAgeEntry is a contact that a node has known for less than
// ReplicationPolicy.MinAge. Each node measures that age itself.
type minAgeEntry struct {
	id         ID
	eligibleAt time.Duration
}

// scheduleReplication pushes values to a new or restarted contact once it has reached MinAge.
func (r *replicator) scheduleReplication(n *Node, id ID) {
	minAge := n.net.profile.Replication.MinAge
	if minAge == 0 {
		r.pushValues(n, id)
		return
	}
	timers := n.getTimers()
	timers.minAgeQueue = append(timers.minAgeQueue, minAgeEntry{id, n.getTime() + minAge})
	if len(timers.minAgeQueue) == 1 {
		n.setTimer(minAgeTimer, minAge)
	}
}

func isBelowMinAge(n *Node, id ID) bool {
	return n.timers != nil && slices.ContainsFunc(n.timers.minAgeQueue, func(c minAgeEntry) bool { return c.id == id })
}

// pushToEligibleContact dequeues the first of n's minAgeQueue, and pushes values to it if
// it is still in the routing table.
func (r *replicator) pushToEligibleContact(n *Node) {
	queue := n.timers.minAgeQueue
	id := queue[0].id
	n.timers.minAgeQueue = queue[1:]
	if len(queue) > 1 {
		n.setTimer(minAgeTimer, max(queue[1].eligibleAt-n.getTime(), 0))
	}
	if bucket, slot := n.findContact(id); bucket.IsMember(slot) {
		r.pushValues(n, id)
	}
}
