package explain

import (
	"fmt"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/vanish/experiment"
)

// An Object is the state and history of a Vanish object.
type Object struct {
	Object             int       `json:"object"`
	At                 Timestamp `json:"at_seconds"`
	Publisher          string    `json:"publisher"`
	Threshold          int       `json:"threshold"`
	StoredCount        int       `json:"shares_stored"` // on honest online nodes
	CapturedCount      int       `json:"shares_seen"`   // by malicious nodes
	FirstUnavailableAt Timestamp `json:"first_unavailable_seconds"`
	CapturedAt         Timestamp `json:"captured_seconds"`
	Shares             []Share   `json:"shares"`
}

// A Share is the state and history of the replicas of one share or plain value.
type Share struct {
	Key      string     `json:"key"`
	Holders  []Identity `json:"holders"`
	Captures []Capture  `json:"seen_by"`
	Lost     *Loss      `json:"lost"`   // nil while an honest node holds it
	Replicas []Replica  `json:"copies"` // all replicas, past and present

	refusalCount int
}

// A Capture is the first time that a malicious identity received a share.
type Capture struct {
	Identity
	At Timestamp `json:"at_seconds"`
}

// A Loss is the time at which a share's last honest replica ended, and the reason.
type Loss struct {
	At     Timestamp `json:"at_seconds"`
	Reason string    `json:"why"`
}

// A Replica is the interval in which one node stored a share.
type Replica struct {
	Identity
	From  Timestamp    `json:"from_seconds"`
	Until Timestamp    `json:"until_seconds"`
	State replicaState `json:"end"`
}

type replicaState string

const (
	held      replicaState = "held" // Until is the expiry time
	expired   replicaState = "expired"
	left      replicaState = "left"
	released  replicaState = "released"
	corrupted replicaState = "corrupted"
)

// An ObjectObserver records the replicas and captures of one object's shares.
type ObjectObserver struct {
	world  *world.World
	index  int
	keys   []dht.Key // nil until the object is sealed
	shares []Share
}

// ObserveObject registers an observer of the object with the 0-based index with w.
func ObserveObject(w *world.World, index int) (*ObjectObserver, error) {
	switch count := experiment.ObjectCount(w); {
	case count == 0:
		return nil, fmt.Errorf("--object %d: this run has no Vanish objects", index)
	case index < 0 || index >= count:
		return nil, fmt.Errorf("--object %d: this run's objects are numbered from 0 to %d", index, count-1)
	}
	o := &ObjectObserver{world: w, index: index}
	w.Net.Observe(o.handleEvent)
	return o, nil
}

func (o *ObjectObserver) loadStatus() experiment.ObjectStatus {
	d, sealed := experiment.DescribeObject(o.world, o.index)
	if sealed && o.keys == nil {
		o.keys = d.Keys
		for _, key := range d.Keys {
			o.shares = append(o.shares, newShare(key))
		}
	}
	return d
}

func newShare(key dht.Key) Share {
	return Share{Key: formatKey(key), Holders: []Identity{}, Captures: []Capture{}, Replicas: []Replica{}}
}

func (o *ObjectObserver) handleEvent(e dht.Event) {
	if e.Kind == dht.Left {
		for i := range o.shares {
			o.shares[i].recordEvent(o.world, e)
		}
	}
	if e.Value == nil {
		return
	}
	if o.keys == nil {
		o.loadStatus()
	}
	if i := slices.Index(o.keys, e.Value.Key); i >= 0 {
		o.shares[i].recordEvent(o.world, e)
	}
}

