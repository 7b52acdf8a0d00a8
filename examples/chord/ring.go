package main

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

const (
	idBits         = 32
	successorCount = 8
	maxTimeouts    = 16 // of one lookup
	contactBytes   = 26
)

// A peer is the Chord state of one host.
type peer struct {
	predecessor dht.ID   // its own ID if it has none
	successors  []dht.ID // empty until it has joined
	fingers     [idBits]dht.ID
	nextFinger  int
}

type stepRequest struct {
	key    dht.ID
	failed []dht.ID // the nodes that have timed out in this lookup
}

type stepReply struct {
	next        dht.ID // the responder's own ID if it cannot help
	isSuccessor bool
}

type ring struct {
	lookupCount int
	period      time.Duration

	world  *world.World
	peers  []peer // by host
	step   dht.RequestType[stepRequest, stepReply]
	notify dht.RequestType[struct{}, peer]
}

// isBetween reports whether id lies in the interval (from, to] of the ring.
func isBetween(from, id, to dht.ID) bool { return id-from-1 < to-from }

// listOnlineIDs is the global view, for the initial state and for measurement.
func listOnlineIDs(w *world.World) (ids []dht.ID) {
	for host := range w.Net.Hosts() {
		if n := w.Net.Node(host); n.Online() {
			ids = append(ids, n.ID())
		}
	}
	return ids
}

func findTrueSuccessor(ids []dht.ID, key dht.ID) dht.ID {
	distance := ^dht.ID(0)
	for _, id := range ids {
		distance = min(distance, id-key)
	}
	return key + distance
}

// startProtocol builds a stable ring of the online nodes, and lets later ones join.
func (r *ring) startProtocol(w *world.World) {
	r.world = w
	r.peers = make([]peer, w.Net.Hosts())
	r.step = dht.RequestType[stepRequest, stepReply]{Name: "chord_step", Timeout: time.Second, Handle: r.handleStep,
		RequestBytes: func(s stepRequest) int { return contactBytes * (1 + len(s.failed)) },
		ReplyBytes:   func(stepReply) int { return contactBytes }}
	r.notify = dht.RequestType[struct{}, peer]{Name: "chord_notify", Timeout: time.Second, Handle: r.handleNotify,
		ReplyBytes: func(p peer) int { return contactBytes * (1 + len(p.successors)) }}
	hooks := &dht.Hooks{Join: func(n *dht.Node) {
		r.peers[n.Host()] = peer{predecessor: n.ID(), fingers: [idBits]dht.ID(slices.Repeat([]dht.ID{n.ID()}, idBits))}
		r.runMaintenance(n)
	}}
	for host := range r.peers {
		w.Net.Node(host).Attach(hooks)
	}
	ids := slices.Sorted(slices.Values(listOnlineIDs(w)))
	for i, id := range ids {
		n := w.Net.NodeByID(id)
		p := &r.peers[n.Host()]
		p.predecessor = ids[(i+len(ids)-1)%len(ids)]
		for offset := range min(successorCount, len(ids)-1) {
			p.successors = append(p.successors, ids[(i+1+offset)%len(ids)])
		}
		for bit := range p.fingers {
			index, _ := slices.BinarySearch(ids, id+1<<bit)
			p.fingers[bit] = ids[index%len(ids)]
		}
		n.CallAfter(time.Duration(n.Random().IntN(int(r.period))), func() { r.runMaintenance(n) })
	}
}

// handleStep returns the successor of the key if n precedes it, and otherwise the
// closest preceding finger.
func (r *ring) handleStep(n *dht.Node, _ dht.ID, request stepRequest) stepReply {
	p := &r.peers[n.Host()]
	isUsable := func(id dht.ID) bool { return !slices.Contains(request.failed, id) }
	first := slices.IndexFunc(p.successors, isUsable)
	if first < 0 {
		return stepReply{next: n.ID()}
	}
	next := p.successors[first]
	if isBetween(n.ID(), request.key, next) {
		return stepReply{next, true}
	}
	for _, finger := range p.fingers {
		if isBetween(next, finger, request.key-1) && isUsable(finger) {
			next = finger
		}
	}
	return stepReply{next: next}
}

