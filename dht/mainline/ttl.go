package mainline

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/torrent/bencode"
)

// The methods of the TTL extension.
const (
	ttlLimitsMethod = "ttl_limits"
	ttlPutMethod    = "ttl_put"
)

// TTLLimits holds the TTLs of a node. Both are 0 if it lacks the TTL extension.
type TTLLimits struct {
	Default time.Duration `bencode:"default"` // of an item that is put without a TTL
	Max     time.Duration `bencode:"max"`
}

// A ttlPayload is the field v of a ttl_put, and without Value of its reply.
type ttlPayload struct {
	TTL   time.Duration `bencode:"ttl"`
	Value []byte        `bencode:"value,omitempty"`
}

// A Placement holds the K nodes closest to a key, and the TTL limits that each has
// confirmed. Its write tokens are valid for at least five minutes.
type Placement struct {
	key      Key
	contacts []contact
	limits   []TTLLimits // by index in contacts
}

// FindPlacement looks up the nodes that would store key, and queries their TTL
// limits. It sends no value. The error is [ErrNoReply] or that of ctx.
func (c *Client) FindPlacement(ctx context.Context, key Key) (*Placement, error) {
	result, err := c.node.runLookup(ctx, "get", key.Target(), itemAlpha, func(*krpc.Return) {})
	if err != nil {
		return nil, err
	}
	p := &Placement{key: key, contacts: result.contacts, limits: make([]TTLLimits, len(result.contacts))}
	var queries sync.WaitGroup
	for i, node := range p.contacts {
		queries.Go(func() { p.limits[i] = c.getTTLLimits(ctx, node.address) })
	}
	queries.Wait()
	return p, ctx.Err()
}

// getTTLLimits queries the node at address once, and caches the result.
func (c *Client) getTTLLimits(ctx context.Context, address netip.AddrPort) TTLLimits {
	cached, _ := c.ttlLimits.LoadOrStore(address, sync.OnceValue(func() (limits TTLLimits) {
		reply, err := c.node.sendQuery(ctx, address, ttlLimitsMethod, krpc.MsgArgs{})
		if err != nil || bencode.Unmarshal(reply.V, &limits) != nil || limits.Default <= 0 || limits.Default > limits.Max {
			return TTLLimits{}
		}
		return limits
	}))
	return cached.(func() TTLLimits)()
}

// Limits returns the maximum of each limit over the placement's nodes.
func (p *Placement) Limits() (limits TTLLimits) {
	for _, l := range p.limits {
		limits.Default = max(limits.Default, l.Default)
		limits.Max = max(limits.Max, l.Max)
	}
	return limits
}

// A PutResult holds the replies to [Client.PutUntil].
type PutResult struct {
	ReplicaCount int
	// Expiry is when the last replica expires, to within the network's delay. It is
	// later than the deadline if a node already stored the item for longer.
	Expiry   time.Time
	Failures []error // one for each node that sent an error reply or timed out
}

// PutUntil stores value until deadline. It sends value only to the nodes of p that
// have confirmed such a TTL. The error is [ErrNotStored] or that of ctx.
func (c *Client) PutUntil(ctx context.Context, p *Placement, value []byte, deadline time.Time) (PutResult, error) {
	args := p.key.signValue(value)
	sendTime := time.Now()
	ttl := deadline.Sub(sendTime)
	if ttl <= 0 {
		return PutResult{}, fmt.Errorf("%w: its lifetime elapsed before it was sent", ErrNotStored)
	}
	var contacts []contact
	for i, limits := range p.limits {
		if limits.Max >= ttl {
			contacts = append(contacts, p.contacts[i])
		}
	}
	if len(contacts) == 0 {
		return PutResult{}, fmt.Errorf("%w: none confirmed a TTL of %v", ErrNotStored, ttl)
	}
	args.V = ttlPayload{ttl, value}
	replies, failures, err := c.node.sendPuts(ctx, contacts, ttlPutMethod, args)
	for _, reply := range replies {
		remaining, _ := parseValue(reply.V).findField("ttl").asInt()
		ttl = max(ttl, time.Duration(remaining))
	}
	return PutResult{ReplicaCount: len(replies), Expiry: sendTime.Add(ttl), Failures: failures}, err
}
