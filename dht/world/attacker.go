package world

import (
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim"
)

// Pick returns a mask of a random fraction of the hosts that are not Sybils. For one
// purpose, a larger fraction selects a superset.
func (w *World) Pick(purpose string, fraction float64) []bool {
	return sim.SampleHostMask(w.Config.Seed, purpose, w.Net.Hosts()-w.Config.sybilCount, fraction)
}

// Corrupt makes host malicious and attaches hooks, whose See is called for each value
// that the node already stores. The host stays malicious in its later sessions.
func (w *World) Corrupt(host int, hooks *dht.Hooks) {
	node := w.Net.Node(host)
	w.countMaliciousHooks(host, hooks, 1)
	node.Attach(hooks)
	if hooks.See != nil {
		for value := range node.Values() {
			hooks.See(node, value)
		}
	}
}

// Cleanse reverts a call of Corrupt with the same arguments, and does nothing to an
// honest host. The values that the host captured stay in the capture log.
func (w *World) Cleanse(host int, hooks *dht.Hooks) {
	if w.IsMalicious(host) {
		w.countMaliciousHooks(host, hooks, -1)
		w.Net.Node(host).Detach(hooks)
	}
}

// countMaliciousHooks adds delta to the counters of host, and notifies the observers.
func (w *World) countMaliciousHooks(host int, hooks *dht.Hooks, delta int16) {
	p := &w.population
	state := &p.hosts[host]
	wasOnline := state.isOnline
	if wasOnline {
		p.removeOnline(host)
	}
	state.behaviourCount += delta
	if wasOnline {
		p.addOnline(host)
	}
	if hooks.Answer != nil && !hooks.PreservesValues {
		state.valueRewriterCount += delta
	}
	for _, observer := range w.maliceObservers {
		observer(host)
	}
}

// IsMalicious reports whether host has any malicious behaviour.
func (w *World) IsMalicious(host int) bool { return w.population.hosts[host].behaviourCount > 0 }

// ObserveMalice registers observer to be called whenever [World.IsMalicious] may have
// changed for host. It is the global view, so it is for measurement only.
func (w *World) ObserveMalice(observer func(host int)) {
	w.maliceObservers = append(w.maliceObservers, observer)
}

// ServesStoredValues reports whether host answers a get with the values that it
// stores. That is false only if [World.Corrupt] gave it an Answer hook without
// [dht.Hooks.PreservesValues].
func (w *World) ServesStoredValues(host int) bool {
	return w.population.hosts[host].valueRewriterCount == 0
}

// ClosestMaliciousIDs appends the count malicious online nodes closest to target,
// unsorted. Attackers collude, so each of them has this view.
func (w *World) ClosestMaliciousIDs(out []dht.ID, target dht.ID, count int) []dht.ID {
	return w.population.maliciousIDs.Closest(out, target, count)
}
