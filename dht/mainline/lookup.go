package mainline

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"

	nearest "github.com/anacrolix/dht/v2/k-nearest-nodes"
	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/dht/v2/traversal"
)

// The concurrency of find_node and get lookups, as in the library's own.
const (
	nodeAlpha = 3
	itemAlpha = 15
)

// ErrNoReply means that no node replied to any request.
var ErrNoReply = errors.New("no node answered")

// A LookupResult is the result of an iterative lookup.
type LookupResult struct {
	Closest                  []ID // up to K nodes that replied, closest first
	RequestCount, ReplyCount int

	contacts []contact // the same nodes as Closest
}

// A contact is a node that has replied.
type contact struct {
	address netip.AddrPort
	token   string // for a put; empty after find_node
}

// FindNode looks up the nodes closest to target. The error is [ErrNoReply] or that of ctx.
func (n *Node) FindNode(ctx context.Context, target ID) (LookupResult, error) {
	return n.runLookup(ctx, "find_node", target, nodeAlpha, func(*krpc.Return) {})
}

// runLookup runs the library's traversal, and calls onReply with each reply. Those
// calls may be concurrent, and all complete before runLookup returns.
func (n *Node) runLookup(ctx context.Context, method string, target ID, alpha int, onReply func(*krpc.Return)) (LookupResult, error) {
	startingNodes, err := n.server.TraversalStartingNodes()
	if err != nil {
		return LookupResult{}, ErrNoReply
	}
	var requestCount, replyCount atomic.Int64
	operation := traversal.Start(traversal.OperationInput{
		Target: krpc.ID(target), Alpha: alpha, K: K, NodeFilter: n.server.TraversalNodeFilter,
		DoQuery: func(ctx context.Context, to krpc.NodeAddr) traversal.QueryResult {
			requestCount.Add(1)
			reply, err := n.sendQuery(ctx, toAddrPort(to.UDP()), method, krpc.MsgArgs{Target: krpc.ID(target)})
			if err != nil {
				return traversal.QueryResult{}
			}
			replyCount.Add(1)
			onReply(reply)
			return traversal.QueryResult{ResponseFrom: &krpc.NodeInfo{ID: reply.ID, Addr: to}, Nodes: reply.Nodes, ClosestData: reply.Token}
		},
	})
	operation.AddNodes(startingNodes)
	for range 2 { // the first signal may have been sent before AddNodes
		select {
		case <-operation.Stalled():
		case <-ctx.Done():
		}
	}
	operation.Stop()
	<-operation.Stopped()

	result := LookupResult{RequestCount: int(requestCount.Load()), ReplyCount: int(replyCount.Load())}
	operation.Closest().Range(result.appendContact)
	if ctx.Err() == nil && result.ReplyCount == 0 {
		return result, ErrNoReply
	}
	return result, ctx.Err()
}

func (r *LookupResult) appendContact(node nearest.Elem) {
	c := contact{address: toAddrPort(node.Addr.UDP())}
	if token := node.Data.(*string); token != nil {
		c.token = *token
	}
	r.Closest = append(r.Closest, ID(node.ID))
	r.contacts = append(r.contacts, c)
}
