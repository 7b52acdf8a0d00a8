package monitor

import (
	"context"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
)

// The interval between snapshots is at least minSnapshotInterval, and at least
// snapshotCostFactor times the cost of one, which limits the overhead to 0.5%.
const (
	minSnapshotInterval = 100 * time.Millisecond
	snapshotCostFactor  = 200
)

// Run calls [scenarios.Scenario.Run] and serves the run's metrics. The result is unchanged.
func (m *Monitor) Run(ctx context.Context, scenario *scenarios.Scenario, watch func(*world.World)) (world.Result, error) {
	if m.server == nil {
		return scenario.Run(ctx, watch)
	}
	worker := m.acquireWorker()
	defer m.releaseWorker(worker)
	previous := worker.latest.Load() // the final snapshot of the worker's previous run, or nil
	var current *world.World
	var nextSnapshotAt time.Time
	result, err := scenario.Run(ctx, func(w *world.World) {
		current = w
		if start := time.Now(); start.After(nextSnapshotAt) {
			worker.latest.Store(newSnapshot(w, previous))
			nextSnapshotAt = time.Now().Add(max(minSnapshotInterval, snapshotCostFactor*time.Since(start)))
		}
		if watch != nil {
			watch(w)
		}
	})
	if err == nil {
		worker.latest.Store(newSnapshot(current, previous))
	}
	return result, err
}
