package dht

import (
	"slices"
	"time"
)

// An Outcome is how a request ended.
type Outcome uint8

// The outcomes of a request.
const (
	Answered   Outcome = iota // the reply arrived in time
	Unanswered                // the request timed out
	Orphaned                  // the requester was or went offline
)

// A Response is the result of a request to a chosen node.
type Response struct {
	Outcome   Outcome
	RoundTrip time.Duration // if it was answered
	Contacts  []ID          // of a [Node.GetFrom] that found no value
	Values    []*Value      // of a [Node.GetFrom]
}

// Ping pings another node. onDone, unless it is nil, receives false if the request
// times out, or if this node is or goes offline.
func (n *Node) Ping(id ID, class TrafficClass, onDone func(answered bool)) {
	report := func(response Response) {
		if onDone != nil {
			onDone(response.Outcome == Answered)
		}
	}
	if p := n.newDirectRequest(Ping, class, new(directCallback), report); p != nil {
		n.sendRequest(p, id)
	}
}

// GetFrom queries one peer for the values under key, without a lookup. onDone may be nil.
func (n *Node) GetFrom(peer ID, key Key, class TrafficClass, onDone func(Response)) {
	if p := n.newDirectRequest(FindValue, class, new(directCallback), onDone); p != nil {
		p.target = key.ID()
		p.keyTail = *key.getTail()
		p.flags = keyFlag
		n.sendRequest(p, peer)
	}
}

// StoreAt is like [Node.Put] for one peer, without a lookup. The peer may refuse the
// value silently, as in a put. onDone may be nil.
func (n *Node) StoreAt(peer ID, key Key, data []byte, ttl time.Duration, class TrafficClass, onDone func(Response)) {
	if p := n.newDirectRequest(Store, class, new(directCallback), onDone); p != nil {
		sendDirectStore(n, p, peer, newValue(n, key, data, ttl))
	}
}

// newDirectRequest returns a request that reports to onDone through callback. If n is
// offline, it reports that at once and returns nil.
func (n *Node) newDirectRequest(rpc RPC, class TrafficClass, callback *directCallback, onDone func(Response)) *packet {
	*callback = directCallback{requester: n, sentAt: n.getTime(), onDone: onDone}
	if !n.Online() {
		callback.handleOrphaned(nil)
		return nil
	}
	return n.newRequest(rpc, class, callback)
}

// A directCallback waits for a request that is not part of a lookup.
type directCallback struct {
	requester *Node
	sentAt    time.Duration
	onDone    func(Response) // may be nil
}

func (c *directCallback) reportResponse(response Response) {
	if c.onDone != nil {
		c.onDone(response)
	}
}

func (c *directCallback) handleReply(p *packet) {
	response := Response{Outcome: Answered, RoundTrip: c.requester.getTime() - c.sentAt}
	if p.rpc == FindValue {
		response.Contacts = slices.Clone(p.getContacts())
		response.Values = slices.Clone(p.getValues())
	}
	c.reportResponse(response)
}

func (c *directCallback) handleTimeout(*packet)  { c.reportResponse(Response{Outcome: Unanswered}) }
func (c *directCallback) handleOrphaned(*packet) { c.reportResponse(Response{Outcome: Orphaned}) }
