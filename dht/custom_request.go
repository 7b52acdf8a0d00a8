package dht

import (
	"cmp"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// A RequestType is a type of request that an extension defines. Its messages are
// subject to the same delay, loss and partitions as the protocol's own, and reach
// the traffic metrics, the traces and the fingerprint. Like any message, each informs
// the routing table of its receiver that the sender is alive.
type RequestType[Request, Reply any] struct {
	Name    string // in traces; snake_case
	Class   TrafficClass
	Timeout time.Duration // at most an hour; 0 selects the profile's RequestTimeout
	// RequestBytes and ReplyBytes return a payload's size, without IP and UDP
	// headers. A nil function stands for an empty payload.
	RequestBytes func(Request) int
	ReplyBytes   func(Reply) int
	// Handle is called at the node that receives a request, and returns the reply.
	// It may send requests of its own.
	Handle func(n *Node, from ID, request Request) Reply
}

// Send sends a request from n to the node with the ID to. onDone, unless it is nil,
// is called exactly once, with the zero Reply unless the outcome is [Answered].
// Payloads are not copied, so neither side may modify one after sending it.
func (t *RequestType[Request, Reply]) Send(n *Node, to ID, request Request, onDone func(Reply, Response)) {
	e := &exchange[Request, Reply]{requestType: t, request: request}
	p := n.newDirectRequest(Custom, t.Class, &e.directCallback, func(response Response) {
		if response.Outcome != Answered {
			e.reply = *new(Reply)
		}
		if onDone != nil {
			onDone(e.reply, response)
		}
	})
	if p == nil {
		return
	}
	p.callback = e
	nameHash := sim.NewStream(0, t.Name, 0)
	p.target = ID(nameHash.Uint64()) // for the fingerprint
	timeout := cmp.Or(min(max(t.Timeout, 0), maxTimeout), n.net.profile.RequestTimeout)
	n.transmitRequest(p, to, measurePayload(t.RequestBytes, request), timeout)
}

func measurePayload[Payload any](getBytes func(Payload) int, payload Payload) int {
	if getBytes == nil {
		return 0
	}
	return max(getBytes(payload), 0)
}

// A customExchange is the callback of a packet of type [Custom].
type customExchange interface {
	getName() string
	handleRequest(n *Node, from ID)
	getReplyBytes() int
}

// An exchange is one request of a [RequestType], and its reply.
type exchange[Request, Reply any] struct {
	directCallback
	requestType *RequestType[Request, Reply]
	request     Request
	reply       Reply
}

func (e *exchange[_, _]) getName() string { return e.requestType.Name }

func (e *exchange[_, _]) handleRequest(n *Node, from ID) {
	e.reply = e.requestType.Handle(n, from, e.request)
}

func (e *exchange[_, _]) getReplyBytes() int {
	return measurePayload(e.requestType.ReplyBytes, e.reply)
}
