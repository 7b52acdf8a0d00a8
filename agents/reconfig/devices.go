package reconfig

import (
	"math/rand/v2"
	"time"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
)

// firstPutDelay is the time for a node that joins to fill its routing table.
const firstPutDelay = 30 * time.Second

// assignDevices assigns each device to a distinct random host that is honest, online
// and reachable. If there are too few such hosts, devices share them.
//
// A device is bound to its host. A node that replaces the host's node has the same
// resources under a new ID, so a plan that used the old ID fails.
func (a *actor) assignDevices() {
	var nodes []*dht.Node
	for node := range a.world.HonestNodes {
		if a.world.Net.IsAlive(node.ID()) {
			nodes = append(nodes, node)
		}
	}
	random := a.world.Stream("reconfig devices", 0)
	rand.New(&random).Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	resourcesByHost := make([][]int, min(len(nodes), len(a.problem.Devices)))
	for index, r := range a.problem.Resources {
		if r.Device != problem.NoDevice && len(resourcesByHost) > 0 {
			i := r.Device % len(resourcesByHost)
			resourcesByHost[i] = append(resourcesByHost[i], index)
		}
	}
	a.isDeviceHost = map[int]bool{}
	for i, resources := range resourcesByHost {
		a.isDeviceHost[nodes[i].Host()] = true
		a.startDevice(nodes[i], resources)
	}
}

// startDevice makes node advertise resources periodically while it is online.
func (a *actor) startDevice(node *dht.Node, resources []int) {
	w := a.world
	var timer *world.Timer
	timer = w.NewTimer(func() {
		if node.Online() {
			data := advertisement{node.ID(), w.Now() + a.advertisementTTL, resources}.encodeSigned()
			node.Put(a.key, data, dht.LookupOptions{Class: dht.WorkloadTraffic, TTL: a.advertisementTTL})
			timer.Set(w.Now() + a.advertiseInterval)
		}
	})
	timer.Set(w.Now())
	node.Attach(&dht.Hooks{
		Join: func(*dht.Node) {
			timer.Set(w.Now() + firstPutDelay)
			a.availability.updateState()
		},
		Leave: func(*dht.Node) { a.availability.updateState() },
	})
}
