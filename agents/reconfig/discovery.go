package reconfig

import (
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim"
)

// A discoveryClient keeps the catalog up to date. It is not a DHT node: it sends
// its requests through a gateway node, and selects another when that one leaves.
type discoveryClient struct {
	*actor
	catalog catalog
	// onUpdate is called after a get or a ping, with whether nodes were removed from
	// and added to the catalog.
	onUpdate func(removed, added bool)

	random            sim.Stream
	gateway           *dht.Node // nil until one is needed
	gatewayHooks      dht.Hooks
	gatewayGeneration int // incremented when the gateway leaves
	isGetPending      bool
	isPingPending     map[dht.ID]bool
}

func (a *actor) newDiscoveryClient(onUpdate func(removed, added bool)) *discoveryClient {
	c := &discoveryClient{
		actor:         a,
		catalog:       newCatalog(),
		onUpdate:      onUpdate,
		random:        a.world.Stream("reconfig gateway", 0),
		isPingPending: map[dht.ID]bool{},
	}
	c.gatewayHooks.Leave = func(node *dht.Node) {
		node.Detach(&c.gatewayHooks)
		c.gateway = nil
		c.gatewayGeneration++
	}
	return c
}

// ensureGateway selects a gateway if there is none, and reports whether there now is one.
func (c *discoveryClient) ensureGateway() bool {
	if c.gateway == nil {
		if c.gateway = c.world.HonestNode(&c.random); c.gateway != nil {
			c.gateway.Attach(&c.gatewayHooks)
		}
	}
	return c.gateway != nil
}

// fetchAdvertisements starts a get of all advertisements, unless one is pending.
func (c *discoveryClient) fetchAdvertisements() {
	if c.isGetPending || !c.ensureGateway() {
		return
	}
	c.isGetPending = true
	var values []*dht.Value
	c.gateway.Get(c.key, dht.LookupOptions{
		Class: dht.WorkloadTraffic,
		OnValue: func(value *dht.Value) bool {
			values = append(values, value)
			return false
		},
		OnDone: func(*dht.Lookup) {
			c.isGetPending = false
			c.storeAdvertisements(values)
		},
	})
}

func (c *discoveryClient) storeAdvertisements(values []*dht.Value) {
	now := c.world.Now()
	added := false
	for _, value := range values {
		if value.Created+c.advertisementTTL <= now {
			continue // most values have expired; skip their decoding
		}
		if a, isValid := decodeAdvertisement(value.Data); isValid && a.Expires > now {
			added = c.catalog.addAdvertisement(a) || added
		}
	}
	c.onUpdate(c.catalog.removeExpired(now), added)
}

// probeNode starts a liveness check of node, unless one is pending.
func (c *discoveryClient) probeNode(node dht.ID) {
	if !c.isPingPending[node] && c.ensureGateway() {
		c.isPingPending[node] = true
		c.sendPing(node, c.maxPingAttempts)
	}
}

// sendPing pings node until it replies or remainingAttempts pings have timed out,
// and records the result in the catalog.
func (c *discoveryClient) sendPing(node dht.ID, remainingAttempts int) {
	generation := c.gatewayGeneration
	handleResult := func(replied bool) {
		gatewayLeft := c.gatewayGeneration != generation // then a timeout does not indicate a failure of node
		if !replied && !gatewayLeft && remainingAttempts > 1 {
			c.sendPing(node, remainingAttempts-1)
			return
		}
		delete(c.isPingPending, node)
		if !gatewayLeft && c.catalog.setUnresponsive(node, !replied) {
			c.onUpdate(!replied, replied)
		}
	}
	if node == c.gateway.ID() {
		handleResult(true)
	} else {
		c.gateway.Ping(node, dht.WorkloadTraffic, handleResult)
	}
}
