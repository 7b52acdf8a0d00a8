package mainline

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const joinRetryInterval = time.Second

// Join waits until a bootstrap node replies, and fills the routing table with
// lookups. It returns at once if n has no Bootstrap, and fails only if ctx ends.
func (n *Node) Join(ctx context.Context) error {
	if n.config.Bootstrap == nil {
		return nil
	}
	for !n.pingBootstrapNodes(ctx) {
		if err := sleepWithContext(ctx, joinRetryInterval); err != nil {
			return err
		}
	}
	n.refreshBuckets(ctx)
	return ctx.Err()
}

// RunMaintenance maintains the routing table, and returns when ctx ends. The caller
// must then close n. Nodes that join concurrently can miss each other, so it repeats
// the lookups of [Node.Join] with exponential backoff before [Node.MaintainTable].
func (n *Node) RunMaintenance(ctx context.Context) {
	for delay := joinRetryInterval / 2; delay < MaintenanceInterval; delay *= 2 {
		if sleepWithContext(ctx, delay) != nil {
			return
		}
		n.refreshBuckets(ctx)
	}
	go n.MaintainTable()
	<-ctx.Done()
}

// pingBootstrapNodes pings all bootstrap nodes, and reports whether any replied.
func (n *Node) pingBootstrapNodes(ctx context.Context) bool {
	var pings sync.WaitGroup
	var replied atomic.Bool
	for _, address := range n.config.Bootstrap() {
		pings.Go(func() {
			if n.pingAddress(ctx, address) {
				replied.Store(true)
			}
		})
	}
	pings.Wait()
	return replied.Load()
}

// refreshBuckets implements Kademlia's join: a lookup of the node's own ID, and then
// of a random ID in each bucket up to that of its K-th closest neighbour.
func (n *Node) refreshBuckets(ctx context.Context) {
	self := n.ID()
	result, err := n.FindNode(ctx, self)
	neighbours := slices.DeleteFunc(result.Closest, func(id ID) bool { return id == self })
	if errors.Is(err, ErrNoReply) || len(neighbours) == 0 {
		return
	}
	var lookups sync.WaitGroup
	for bucket := range countCommonPrefixBits(self, neighbours[len(neighbours)-1]) + 1 {
		lookups.Go(func() { _, _ = n.FindNode(ctx, generateIDInBucket(self, bucket)) }) // only the effect on the table matters
	}
	lookups.Wait()
}

// countCommonPrefixBits returns the index of the bucket of other in the table of self.
func countCommonPrefixBits(self, other ID) int {
	for i := range self {
		if difference := self[i] ^ other[i]; difference != 0 {
			return 8*i + bits.LeadingZeros8(difference)
		}
	}
	return 8 * len(self)
}

// generateIDInBucket returns a random ID that has exactly prefixBits leading bits in
// common with self.
func generateIDInBucket(self ID, prefixBits int) (id ID) {
	_, _ = rand.Read(id[prefixBits/8:]) // it never fails
	id[prefixBits/8] = (id[prefixBits/8] | 0x80) >> (prefixBits % 8)
	subtle.XORBytes(id[:], id[:], self[:])
	return id
}

// sleepWithContext waits for duration, or returns the error of ctx if that ends first.
func sleepWithContext(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
