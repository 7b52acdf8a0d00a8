package live_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/agents/tuner/live"
	"github.com/dhtsim/dhtsim/dht/mainline"
)

// No node fails, so every candidate is ideal and the estimator keeps the default.
func Example() {
	testnet, err := mainline.ListenTestnet(netip.MustParseAddrPort("127.0.0.1:0"), nil, 1, time.Hour)
	if err != nil {
		log.Fatal(err)
	}
	tuning, err := live.Tune(context.Background(), mainline.Network{Bootstrap: []netip.AddrPort{testnet.Nodes[0].Address()}}, live.Options{
		Problem:     tuner.Problem{MinShares: 2, MaxShares: 4, Default: tuner.ShareParams{Shares: 3, Threshold: 2}},
		Lifetime:    3 * time.Second,
		ObjectCount: 2,
	})
	testnet.Close()
	fmt.Println(tuning.Threshold, "of", tuning.Shares, "has similarity", tuning.Similarity, err)
	// Output: 2 of 3 has similarity 1 <nil>
}
