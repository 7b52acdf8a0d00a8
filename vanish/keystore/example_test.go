package keystore_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/vanish"
	"github.com/dhtsim/dhtsim/vanish/keystore"
)

func Example() {
	ctx := context.Background()
	testnet, err := mainline.ListenTestnet(netip.MustParseAddrPort("127.0.0.1:0"), nil, 3, time.Hour)
	exitOnError(err)
	defer testnet.Close()
	exitOnError(testnet.Join(ctx))
	network := mainline.Network{Bootstrap: []netip.AddrPort{testnet.Nodes[0].Address()}}
	ticket, shares, err := vanish.SplitKey(rand.Reader, []byte(rand.Text()), 5, 4)
	exitOnError(err)

	_, err = keystore.NewPlan(ctx, network, shares, 3*time.Hour)
	fmt.Println(err)

	plan, err := keystore.NewPlan(ctx, network, shares, 30*time.Minute)
	exitOnError(err)
	defer plan.Close()
	receipt, err := plan.StoreShares(ctx)
	exitOnError(err)
	fmt.Println(receipt.ReplicaCount, "replicas for", receipt.Expiry.Sub(receipt.StartTime))

	client, err := mainline.Dial(ctx, network)
	exitOnError(err)
	defer client.Close()
	collector, err := keystore.FetchShares(ctx, client, &ticket, ticket.Shares)
	exitOnError(err)
	fmt.Println(collector.ShareCount(), "shares found")
	// Output:
	// the network cannot give the lifetime of 3h: its nodes confirm at most 1h. Nothing was stored
	// 15 replicas for 30m0s
	// 5 shares found
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
