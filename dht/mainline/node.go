package mainline

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/anacrolix/dht/v2"
	"github.com/anacrolix/dht/v2/krpc"
	"github.com/anacrolix/log"
	"golang.org/x/time/rate"
)

// K is the bucket size, and the number of replicas of an item.
const K = 8

// The default limits of the nodes that dhtsim's commands start.
const (
	DefaultMaxItems       = 50_000 // at most about 70 MB
	DefaultPeerPacketRate = 1000
)

// An ID is a 160-bit node ID or lookup target.
type ID [20]byte

// A Config holds the parameters of a node.
type Config struct {
	Conn  net.PacketConn // its addresses must be [net.UDPAddr]; the node closes it
	ID    ID             // if zero, StartNode derives it from the address
	Allow AllowList
	// Bootstrap returns the addresses to query whenever the routing table is empty.
	// If it is nil, the node waits for other nodes to contact it.
	Bootstrap func() []netip.AddrPort

	TTL            TTLLimits
	MaxItems       int // 0 for DefaultMaxItems
	PeerPacketRate int // packets per second from one IP address; 0 for no limit
}

// A Node is a DHT node. It is safe for concurrent use.
type Node struct {
	server  *dht.Server
	storage *storageConn // nil in a standard node, and in a Client
	config  Config
	// sendQuery returns the reply, a [krpc.Error] for an error reply, or another error.
	sendQuery func(ctx context.Context, to netip.AddrPort, method string, args krpc.MsgArgs) (*krpc.Return, error)
}

// StartNode returns a node that answers queries. It starts no lookup before
// [Node.Join] or [Node.MaintainTable].
func StartNode(c Config) *Node {
	c.ID = cmp.Or(c.ID, c.Allow.deriveNodeID(toAddrPort(c.Conn.LocalAddr())))
	c.MaxItems = cmp.Or(c.MaxItems, DefaultMaxItems)
	storage := newStorageConn(c)
	c.Conn = storage
	n := newNode(c)
	n.storage = storage
	started := make(chan struct{}) // a query can arrive before n.server is set
	defer close(started)
	n.startServer(dht.ServerConfig{OnQuery: func(request *krpc.Msg, from net.Addr) bool {
		if !isLookup(request) {
			return patchRequest(request, from)
		}
		go func() { // the library holds its lock during OnQuery
			<-started
			storage.answerLookup(request, from, n.server.Nodes())
		}()
		return false
	}})
	return n
}

// StartStandardNode returns a node whose routing and storage are entirely the
// library's, as a reference implementation of BEP 44. Its items expire after
// c.TTL.Default. It lacks the TTL extension, the limits of c and [Node.ReadStats], and
// does not overwrite values.
func StartStandardNode(c Config) *Node {
	n := newNode(c)
	n.startServer(dht.ServerConfig{Exp: c.TTL.Default, OnQuery: patchRequest})
	return n
}

func newNode(c Config) *Node {
	n := &Node{config: c}
	n.sendQuery = func(ctx context.Context, to netip.AddrPort, method string, args krpc.MsgArgs) (*krpc.Return, error) {
		return n.queryServer(ctx, to, method, dht.QueryInput{MsgArgs: args})
	}
	return n
}

// disableLibraryLogger disables the library's global logger, which prints packets
// that it cannot parse. Such a packet may contain a share.
var disableLibraryLogger = sync.OnceFunc(func() { log.Default.SetHandlers() })

// startServer overrides every default of the library that would open a socket,
// resolve public routers, or share a rate limit with the rest of the process.
func (n *Node) startServer(s dht.ServerConfig) {
	disableLibraryLogger()
	s.Conn = n.config.Conn
	s.NodeId = krpc.ID(n.config.ID)
	s.IPBlocklist = blockList{n.config.Allow}
	s.Logger = log.Default
	s.NoSecurity = true // BEP 42 derives IDs from public addresses
	s.SendLimiter = rate.NewLimiter(rate.Inf, 0)
	s.StartingNodes = n.listStartingNodes
	var err error
	if n.server, err = dht.NewServer(&s); err != nil {
		panic(err) // NewServer fails only if it opens a socket, and s.Conn is set
	}
}

