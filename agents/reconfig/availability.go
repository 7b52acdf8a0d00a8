package reconfig

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// An availabilityTracker measures the time in which the protocol works: all nodes
// of the running plan are online and can reach each other. It uses the global view,
// so the planner must not read it.
type availabilityTracker struct {
	world         *world.World
	running       *deployment
	isWorking     bool
	lastChange    time.Duration // of isWorking
	hasWorked     bool
	isCompromised bool // the protocol works, and uses a malicious host

	integrals       timeIntegrals
	integratedUntil time.Duration

	// Outages that began, and that ended.
	outageCount, recoveryCount int
	recoveryTime               time.Duration // summed over those that ended
}

// timeIntegrals are integrals over time, in seconds.
type timeIntegrals struct{ total, working, compromised, efficiency float64 }

// setDeployment replaces the running plan.
func (t *availabilityTracker) setDeployment(d *deployment) {
	t.integrals, t.integratedUntil = t.computeIntegrals()
	t.running = d
	t.updateState()
}

// updateState must be called after a device joins or leaves, after a link change,
// and after a host becomes or ceases to be malicious.
func (t *availabilityTracker) updateState() {
	isWorking := t.running != nil && t.isConnected(t.running.nodes)
	t.integrals, t.integratedUntil = t.computeIntegrals()
	t.isCompromised = isWorking && slices.ContainsFunc(t.running.nodes, func(node dht.ID) bool {
		return t.world.IsMalicious(t.world.Net.NodeByID(node).Host())
	})
	if isWorking == t.isWorking {
		return
	}
	now := t.world.Now()
	switch {
	case !isWorking:
		t.outageCount++
	case t.hasWorked:
		t.recoveryCount++
		t.recoveryTime += now - t.lastChange
	}
	t.isWorking = isWorking
	t.lastChange = now
	t.hasWorked = true
}

// isConnected reports whether the nodes can all reach each other. Reachability is
// transitive among nodes that accept requests, so it tests only from nodes[0].
func (t *availabilityTracker) isConnected(nodes []dht.ID) bool {
	return !slices.ContainsFunc(nodes, func(node dht.ID) bool { return !t.world.CanReach(nodes[0], node) })
}

// getEfficiency returns the efficiency of the running plan, or 0 during an outage.
func (t *availabilityTracker) getEfficiency() float64 {
	if !t.isWorking {
		return 0
	}
	return t.running.efficiency
}

// computeIntegrals returns the integrals up to the current time, at most the
// duration of the run, and that time. It does not modify t.
func (t *availabilityTracker) computeIntegrals() (integrals timeIntegrals, until time.Duration) {
	integrals = t.integrals
	until = min(t.world.Now(), t.world.Config.Duration)
	elapsed := (until - t.integratedUntil).Seconds()
	integrals.total = until.Seconds()
	if t.isWorking {
		integrals.working += elapsed
		integrals.efficiency += float64(elapsed * t.getEfficiency())
	}
	if t.isCompromised {
		integrals.compromised += elapsed
	}
	return integrals, until
}
