// Recursive is dhtsim with recursive lookups: each node forwards a lookup to its
// contact closest to the target, and the last one reports to the origin.
package main

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var (
	exactRatio = &metric.Metric{Name: "recursive_exact_ratio", Unit: "ratio", Use: metric.InResult,
		Help: "Fraction of the recursive lookups started that reported the closest node."}
	hopsMean = &metric.Metric{Name: "recursive_hops_mean", Unit: "hops", Use: metric.InResult,
		Help: "Times that a recursive lookup was forwarded."}
)

func main() {
	cli.Main(world.Kind{
		Key:     "workload.recursive",
		Help:    "Recursive lookups of random targets, evenly over the run.",
		Metrics: []*metric.Metric{exactRatio, hopsMean},
		Read: func(s *setting.Section, _ *world.Config) world.Actor {
			return &actor{count: s.Count("count", 1000, 1, 1_000_000, "Number of lookups.")}
		},
	})
}

// A query is the payload of both request types. Their replies are empty acknowledgements.
type query struct {
	origin, target dht.ID
	hops           int
}

type actor struct {
	count           int
	forward, report dht.RequestType[query, struct{}]
	exact, hops     metric.RatioAccumulator
}

func (a *actor) Start(w *world.World) {
	getBytes := func(query) int { return 50 }
	a.forward = dht.RequestType[query, struct{}]{Name: "forward", Class: dht.WorkloadTraffic, RequestBytes: getBytes,
		Handle: func(n *dht.Node, _ dht.ID, q query) (ack struct{}) {
			q.hops++
			a.routeQuery(n, q)
			return ack
		}}
	a.report = dht.RequestType[query, struct{}]{Name: "report", Class: dht.WorkloadTraffic, RequestBytes: getBytes,
		Handle: func(_ *dht.Node, from dht.ID, q query) (ack struct{}) {
			a.hops.Add(q.hops, 1)
			if slices.Contains(w.Net.Closest(nil, q.target, 1), from) {
				a.exact.Add(1, 0)
			}
			return ack
		}}
	w.Metrics.WatchRatio(exactRatio, &a.exact)
	w.Metrics.WatchRatio(hopsMean, &a.hops)
	random := w.Stream("recursive lookups", 0)
	for i := range a.count {
		w.NewTimer(func() {
			if origin := w.HonestNode(&random); origin != nil {
				a.exact.Add(0, 1)
				a.routeQuery(origin, query{origin: origin.ID(), target: dht.ID(random.Uint64())})
			}
		}).Set(w.Config.Duration / time.Duration(a.count) * time.Duration(i))
	}
}

// routeQuery forwards q, or reports if n has no closer contact. After a timeout it
// evicts the contact and tries the next one.
func (a *actor) routeQuery(n *dht.Node, q query) {
	next := n.Closest(nil, q.target, 1)[0]
	if next == n.ID() {
		a.report.Send(n, q.origin, q, nil)
		return
	}
	a.forward.Send(n, next, q, func(_ struct{}, response dht.Response) {
		if response.Outcome == dht.Unanswered {
			n.EvictContact(next)
			a.routeQuery(n, q)
		}
	})
}
