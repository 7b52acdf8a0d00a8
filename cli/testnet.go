package cli

import (
	"fmt"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/mainline"
)

// maxTestnetNodes bounds the resources of a testnet: a socket and about 300 kB per node.
const maxTestnetNodes = 2000

// A readyOutput is the JSON output of testnet and node.
type readyOutput struct {
	Ready     bool   `json:"ready"`
	Bootstrap string `json:"bootstrap"`
	Metrics   string `json:"metrics,omitempty"` // the URL of node --metrics
}

func newTestnetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "testnet",
		Short: "Run a network of real DHT nodes on this machine",
		Long: `Run a network of the nodes of "dhtsim node" in one process, print "ready" once
they have joined, and continue until Ctrl-C. They keep items in memory only.`,
		Example: "  dhtsim testnet --nodes 30 --expiry 20s --listen 127.0.0.1:7000",
		Args:    requireArgCount(0, 0),
	}
	nodeCount := cmd.Flags().Int("nodes", 30, fmt.Sprintf("run `N` nodes, at most %d", maxTestnetNodes))
	ttl := cmd.Flags().Duration("expiry", 2*time.Hour, "use `TIME`, such as 20s or 8h, as the default and maximum TTL of an item")
	listen := cmd.Flags().String("listen", "127.0.0.1:7000", "run the first node at `HOST:PORT`; the others use free ports")
	var flags networkFlags
	flags.addAllowFlag(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		network, networkErr := flags.parseNetwork()
		address, err := mainline.ParseAddress(*listen)
		switch {
		case networkErr != nil:
			return networkErr
		case err != nil:
			return fmt.Errorf("--listen %.120q: %w", *listen, err)
		case *nodeCount < 1 || *nodeCount > maxTestnetNodes:
			return fmt.Errorf("--nodes %d: expected 1 to %d", *nodeCount, maxTestnetNodes)
		case *ttl <= 0:
			return fmt.Errorf("--expiry %v: expected a duration above 0, such as 20s", *ttl)
		}
		testnet, err := mainline.ListenTestnet(address, network.Allow, *nodeCount, *ttl)
		if err != nil {
			return fmt.Errorf("--listen %s: %w", *listen, err)
		}
		defer testnet.Close()
		return serveTestnet(cmd, testnet, *asJSON)
	}
	return cmd
}

func serveTestnet(cmd *cobra.Command, testnet *mainline.Testnet, asJSON bool) error {
	ctx, stop := newTerminationContext(cmd)
	defer stop()
	if testnet.Join(ctx) != nil {
		return nil // a signal is the normal way to stop, even before the nodes are ready
	}
	if err := printReady(cmd, testnet.Nodes[0].Address(), "", asJSON); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// printReady reports that the node at address has joined. metricsURL may be empty.
func printReady(cmd *cobra.Command, address netip.AddrPort, metricsURL string, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, readyOutput{Ready: true, Bootstrap: address.String(), Metrics: metricsURL})
	}
	cmd.PrintErrf("Use --bootstrap %s; Ctrl-C stops.\n", address)
	return printText(cmd, "ready\n")
}
