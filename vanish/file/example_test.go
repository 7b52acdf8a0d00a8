package file_test

import (
	"bytes"
	"context"
	"log"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/vanish/file"
)

func Example() {
	ctx := context.Background()
	testnet, err := mainline.ListenTestnet(netip.MustParseAddrPort("127.0.0.1:0"), nil, 12, 8*time.Hour)
	exitOnError(err)
	defer testnet.Close()
	exitOnError(testnet.Join(ctx))
	network := mainline.Network{Bootstrap: []netip.AddrPort{testnet.Nodes[0].Address()}}

	var sealed bytes.Buffer
	_, err = file.Seal(ctx, &sealed, strings.NewReader("Meet me at noon."), network, file.SealOptions{Shares: 10, Threshold: 7, Lifetime: 3 * time.Hour})
	exitOnError(err)
	exitOnError(file.Open(ctx, os.Stdout, &sealed, network))
	// Output: Meet me at noon.
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