// findSuccessor looks up key iteratively from the node start. After a timeout it queries
// the previous node again. onDone is not called if n goes offline.
func (r *ring) findSuccessor(n *dht.Node, class dht.TrafficClass, key, start dht.ID, onDone func(successor dht.ID, hopCount int, found bool)) {
	step := r.step
	step.Class = class
	request := stepRequest{key: key}
	path := []dht.ID{start}
	var queryLast func()
	handleReply := func(reply stepReply, response dht.Response) {
		last := path[len(path)-1]
		switch {
		case response.Outcome == dht.Orphaned:
			return
		case reply.isSuccessor:
			onDone(reply.next, len(path)-1, true)
			return
		case response.Outcome == dht.Answered && reply.next != last:
			path = append(path, reply.next)
		default:
			request.failed = append(request.failed, last)
			path = path[:len(path)-1]
		}
		queryLast()
	}
	queryLast = func() {
		switch {
		case len(path) == 0 || len(request.failed) > maxTimeouts:
			onDone(0, 0, false)
		case path[len(path)-1] == n.ID():
			handleReply(r.handleStep(n, n.ID(), request), dht.Response{})
		default:
			step.Send(n, path[len(path)-1], request, handleReply)
		}
	}
	queryLast()
}

// runMaintenance joins the ring, or stabilizes and fixes one finger, once in each period.
func (r *ring) runMaintenance(n *dht.Node) {
	n.CallAfter(r.period, func() { r.runMaintenance(n) })
	p := &r.peers[n.Host()]
	if len(p.successors) == 0 {
		r.joinRing(n)
		return
	}
	r.stabilizeSuccessor(n)
	if predecessor := p.predecessor; predecessor != n.ID() {
		n.Ping(predecessor, dht.MaintenanceTraffic, func(answered bool) {
			if !answered && p.predecessor == predecessor {
				p.predecessor = n.ID()
			}
		})
	}
	// Fingers up to the successor need no lookup, so the cycle restarts above them.
	bit := idBits - 1 - p.nextFinger
	if p.nextFinger++; bit == 0 || isBetween(n.ID(), n.ID()+1<<(bit-1), p.successors[0]) {
		p.nextFinger = 0
	}
	r.findSuccessor(n, dht.MaintenanceTraffic, n.ID()+1<<bit, n.ID(), func(successor dht.ID, _ int, found bool) {
		if found {
			p.fingers[bit] = successor
		}
	})
}

// joinRing finds n's successor through a random node, which stands for a bootstrap server.
func (r *ring) joinRing(n *dht.Node) {
	bootstrap := r.world.HonestNode(n.Random())
	if bootstrap == nil {
		return
	}
	r.findSuccessor(n, dht.MaintenanceTraffic, n.ID()+1, bootstrap.ID(), func(successor dht.ID, _ int, found bool) {
		if found && successor != n.ID() {
			r.peers[n.Host()].successors = []dht.ID{successor}
			r.stabilizeSuccessor(n)
		}
	})
}

// stabilizeSuccessor notifies the first live successor, and adopts its predecessor if
// that is closer, and its successor list.
func (r *ring) stabilizeSuccessor(n *dht.Node) {
	p := &r.peers[n.Host()]
	successor := p.successors[0]
	r.notify.Send(n, successor, struct{}{}, func(reply peer, response dht.Response) {
		switch {
		case response.Outcome == dht.Answered:
			p.successors = append([]dht.ID{successor}, reply.successors[:min(len(reply.successors), successorCount-1)]...)
			if isBetween(n.ID(), reply.predecessor, successor-1) {
				p.successors = slices.Insert(p.successors, 0, reply.predecessor)
			}
		case response.Outcome == dht.Unanswered && len(p.successors) > 0 && p.successors[0] == successor:
			if p.successors = p.successors[1:]; len(p.successors) > 0 {
				r.stabilizeSuccessor(n)
			}
		}
	})
}

// handleNotify adopts the sender as predecessor if it is closer, and returns n's neighbours.
func (r *ring) handleNotify(n *dht.Node, from dht.ID, _ struct{}) peer {
	p := &r.peers[n.Host()]
	if p.predecessor == n.ID() || isBetween(p.predecessor, from, n.ID()-1) {
		p.predecessor = from
	}
	return peer{predecessor: p.predecessor, successors: slices.Clone(p.successors)}
}
