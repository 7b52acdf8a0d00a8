// Chord is dhtsim with the Chord protocol of Stoica et al. (SIGCOMM 2001), built from
// custom request types. It runs beside the built-in DHT, on the same hosts and IDs.
package main

import (
	"time"

	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	exactRatio = &metric.Metric{Name: "chord_exact_ratio", Unit: "ratio", Use: metric.InResult, Better: metric.Higher,
		Help: "Fraction of Chord lookups that returned the online successor of their key."}
	hopsMean = &metric.Metric{Name: "chord_hops_mean", Unit: "hops", Use: metric.InResult, Better: metric.Lower,
		Help: "Nodes that answered a Chord lookup, up to the predecessor of its key."}
)

func main() {
	cli.Main(world.Kind{
		Key:     "workload.chord",
		Help:    "A Chord ring with stabilization, and lookups of random keys.",
		Metrics: []*metric.Metric{exactRatio, hopsMean},
		Read: func(s *setting.Section, _ *world.Config) world.Actor {
			return &ring{
				lookupCount: s.Count("lookups", 1000, 1, 1_000_000, "Number of lookups."),
				period:      s.Duration("stabilize_every", 30*time.Second, time.Second, time.Hour, "Time between two stabilizations of a node."),
			}
		},
	})
}

func (r *ring) Start(w *world.World) {
	r.startProtocol(w)
	var exact, hops metric.RatioAccumulator
	w.Metrics.WatchRatio(exactRatio, &exact)
	w.Metrics.WatchRatio(hopsMean, &hops)
	random := w.Stream("chord lookups", 0)
	startLookup := func() {
		origin := w.HonestNode(&random)
		key := dht.ID(random.Uint64())
		if origin == nil {
			return
		}
		r.findSuccessor(origin, dht.WorkloadTraffic, key, origin.ID(), func(successor dht.ID, hopCount int, found bool) {
			if exact.Add(0, 1); found && successor == findTrueSuccessor(listOnlineIDs(w), key) {
				exact.Add(1, 0)
				hops.Add(hopCount, 1)
			}
		})
	}
	for i := range r.lookupCount {
		w.NewTimer(startLookup).Set(w.Config.Duration / time.Duration(r.lookupCount) * time.Duration(i))
	}
}