// recordEvent updates s for a departure, or for an event whose value has the key of s.
func (s *Share) recordEvent(w *world.World, e dht.Event) {
	switch e.Kind {
	case dht.Left:
		s.endReplica(e, left)
	case dht.Stored:
		identity := getIdentity(w, e.Node)
		if active := s.findActiveReplica(e); active != nil && active.Identity == identity { // a renewal
			active.Until = Timestamp(e.Until)
		} else {
			s.Replicas = append(s.Replicas, Replica{identity, Timestamp(e.At), Timestamp(e.Until), held})
		}
	case dht.Refused:
		s.refusalCount++
	case dht.Released:
		s.endReplica(e, released)
	case dht.Captured:
		s.recordCapture(e, getIdentity(w, e.Node))
	}
}

func getIdentity(w *world.World, n *dht.Node) Identity {
	return Identity{n.Host(), n.ID().String(), w.IsMalicious(n.Host())}
}

// findActiveReplica returns the replica that e.Node serves at time e.At, or nil.
func (s *Share) findActiveReplica(e dht.Event) *Replica {
	for i, c := range s.Replicas {
		if c.State == held && c.Node == e.Node.Host() && Timestamp(e.At) <= c.Until {
			return &s.Replicas[i]
		}
	}
	return nil
}

func (s *Share) endReplica(e dht.Event, state replicaState) {
	if c := s.findActiveReplica(e); c != nil {
		c.Until = Timestamp(e.At)
		c.State = state
	}
}

func (s *Share) recordCapture(e dht.Event, identity Identity) {
	if !slices.ContainsFunc(s.Captures, func(capture Capture) bool { return capture.Identity == identity }) {
		s.Captures = append(s.Captures, Capture{identity, Timestamp(e.At)})
	}
	if c := s.findActiveReplica(e); c != nil && !c.Malicious {
		maliciousCopy := Replica{identity, Timestamp(e.At), c.Until, held}
		s.endReplica(e, corrupted)
		s.Replicas = append(s.Replicas, maliciousCopy)
	}
}

// BuildResult returns the current state and the history of the object. Call it once.
func (o *ObjectObserver) BuildResult() (Object, error) {
	d := o.loadStatus()
	object := Object{
		Object: o.index, At: Timestamp(o.world.Now()), Publisher: d.PublisherID, Threshold: d.Threshold,
		FirstUnavailableAt: Timestamp(d.FirstUnavailableAt), CapturedAt: Timestamp(d.CapturedAt), Shares: o.shares,
	}
	for i := range o.shares {
		s := &o.shares[i]
		if s.resolveState(o.world); s.Lost == nil {
			object.StoredCount++
		}
		object.CapturedCount += min(len(s.Captures), 1)
	}
	return object, nil
}

// resolveState marks expired replicas, and sets s.Holders and s.Lost for the current time.
func (s *Share) resolveState(w *world.World) {
	var last *Replica // the honest replica that ends last
	for i := range s.Replicas {
		c := &s.Replicas[i]
		if c.State == held && time.Duration(c.Until) < w.Now() {
			c.State = expired
		}
		if c.State == held {
			c.Identity = getIdentity(w, w.Net.Node(c.Node))
			s.Holders = append(s.Holders, c.Identity)
		}
		if !c.Malicious && (last == nil || last.State != held && (c.State == held || c.Until > last.Until)) {
			last = c
		}
	}
	switch {
	case last != nil && last.State == held:
	case last != nil:
		s.Lost = &Loss{last.Until, fmt.Sprintf(lossReasonFormats[last.State], last.Identity)}
	case len(s.Replicas) > 0:
		s.Lost = &Loss{s.Replicas[0].From, "it was stored on malicious nodes only"}
	case s.refusalCount > 0:
		s.Lost = &Loss{Timestamp(sim.Never), "every node refused its STORE request"}
	default:
		s.Lost = &Loss{Timestamp(sim.Never), "no STORE request for it has reached a node"}
	}
}

var lossReasonFormats = map[replicaState]string{
	expired:   "it expired, last on %v",
	left:      "its last honest holder, %v, left",
	released:  "its last honest holder, %v, sent it to closer nodes and deleted it, and no honest one kept it",
	corrupted: "its last honest holder, %v, became malicious",
}
