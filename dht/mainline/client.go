package mainline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/anacrolix/dht/v2"
	"github.com/anacrolix/dht/v2/krpc"
)

// A client retransmits a query, and times out after two seconds like the library.
const (
	clientAttempts      = 4
	clientRetryInterval = 500 * time.Millisecond
)

// A Network holds what a client needs to connect to a DHT.
type Network struct {
	Bootstrap []netip.AddrPort
	Allow     AllowList
}

// A Client is a read-only node, as in BEP 43: other nodes do not add it to their
// tables. It is intended for one short task, because it never again queries an
// address that has timed out. It is safe for concurrent use.
type Client struct {
	node      *Node
	timedOut  sync.Map // the keys are netip.AddrPort
	ttlLimits sync.Map // netip.AddrPort to func() TTLLimits
}

// Dial returns a client after a bootstrap node has replied. The error is [ErrNoReply]
// if none does.
func Dial(ctx context.Context, network Network) (*Client, error) {
	localIP := netip.IPv4Unspecified()
	if network.Allow.isLoopbackOnly() {
		localIP = localhost
	}
	conn, err := network.Allow.Listen(netip.AddrPortFrom(localIP, 0))
	if err != nil {
		return nil, err
	}
	c := &Client{node: newNode(Config{Conn: conn, Allow: network.Allow, Bootstrap: func() []netip.AddrPort { return network.Bootstrap }})}
	c.node.startServer(dht.ServerConfig{Passive: true, QueryResendDelay: func() time.Duration { return clientRetryInterval }})
	c.node.sendQuery = c.sendQueryWithRetries
	if !c.node.pingBootstrapNodes(ctx) {
		c.Close()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w at %v", ErrNoReply, network.Bootstrap))
	}
	return c, nil
}

func (c *Client) sendQueryWithRetries(ctx context.Context, to netip.AddrPort, method string, args krpc.MsgArgs) (*krpc.Return, error) {
	if _, found := c.timedOut.Load(to); found {
		return nil, dht.TransactionTimeout
	}
	reply, err := c.node.queryServer(ctx, to, method, dht.QueryInput{MsgArgs: args, NumTries: clientAttempts})
	if errors.Is(err, dht.TransactionTimeout) {
		c.timedOut.Store(to, true)
	}
	return reply, err
}

// Get is [Node.Get].
func (c *Client) Get(ctx context.Context, key Key, accept func(value []byte) bool) error {
	return c.node.Get(ctx, key, accept)
}

// Put is [Node.Put]. Use [Client.PutUntil] for a value that must expire.
func (c *Client) Put(ctx context.Context, key Key, value []byte) error {
	return c.node.Put(ctx, key, value)
}

// Close closes the client's socket.
func (c *Client) Close() { c.node.Close() }
