package explain

import (
	"fmt"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// A Node is the state and history of one host.
type Node struct {
	Identity
	At        Timestamp      `json:"at_seconds"`
	Online    bool           `json:"online"`
	Reachable bool           `json:"reachable"`
	Sessions  []Session      `json:"sessions"`
	Events    map[string]int `json:"events"` // counts by event kind
	Buckets   []Bucket       `json:"buckets"`
	Values    []Value        `json:"values"`
}

// A Session is an interval in which a host was online.
type Session struct {
	ID    string     `json:"id"`
	From  Timestamp  `json:"from_seconds"` // the start of the run, if the session began earlier
	Until *Timestamp `json:"until_seconds"`
}

// A Bucket is one leaf of a routing table.
type Bucket struct {
	Prefix       string    `json:"prefix"` // in binary
	Contacts     []Contact `json:"contacts"`
	Replacements int       `json:"replacements"`
}

// A Contact is a bucket entry, with its actual state.
type Contact struct {
	ID        string `json:"id"`
	Stale     bool   `json:"stale"` // offline or unreachable
	Malicious bool   `json:"hostile"`
}

// A Value is a stored value that a node serves.
type Value struct {
	Key       string    `json:"key"`
	Publisher string    `json:"publisher"`
	Bytes     int       `json:"bytes"`
	Created   Timestamp `json:"created_seconds"`
	Until     Timestamp `json:"until_seconds"`
}

// A NodeObserver records the sessions and event counts of one host.
type NodeObserver struct {
	world    *world.World
	node     *dht.Node
	sessions []Session
	events   map[string]int
}

// ObserveNode registers an observer of host with w.
func ObserveNode(w *world.World, host int) (*NodeObserver, error) {
	if err := checkHost(w, host); err != nil {
		return nil, err
	}
	n := &NodeObserver{world: w, node: w.Net.Node(host), sessions: []Session{}, events: map[string]int{}}
	if n.node.Online() {
		n.startSession()
	}
	w.Net.Observe(n.handleEvent)
	return n, nil
}

func checkHost(w *world.World, host int) error {
	if host < 0 || host >= w.Net.Hosts() {
		return fmt.Errorf("--node %d: this run's nodes are numbered from 0 to %d", host, w.Net.Hosts()-1)
	}
	return nil
}

func (n *NodeObserver) startSession() {
	n.sessions = append(n.sessions, Session{ID: n.node.ID().String(), From: Timestamp(n.world.Now())})
}

func (n *NodeObserver) handleEvent(e dht.Event) {
	switch {
	case e.Node != n.node:
	case e.Kind == dht.Joined:
		n.startSession()
	case e.Kind == dht.Left:
		n.sessions[len(n.sessions)-1].Until = new(Timestamp(e.At))
	default:
		n.events[e.Kind.String()]++
	}
}

// BuildResult returns the current state and the history of the host.
func (n *NodeObserver) BuildResult() (Node, error) {
	w := n.world
	node := n.node
	result := Node{
		Identity: getIdentity(w, node), At: Timestamp(w.Now()), Online: node.Online(), Reachable: node.Reachable(),
		Sessions: n.sessions, Events: n.events, Buckets: []Bucket{}, Values: []Value{},
	}
	for b := range node.Buckets() {
		bucket := Bucket{fmt.Sprintf("%032b", uint32(b.Prefix))[:b.Depth], []Contact{}, len(b.Replacements)}
		for _, id := range b.Members {
			if peer := w.Net.NodeByID(id); peer != node {
				bucket.Contacts = append(bucket.Contacts, Contact{id.String(), !w.Net.IsAlive(id), peer != nil && w.IsMalicious(peer.Host())})
			}
		}
		result.Buckets = append(result.Buckets, bucket)
	}
	for v := range node.Values() {
		result.Values = append(result.Values, Value{formatKey(v.Key), v.Publisher.String(), len(v.Data), Timestamp(v.Created), Timestamp(node.ServesUntil(v))})
	}
	return result, nil
}
