package mainline

import (
	"math/big"
	"net"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/anacrolix/dht/v2/krpc"
)

// findsClosestNodes reports whether 20 lookups each find the K closest of nodes.
func findsClosestNodes(t *testing.T, client *Client, nodes []*Node) bool {
	for i := range 20 {
		target := Key{byte(i)}.Target()
		computeDistance := func(n *Node) *big.Int {
			id := n.ID()
			return new(big.Int).Xor(new(big.Int).SetBytes(id[:]), new(big.Int).SetBytes(target[:]))
		}
		expected := slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return computeDistance(a).Cmp(computeDistance(b)) })
		actual := must(client.node.FindNode(t.Context(), target)).Closest
		if !slices.EqualFunc(actual, expected[:K], func(id ID, n *Node) bool { return id == n.ID() }) {
			return false
		}
	}
	return true
}

func TestTestnet_LookupsFindClosestNodesAndOmitClients(t *testing.T) {
	testnet := startTestnet(t, 50)
	client := dialAddress(t, testnet.Nodes[0].Address())
	if !findsClosestNodes(t, client, testnet.Nodes) {
		t.Error("a lookup missed one of the K closest nodes")
	}
	for _, n := range testnet.Nodes {
		if slices.ContainsFunc(n.server.Nodes(), func(c krpc.NodeInfo) bool { return ID(c.ID) == client.node.ID() }) {
			t.Fatal("a node added the client to its routing table")
		}
	}
}

func TestJoin_ConcurrentNodesFormOneNetwork(t *testing.T) {
	nodes := []*Node{startLoopbackNode(t, Config{})}
	bootstrap := []netip.AddrPort{nodes[0].Address()}
	var joins sync.WaitGroup
	for range 29 {
		n := startLoopbackNode(t, Config{Bootstrap: func() []netip.AddrPort { return bootstrap }})
		nodes = append(nodes, n)
		joins.Go(func() {
			if err := n.Join(t.Context()); err != nil {
				t.Error(err)
			}
			go n.RunMaintenance(t.Context())
		})
	}
	joins.Wait()
	waitUntil(t, "lookups from the last node are exact", func() bool { return findsClosestNodes(t, dialAddress(t, nodes[29].Address()), nodes) })
}

func TestStartNode_KeepsIDAcrossRestart(t *testing.T) {
	first := startLoopbackNode(t, Config{})
	other := startLoopbackNode(t, Config{})
	first.Close()
	restarted := StartNode(Config{Conn: must(AllowList{}.Listen(first.Address()))})
	defer restarted.Close()
	if restarted.ID() != first.ID() || other.ID() == first.ID() {
		t.Errorf("the ID is %x, and %x after a restart; another node has %x", first.ID(), restarted.ID(), other.ID())
	}
}

func TestGenerateIDInBucket_HasRequestedCommonPrefix(t *testing.T) {
	self := Key{1}.Target()
	for prefixBits := range 160 {
		if actual := countCommonPrefixBits(self, generateIDInBucket(self, prefixBits)); actual != prefixBits {
			t.Errorf("the common prefix has %d bits, expected %d", actual, prefixBits)
		}
	}
}

func TestNode_SurvivesMalformedRequests(t *testing.T) {
	n := startLoopbackNode(t, Config{})
	conn := must(AllowList{}.Listen(freeLoopbackPort))
	defer func() { _ = conn.Close() }()
	for _, packet := range []string{
		"", "d", "d1:ai1ee", "d1:q3:put1:t1:x1:y1:qe", "d1:q13:announce_peer1:t1:x1:y1:qe", "d1:q3:get1:t1:x1:y1:qe",
		"d1:ad1:vi1ee1:q7:ttl_put1:y1:qe", "d1:y99999999999999999999:qe", "d1:ade1:q3:get1:y1:qe",
	} {
		must(conn.WriteTo([]byte(packet), n.config.Conn.LocalAddr()))
	}
	dialAddress(t, n.Address())
	if count := n.ReadStats().MalformedPackets; count != 4 {
		t.Errorf("%d packets were counted as malformed, expected 4", count)
	}
}

