package world

import "github.com/dhtsim/dhtsim/dht"

// CanReach reports whether a request from node from can arrive at node to: both
// are online, to accepts requests, no partition separates them, and the loss
// rate is below 100%. It uses the global view, so it is for measurement only.
func (w *World) CanReach(from, to dht.ID) bool {
	sender := w.Net.NodeByID(from)
	if sender == nil || !sender.Online() || !w.Net.IsAlive(to) {
		return false
	}
	return from == to || w.network.IsConnected(sender.Host(), w.Net.NodeByID(to).Host())
}

// OnLinkChange registers a callback that runs after the partition or the loss
// rate may have changed. Joins and departures are reported by [dht.Hooks].
func (w *World) OnLinkChange(callback func()) {
	w.linkCallbacks = append(w.linkCallbacks, callback)
}

func (w *World) notifyLinkChange() {
	for _, callback := range w.linkCallbacks {
		callback()
	}
}
