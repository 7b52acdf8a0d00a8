package mainline

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/sync/errgroup"
)

// maxConcurrentJoins keeps the pings of [Testnet.Join] within a socket's receive buffer.
const maxConcurrentJoins = 32

// A Testnet is a network of real nodes on one IP address.
type Testnet struct {
	Nodes []*Node

	maintenanceTimers []*time.Timer
}

// ListenTestnet starts nodeCount nodes whose default and maximum TTL is ttl. The first
// listens at address, and the others on free ports of the same IP address. Their
// routing tables are empty until [Testnet.Join].
func ListenTestnet(address netip.AddrPort, allow AllowList, nodeCount int, ttl time.Duration) (*Testnet, error) {
	if !allow.Contains(address.Addr()) {
		return nil, fmt.Errorf("%v is outside the allow list, %v, so the nodes could not reach each other", address.Addr(), allow)
	}
	t := &Testnet{}
	for range nodeCount {
		conn, err := allow.Listen(address)
		if err != nil {
			t.Close()
			return nil, err
		}
		t.Nodes = append(t.Nodes, StartNode(Config{
			Conn:           conn,
			Allow:          allow,
			TTL:            TTLLimits{Default: ttl, Max: ttl},
			PeerPacketRate: DefaultPeerPacketRate,
		}))
		address = netip.AddrPortFrom(address.Addr(), 0)
	}
	return t, nil
}

// Join populates the routing tables and starts their maintenance. It fails only if
// ctx ends.
func (t *Testnet) Join(ctx context.Context) error {
	var joins errgroup.Group
	joins.SetLimit(maxConcurrentJoins)
	for _, n := range t.Nodes {
		joins.Go(func() error { return n.PopulateTable(ctx, t.Nodes) })
	}
	if err := joins.Wait(); err != nil {
		return err
	}
	for _, n := range t.Nodes {
		t.maintenanceTimers = append(t.maintenanceTimers, time.AfterFunc(rand.N(MaintenanceInterval), n.MaintainTable))
	}
	return nil
}

// PopulateTable builds a steady-state routing table from a global view: for each
// bucket, it pings up to K random nodes of others. It fails only if ctx ends.
func (n *Node) PopulateTable(ctx context.Context, others []*Node) error {
	pingCounts := map[int]int{} // by bucket index
	for _, i := range rand.Perm(len(others)) {
		if bucket := countCommonPrefixBits(n.ID(), others[i].ID()); others[i] != n && pingCounts[bucket] < K && ctx.Err() == nil {
			pingCounts[bucket]++
			n.pingAddress(ctx, others[i].Address())
		}
	}
	return ctx.Err()
}

// Close closes all nodes.
func (t *Testnet) Close() {
	for _, timer := range t.maintenanceTimers {
		timer.Stop()
	}
	for _, n := range t.Nodes {
		n.Close()
	}
}