// The node allows only 127.0.0.2, so the test's socket at 127.0.0.1 is outside its list.
func TestNode_IgnoresAddressesOutsideAllowList(t *testing.T) {
	n := startLoopbackNode(t, Config{Allow: AllowList{must(ParsePrefix("127.0.0.2"))}})
	conn := must(AllowList{}.Listen(freeLoopbackPort))
	defer func() { _ = conn.Close() }()
	token := n.storage.secret.issueToken(localhost, time.Now())
	for _, packet := range []string{"d1:q10:ttl_limits1:t1:x1:y1:qe", "d1:ad5:token8:" + string(token) + "1:v1:xe1:q3:put1:t1:x1:y1:qe"} {
		must(conn.WriteTo([]byte(packet), n.config.Conn.LocalAddr()))
	}
	waitUntil(t, "both packets are dropped", func() bool { return n.ReadStats().NotAllowedPackets == 2 })
	requireNoError(t, conn.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	if size, _, err := conn.ReadFrom(make([]byte, maxPacketSize)); err == nil || n.ReadStats().ItemCount != 0 {
		t.Errorf("the node replied with %d bytes, and stores %d items", size, n.ReadStats().ItemCount)
	}
	outside := startLoopbackNode(t, Config{})
	if n.pingAddress(t.Context(), outside.Address()) || outside.ReadStats().AcceptedPackets != 0 {
		t.Error("the node sent a packet to an address outside its allow list")
	}
}

func TestPeerLimiter_LimitsEachAddressAndItsOwnSize(t *testing.T) {
	limiter := newStorageConn(Config{PeerPacketRate: 10}).limiter
	now := time.Now()
	countAllowed := func(index int) (count int) {
		for limiter.allowPacket(netip.AddrFrom4([4]byte{127, 0, byte(index >> 8), byte(index)}), now) {
			count++
		}
		return count
	}
	for index := range maxTrackedPeers {
		if count := countAllowed(index); count != 20 {
			t.Fatalf("address %d has a burst of %d, expected 20", index, count)
		}
	}
	now = now.Add(time.Second)
	if tracked, untracked := countAllowed(0), countAllowed(maxTrackedPeers); tracked != 10 || untracked != 0 {
		t.Errorf("after 1s, %d packets of a tracked address and %d of a new one are allowed, expected 10 and 0", tracked, untracked)
	}
	now = now.Add(3 * time.Second)
	if count := countAllowed(maxTrackedPeers); count != 20 || len(limiter.buckets) != 1 {
		t.Errorf("after 4s, a new address has a burst of %d, and %d are tracked; expected 20 and 1", count, len(limiter.buckets))
	}
}

func TestNode_DropsPacketsAboveRateAndClientRetries(t *testing.T) {
	t.Parallel()
	n := startLoopbackNode(t, Config{PeerPacketRate: 20})
	client := dialAddress(t, n.Address())
	for n.ReadStats().RateLimitedPackets == 0 {
		if !client.node.pingAddress(t.Context(), n.Address()) {
			t.Fatal("a ping failed despite retransmission")
		}
	}
}

// The addresses are only parsed and compared: no socket is opened for them.
func TestParseAddress_AcceptsOnlyIPv4Literals(t *testing.T) {
	for text, expected := range map[string]string{
		"7000": "127.0.0.1:7000", ":7000": "127.0.0.1:7000", "LocalHost:1": "127.0.0.1:1", "127.8.9.10:0": "127.8.9.10:0", "192.0.2.1:7000": "192.0.2.1:7000",
		"": "", "127.0.0.1": "", "127.0.0.1:65536": "", "[::1]:7000": "", "node.example:7000": "",
	} {
		if actual, err := ParseAddress(text); (err == nil) != (expected != "") || err == nil && actual.String() != expected {
			t.Errorf("%q is parsed as %v (%v), expected %q", text, actual, err, expected)
		}
	}
}

func TestAllowList_DefaultsToLoopback(t *testing.T) {
	explicit := AllowList{must(ParsePrefix("192.0.2.9/24"))}
	for ip, expected := range map[string][2]bool{"127.1.2.3": {false, true}, "192.0.2.1": {true, false}, "2001:db8::1": {true, true}, "": {true, true}} {
		for i, allow := range []AllowList{nil, explicit} {
			if _, blocked := (blockList{allow}).Lookup(net.ParseIP(ip)); blocked != expected[i] {
				t.Errorf("%q with the allow list %v: blocked is %v", ip, allow, blocked)
			}
		}
	}
	if !(AllowList{}).isLoopbackOnly() || explicit.isLoopbackOnly() || (AllowList{must(ParsePrefix("127.0.0.0/7"))}).isLoopbackOnly() {
		t.Error("isLoopbackOnly must be true for the default list only")
	}
}