func (n *Node) listStartingNodes() (addresses []dht.Addr, _ error) {
	if n.config.Bootstrap == nil {
		// The library leaks a goroutine if the list is empty.
		return []dht.Addr{dht.NewAddr(n.config.Conn.LocalAddr())}, nil
	}
	for _, address := range n.config.Bootstrap() {
		addresses = append(addresses, toLibraryAddress(address))
	}
	return addresses, nil
}

func isLookup(request *krpc.Msg) bool {
	return request.A != nil && (request.Q == "find_node" || request.Q == "get")
}

// patchRequest works around two bugs of the library, and returns false to drop request.
// The library panics on some requests without arguments, and it answers a lookup with
// the contacts closest to InfoHash instead of Target.
func patchRequest(request *krpc.Msg, _ net.Addr) bool {
	if isLookup(request) {
		request.A.InfoHash = request.A.Target
	}
	return request.A != nil
}

// queryServer sends a query through the library, with the results of Node.sendQuery.
func (n *Node) queryServer(ctx context.Context, to netip.AddrPort, method string, input dht.QueryInput) (*krpc.Return, error) {
	switch result := n.server.Query(ctx, toLibraryAddress(to), method, input); {
	case result.Err != nil:
		return nil, result.Err
	case result.Reply.E != nil:
		return nil, *result.Reply.E
	case result.Reply.R == nil:
		return nil, *newProtocolError("the reply has no result")
	default:
		return result.Reply.R, nil
	}
}

// pingAddress reports whether a node replies. The library then adds it to the table.
func (n *Node) pingAddress(ctx context.Context, address netip.AddrPort) bool {
	_, err := n.sendQuery(ctx, address, "ping", krpc.MsgArgs{})
	return err == nil
}

func toLibraryAddress(address netip.AddrPort) dht.Addr {
	return dht.NewAddr(net.UDPAddrFromAddrPort(address))
}

// ID returns the node's ID.
func (n *Node) ID() ID { return n.server.ID() }

// Address returns the local address of the node's socket.
func (n *Node) Address() netip.AddrPort { return toAddrPort(n.config.Conn.LocalAddr()) }

// MaintenanceInterval is the delay between two rounds of [Node.MaintainTable].
const MaintenanceInterval = time.Minute

// MaintainTable runs the library's bootstrap and bucket refresh until n is closed.
func (n *Node) MaintainTable() { n.server.TableMaintainer() }

// Close erases the node's items and closes its socket, without notifying its contacts.
func (n *Node) Close() {
	n.server.Close()
	_ = n.config.Conn.Close() // the server closes it too, but asynchronously
}

// Stats holds the gauges and counters of a node.
type Stats struct {
	ContactCount, ItemCount       int
	StoredPuts, RejectedPuts      uint64
	ExpiredItems, AcceptedPackets uint64
	NotAllowedPackets             uint64 // dropped: the source is outside Config.Allow
	RateLimitedPackets            uint64 // dropped: the source exceeded Config.PeerPacketRate
	MalformedPackets              uint64 // dropped: not a KRPC message
}

// ReadStats returns the current values of the node's gauges and counters.
func (n *Node) ReadStats() Stats {
	s := n.storage
	itemCount, expiredCount := s.store.countItems()
	return Stats{
		ContactCount:       len(n.server.Nodes()),
		ItemCount:          itemCount,
		StoredPuts:         s.storedCount.Load(),
		RejectedPuts:       s.rejectedCount.Load(),
		ExpiredItems:       expiredCount,
		AcceptedPackets:    s.acceptedCount.Load(),
		NotAllowedPackets:  s.notAllowedCount.Load(),
		RateLimitedPackets: s.rateLimitedCount.Load(),
		MalformedPackets:   s.malformedCount.Load(),
	}
}
