package file

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/sim"
)

const chunkSize = 64 << 10 // age's

var freeLoopbackPort = netip.MustParseAddrPort("127.0.0.1:0")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A testNetwork is a set of nodes, and the bootstrap addresses of its clients.
type testNetwork struct {
	mainline.Network
	t     testing.TB
	nodes []*mainline.Node
}

// startNetwork starts nodeCount nodes without a rate limit, whose default and maximum
// TTL is ttl. The first is the bootstrap node.
func startNetwork(t testing.TB, nodeCount int, ttl time.Duration) *testNetwork {
	n := &testNetwork{t: t}
	for range nodeCount {
		n.addNode(mainline.StartNode, mainline.Config{TTL: mainline.TTLLimits{Default: ttl, Max: ttl}})
	}
	return n
}

// addNode starts a node, and adds it to the routing tables of the others.
func (n *testNetwork) addNode(startNode func(mainline.Config) *mainline.Node, c mainline.Config) *mainline.Node {
	c.Conn = must(n.Allow.Listen(freeLoopbackPort))
	node := startNode(c)
	n.t.Cleanup(node.Close)
	if err := node.PopulateTable(n.t.Context(), n.nodes); err != nil {
		n.t.Fatal(err)
	}
	n.nodes = append(n.nodes, node)
	n.Bootstrap = []netip.AddrPort{n.nodes[0].Address()}
	return node
}

// mustSeal seals plaintext, and fails unless all shares are retrievable.
func (n *testNetwork) mustSeal(plaintext []byte, options SealOptions) ([]byte, StoreResult) {
	n.t.Helper()
	var sealed bytes.Buffer
	result, err := Seal(n.t.Context(), &sealed, bytes.NewReader(plaintext), n.Network, options)
	if err != nil || result.FoundCount != options.Shares {
		n.t.Fatalf("found %d of %d shares: %v", result.FoundCount, options.Shares, err)
	}
	return sealed.Bytes(), result
}

// sealWithOneShare seals plaintext with N = T = 1 and the default lifetime.
func (n *testNetwork) sealWithOneShare(plaintext []byte) []byte {
	n.t.Helper()
	sealed, _ := n.mustSeal(plaintext, SealOptions{Shares: 1, Threshold: 1})
	return sealed
}

// assertOpen checks the results of both Open and VerifyAndOpen.
func (n *testNetwork) assertOpen(sealed, expected []byte, expectedErr error) {
	n.t.Helper()
	var streamed, verified bytes.Buffer
	err := Open(n.t.Context(), &streamed, bytes.NewReader(sealed), n.Network)
	if !errors.Is(err, expectedErr) || err == nil && !bytes.Equal(streamed.Bytes(), expected) {
		n.t.Fatalf("Open returned %d bytes and %v, expected %d and %v", streamed.Len(), err, len(expected), expectedErr)
	}
	err = VerifyAndOpen(n.t.Context(), &verified, io.NewSectionReader(bytes.NewReader(sealed), 0, int64(len(sealed))), n.Network)
	if !errors.Is(err, expectedErr) || !bytes.Equal(verified.Bytes(), expected) {
		n.t.Fatalf("VerifyAndOpen returned %d bytes and %v, expected %d and %v", verified.Len(), err, len(expected), expectedErr)
	}
}

func generateRandomBytes(size int) []byte {
	random := sim.NewStream(1, "test", size)
	data := make([]byte, size)
	must(random.ChaCha8().Read(data))
	return data
}

// The version 1 sample represents the files that users hold. Never regenerate it.
const samplePlaintext = "This message will self-destruct.\n"

func readSample() []byte { return must(os.ReadFile("testdata/version1.vdo")) }

// putSampleShares stores the sample's shares with standard BEP 44 puts, as the first
// release did.
func (n *testNetwork) putSampleShares() {
	client := must(mainline.Dial(n.t.Context(), n.Network))
	defer client.Close()
	for pair := range slices.Chunk(strings.Fields(string(must(os.ReadFile("testdata/version1.shares")))), 2) {
		if err := client.Put(n.t.Context(), mainline.Key(must(hex.DecodeString(pair[0]))), must(hex.DecodeString(pair[1]))); err != nil {
			n.t.Fatal(err)
		}
	}
}
