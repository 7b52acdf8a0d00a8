package file

import (
	"bytes"
	"errors"
	"io"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

func (n *testNetwork) countItems() (count int) {
	for _, node := range n.nodes {
		count += node.ReadStats().ItemCount
	}
	return count
}

func TestFile_SurvivesDeparturesAndExpiresUnlessExtended(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	options := SealOptions{Shares: 10, Threshold: 7, Lifetime: 20 * time.Second}
	n := startNetwork(t, 30, time.Hour)
	plaintext := generateRandomBytes(100_000)
	extended, _ := n.mustSeal(plaintext, options)
	expiring, result := n.mustSeal(plaintext, options)
	must(Extend(t.Context(), bytes.NewReader(extended), n.Network, time.Hour))
	for _, node := range n.nodes[20:] {
		node.Close()
	}
	n.assertOpen(expiring, plaintext, nil)
	time.Sleep(time.Until(result.Expiry.Add(2 * time.Second)))
	n.assertOpen(expiring, nil, ErrTooFewShares)
	n.assertOpen(extended, plaintext, nil)
	if _, err := Extend(t.Context(), bytes.NewReader(expiring), n.Network, time.Hour); !errors.Is(err, ErrTooFewShares) {
		t.Errorf("extending an expired file returned %v", err)
	}
}

func TestSeal_UsesRequestedOrDefaultLifetime(t *testing.T) {
	n := &testNetwork{t: t}
	n.addNode(mainline.StartNode, mainline.Config{TTL: mainline.TTLLimits{Default: time.Hour, Max: 5 * time.Hour}})
	for requested, expected := range map[time.Duration]time.Duration{0: time.Hour, time.Minute: time.Minute, 5 * time.Hour: 5 * time.Hour} {
		if _, result := n.mustSeal(nil, SealOptions{3, 2, requested}); result.Expiry.Sub(result.StartTime) != expected {
			t.Errorf("a request for %v gave a lifetime of %v, expected %v", requested, result.Expiry.Sub(result.StartTime), expected)
		}
	}
}

func TestSeal_StoresAndWritesNothingWithoutConfirmedLifetime(t *testing.T) {
	limited := startNetwork(t, 3, time.Hour)
	standard := &testNetwork{t: t}
	standard.addNode(mainline.StartStandardNode, mainline.Config{TTL: mainline.TTLLimits{Default: 5 * time.Hour}})
	for expected, n := range map[string]*testNetwork{"confirm at most 1h": limited, "confirm no TTL": standard} {
		var sealed bytes.Buffer
		_, err := Seal(t.Context(), &sealed, strings.NewReader("x"), n.Network, SealOptions{10, 7, 2 * time.Hour})
		if !errors.Is(err, keystore.ErrLifetime) || !strings.Contains(err.Error(), expected) || sealed.Len() > 0 {
			t.Errorf("Seal wrote %d bytes and returned %v, expected an error with %q", sealed.Len(), err, expected)
		}
	}
	if count := limited.countItems(); count != 0 {
		t.Errorf("the nodes store %d items", count)
	}
}

func TestSeal_ReportsRejectedPuts(t *testing.T) {
	n := &testNetwork{t: t}
	n.addNode(mainline.StartNode, mainline.Config{TTL: mainline.TTLLimits{Default: time.Hour, Max: time.Hour}, MaxItems: 4})
	sealFiveShares := func() (StoreResult, error) {
		return Seal(t.Context(), io.Discard, strings.NewReader("x"), n.Network, SealOptions{Shares: 5, Threshold: 3})
	}
	if result := must(sealFiveShares()); result.FoundCount != 4 || len(result.Failures) != 1 {
		t.Errorf("found %d shares with the failures %v, expected 4 shares and 1 failure", result.FoundCount, result.Failures)
	}
	if _, err := sealFiveShares(); !errors.Is(err, ErrTooFewShares) || !strings.Contains(err.Error(), "the store is full") {
		t.Errorf("on a full node, Seal returned %v", err)
	}
}

// With fewer than K nodes, each receives the requests for every share.
func TestSeal_MaxSharesStayWithinDefaultRateLimit(t *testing.T) {
	testnet := must(mainline.ListenTestnet(freeLoopbackPort, nil, 2, time.Hour))
	defer testnet.Close()
	if err := testnet.Join(t.Context()); err != nil {
		t.Fatal(err)
	}
	n := &testNetwork{t: t, Network: mainline.Network{Bootstrap: []netip.AddrPort{testnet.Nodes[0].Address()}}}
	sealed, _ := n.mustSeal([]byte("x"), SealOptions{Shares: vanish.MaxShares, Threshold: vanish.MaxShares})
	n.assertOpen(sealed, []byte("x"), nil)
	if count := testnet.Nodes[0].ReadStats().RateLimitedPackets; count != 0 {
		t.Errorf("the node dropped %d packets", count)
	}
}

func TestExtend_RestoresLostSharesAndNeverShortensLifetime(t *testing.T) {
	n := &testNetwork{t: t}
	limits := mainline.TTLLimits{Default: time.Hour, Max: 5 * time.Hour}
	n.addNode(mainline.StartNode, mainline.Config{TTL: limits, MaxItems: 3})
	var sealed bytes.Buffer
	must(Seal(t.Context(), &sealed, strings.NewReader("x"), n.Network, SealOptions{Shares: 5, Threshold: 3}))
	added := n.addNode(mainline.StartNode, mainline.Config{TTL: limits})
	for _, lifetime := range []time.Duration{3 * time.Hour, time.Minute} {
		result := must(Extend(t.Context(), bytes.NewReader(sealed.Bytes()), n.Network, lifetime))
		if remaining := time.Until(result.Expiry).Round(time.Hour); result.FoundCount != 5 || remaining != 3*time.Hour {
			t.Errorf("after extending by %v, %d shares were found and %v remain; expected 5 and 3h", lifetime, result.FoundCount, remaining)
		}
	}
	if count := added.ReadStats().ItemCount; count != 5 {
		t.Errorf("the added node stores %d shares, expected 5", count)
	}
}

// The old replicas are on a node with a short maximum TTL, and the only node with a
// long one is full.
func TestExtend_FailsIfTooFewSharesAreStoredAgain(t *testing.T) {
	n := startNetwork(t, 1, time.Hour)
	sealed, _ := n.mustSeal(nil, SealOptions{Shares: 3, Threshold: 2})
	n.addNode(mainline.StartNode, mainline.Config{TTL: mainline.TTLLimits{Default: time.Hour, Max: 5 * time.Hour}, MaxItems: 1})
	if _, err := Extend(t.Context(), bytes.NewReader(sealed), n.Network, 3*time.Hour); err == nil || !strings.Contains(err.Error(), "was not extended") {
		t.Errorf("Extend returned %v", err)
	}
}
