package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/setting"
)

// networkFlags holds the flags of the commands that communicate with real nodes.
type networkFlags struct{ bootstrap, allow []string }

func (f *networkFlags) addAllowFlag(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.allow, "allow", nil, "exchange packets only with the IPv4 addresses in `CIDR`; may be repeated (default 127.0.0.0/8)")
}

func addNetworkFlags(cmd *cobra.Command) *networkFlags {
	f := &networkFlags{}
	cmd.Flags().StringSliceVar(&f.bootstrap, "bootstrap", nil, "connect through the node at `HOST:PORT`; has no default, and may be repeated")
	f.addAllowFlag(cmd)
	return f
}

// parseNetwork validates the flags. The result may have no bootstrap address.
func (f *networkFlags) parseNetwork() (network mainline.Network, _ error) {
	for _, text := range f.allow {
		prefix, err := mainline.ParsePrefix(text)
		if err != nil {
			return network, fmt.Errorf("--allow %.120q: %w", text, err)
		}
		network.Allow = append(network.Allow, prefix)
	}
	for _, text := range f.bootstrap {
		address, err := mainline.ParseAddress(text)
		switch {
		case err != nil:
		case address.Port() == 0:
			err = errors.New("the port must not be 0")
		case !network.Allow.Contains(address.Addr()):
			err = fmt.Errorf("the address is outside --allow, which is %v", network.Allow)
		}
		if err != nil {
			return network, fmt.Errorf("--bootstrap %.120q: %w", text, err)
		}
		network.Bootstrap = append(network.Bootstrap, address)
	}
	return network, nil
}

// parseClientNetwork is parseNetwork for a command that requires --bootstrap.
func (f *networkFlags) parseClientNetwork() (mainline.Network, error) {
	if len(f.bootstrap) == 0 {
		return mainline.Network{}, errors.New("--bootstrap is required, and has no default; `dhtsim testnet` starts a network to try")
	}
	return f.parseNetwork()
}

// A lifetimeFlag is a positive duration in the syntax of scenarios, or 0 if unset.
type lifetimeFlag time.Duration

func addLifetimeFlag(cmd *cobra.Command, name string, defaultValue time.Duration, help string) *time.Duration {
	cmd.Flags().Var((*lifetimeFlag)(&defaultValue), name, help)
	return &defaultValue
}

func (l *lifetimeFlag) Type() string { return "duration" }

func (l *lifetimeFlag) String() string {
	if *l == 0 {
		return ""
	}
	return setting.FormatDuration(time.Duration(*l))
}

func (l *lifetimeFlag) Set(text string) error {
	duration, valid := setting.ParseDuration(text)
	if !valid || duration <= 0 || duration > setting.MaxDuration {
		return fmt.Errorf("expected a duration above 0 and at most %s, such as 20s, 3h or 7d", setting.FormatDuration(setting.MaxDuration))
	}
	*l = lifetimeFlag(duration)
	return nil
}
