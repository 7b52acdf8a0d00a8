package workload

import (
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// ListValueKeys returns the key of each value of the [Values] workload of w, if it has one.
func ListValueKeys(w *world.World) (keys []dht.Key) {
	for _, instance := range w.Config.Actors {
		if a, ok := instance.Actor.(*values); ok {
			for i := range a.values {
				keys = append(keys, a.values[i].key)
			}
		}
	}
	return keys
}
