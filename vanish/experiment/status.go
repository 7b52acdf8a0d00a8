package experiment

import (
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// An ObjectStatus describes one object, as of its last probe.
type ObjectStatus struct {
	Keys        []dht.Key // by share index
	Threshold   int
	PublisherID string // empty if no honest node was online to publish it

	FirstUnavailableAt time.Duration // the first probe that could not recover it, or [sim.Never]
	CapturedAt         time.Duration // when the attackers could first decrypt it, or [sim.Never]
	SealTime           time.Duration
}

// ObjectCount returns the number of objects that the [Vanish] actor seals in the
// run, without control objects. It is 0 if the scenario has no such actor.
func ObjectCount(w *world.World) int {
	if e, found := findActor[*experiment](&w.Config); found {
		return e.settings.countObjects(w.Config.Duration)
	}
	return 0
}

// DescribeObject returns the status of the object at index, counted from 0. It
// returns false until that object is sealed.
func DescribeObject(w *world.World, index int) (ObjectStatus, bool) {
	e, found := findActor[*experiment](&w.Config)
	if !found || index >= len(e.records) {
		return ObjectStatus{}, false
	}
	batchSize := e.settings.ObjectCount
	if b := e.activeBatches[index/batchSize]; b != nil && index%batchSize < len(b.objects) {
		return b.objects[index%batchSize].ObjectStatus, true
	}
	if record := e.records[index]; record != nil {
		return record.ObjectStatus, true
	}
	return ObjectStatus{}, false
}

// findActor returns the first actor of c that has type T.
func findActor[T world.Actor](c *world.Config) (actor T, found bool) {
	for _, instance := range c.Actors {
		if actor, found = instance.Actor.(T); found {
			break
		}
	}
	return actor, found
}
