package mainline_test

import (
	"context"
	"fmt"
	"log"
	"net/netip"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
)

func Example() {
	ctx := context.Background()
	testnet, err := mainline.ListenTestnet(netip.MustParseAddrPort("127.0.0.1:0"), nil, 12, time.Hour)
	exitOnError(err)
	defer testnet.Close()
	exitOnError(testnet.Join(ctx))

	client, err := mainline.Dial(ctx, mainline.Network{Bootstrap: []netip.AddrPort{testnet.Nodes[0].Address()}})
	exitOnError(err)
	defer client.Close()
	key := mainline.Key{42}
	placement, err := client.FindPlacement(ctx, key)
	exitOnError(err)
	fmt.Println("maximum TTL:", placement.Limits().Max)
	_, err = client.PutUntil(ctx, placement, []byte("hello"), time.Now().Add(10*time.Minute))
	exitOnError(err)
	exitOnError(client.Get(ctx, key, func(value []byte) bool {
		fmt.Println(string(value))
		return true
	}))
	// Output:
	// maximum TTL: 1h0m0s
	// hello
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
