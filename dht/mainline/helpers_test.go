package mainline

import (
	"net/netip"
	"testing"
	"time"
)

var freeLoopbackPort = netip.AddrPortFrom(localhost, 0)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startTestnet(t *testing.T, nodeCount int) *Testnet {
	testnet := must(ListenTestnet(freeLoopbackPort, nil, nodeCount, time.Hour))
	t.Cleanup(testnet.Close)
	requireNoError(t, testnet.Join(t.Context()))
	return testnet
}

// startLoopbackNode starts a node on a free port, with a TTL of an hour unless c has one.
func startLoopbackNode(t *testing.T, c Config) *Node {
	c.Conn = must(AllowList{}.Listen(freeLoopbackPort))
	if c.TTL.Max == 0 {
		c.TTL = TTLLimits{time.Hour, time.Hour}
	}
	n := StartNode(c)
	t.Cleanup(n.Close)
	return n
}

func dialAddress(t *testing.T, address netip.AddrPort) *Client {
	client := must(Dial(t.Context(), Network{Bootstrap: []netip.AddrPort{address}}))
	t.Cleanup(client.Close)
	return client
}

// getAllValues returns the value of every replica that a lookup of key finds.
func getAllValues(t *testing.T, client *Client, key Key) (values []string) {
	t.Helper()
	requireNoError(t, client.Get(t.Context(), key, func(value []byte) bool {
		values = append(values, string(value))
		return false
	}))
	return values
}

func putWithTTL(t *testing.T, client *Client, key Key, value []byte, ttl time.Duration) (PutResult, error) {
	return client.PutUntil(t.Context(), must(client.FindPlacement(t.Context(), key)), value, time.Now().Add(ttl))
}

// waitUntil polls condition, and fails the test if it is still false after a minute.
func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until", description)
		}
	}
}
