package cli

import (
	"fmt"
	"net/netip"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/mainline"
)

const (
	// defaultItemTTL is Vanish's timeout. It applies if a put requests no TTL.
	defaultItemTTL = 8 * time.Hour
	// minPeerPacketRate lets a client's retransmissions of its concurrent lookups through.
	minPeerPacketRate = 20
	maxPeerPacketRate = 1_000_000
)

// nodeFlags holds the flags of the node command.
type nodeFlags struct {
	*networkFlags
	listen, metricsAddress   string
	maxTTL                   *time.Duration
	maxItems, peerPacketRate int
	asJSON                   *bool
}

func newNodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "node",
		Short: "Run one real DHT node, for seal and open",
		Long: `Run one node of a private DHT, print "ready" once it has joined, and continue until
Ctrl-C or SIGTERM. The first node of a network needs no --bootstrap. The node keeps
items in memory only, and overwrites each when its TTL ends.

Packets are neither encrypted nor authenticated. Run nodes only on hosts that you
trust, over an encrypted overlay such as WireGuard, and pass its prefix to --allow.`,
		Example: `  dhtsim node --listen 10.8.0.1:7000 --allow 10.8.0.0/24
  dhtsim node --listen 10.8.0.2:7000 --allow 10.8.0.0/24 --bootstrap 10.8.0.1:7000 --metrics 9100`,
		Args: requireArgCount(0, 0),
	}
	f := nodeFlags{networkFlags: addNetworkFlags(cmd), asJSON: addJSONFlag(cmd)}
	cmd.Flags().StringVar(&f.listen, "listen", "127.0.0.1:7000", "listen on UDP at `HOST:PORT`")
	cmd.Flags().StringVar(&f.metricsAddress, "metrics", "", "serve /metrics to Prometheus at `HOST:PORT`; a bare port means 127.0.0.1")
	f.maxTTL = addLifetimeFlag(cmd, "max-lifetime", 24*time.Hour, "reject items whose TTL exceeds `TIME`")
	cmd.Flags().IntVar(&f.maxItems, "max-items", mainline.DefaultMaxItems, "reject new items while `N` are stored; each takes at most 1.4 kB")
	cmd.Flags().IntVar(&f.peerPacketRate, "rate", mainline.DefaultPeerPacketRate, "accept at most `N` packets a second from each IP address, in bursts of 2N")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := f.buildNodeConfig()
		if err != nil {
			return err
		}
		node := mainline.StartNode(config)
		defer node.Close()
		metricsURL := ""
		if cmd.Flags().Changed("metrics") {
			listener, err := listenTCP(f.metricsAddress)
			if err != nil {
				return fmt.Errorf("--metrics %.120q: %w", f.metricsAddress, err)
			}
			defer serveNodeMetrics(listener, node, config.Allow)()
			metricsURL = fmt.Sprintf("http://%s/metrics", listener.Addr())
			cmd.PrintErrln("Serving", metricsURL)
		}
		return f.serveNode(cmd, node, metricsURL)
	}
	return cmd
}

// buildNodeConfig validates the flags and opens the node's socket.
func (f *nodeFlags) buildNodeConfig() (mainline.Config, error) {
	network, err := f.parseNetwork()
	switch {
	case err != nil:
		return mainline.Config{}, err
	case f.maxItems < 1:
		return mainline.Config{}, fmt.Errorf("--max-items %d: expected at least 1", f.maxItems)
	case f.peerPacketRate < minPeerPacketRate || f.peerPacketRate > maxPeerPacketRate:
		return mainline.Config{}, fmt.Errorf("--rate %d: expected %d to %d", f.peerPacketRate, minPeerPacketRate, maxPeerPacketRate)
	}
	config := mainline.Config{
		Allow:          network.Allow,
		TTL:            mainline.TTLLimits{Default: min(defaultItemTTL, *f.maxTTL), Max: *f.maxTTL},
		MaxItems:       f.maxItems,
		PeerPacketRate: f.peerPacketRate,
	}
	if len(network.Bootstrap) > 0 {
		config.Bootstrap = func() []netip.AddrPort { return network.Bootstrap }
	}
	address, err := mainline.ParseAddress(f.listen)
	if err == nil {
		config.Conn, err = network.Allow.Listen(address)
	}
	if err != nil {
		return mainline.Config{}, fmt.Errorf("--listen %.120q: %w", f.listen, err)
	}
	return config, nil
}

// serveNode joins the network, and returns at a termination signal.
func (f *nodeFlags) serveNode(cmd *cobra.Command, node *mainline.Node, metricsURL string) error {
	ctx, stop := newTerminationContext(cmd)
	defer stop()
	warning := time.AfterFunc(5*time.Second, func() {
		cmd.PrintErrln("No bootstrap node has answered yet; retrying. Check that one is running, and that its --allow includes this host.")
	})
	err := node.Join(ctx)
	warning.Stop()
	if err != nil {
		return nil // a signal is the normal way to stop, even before the node is ready
	}
	if err := printReady(cmd, node.Address(), metricsURL, *f.asJSON); err != nil {
		return err
	}
	node.RunMaintenance(ctx)
	return nil
}
