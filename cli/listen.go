package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/scenarios/monitor"
)

// monitorFlags holds --listen, --hold and --pace.
type monitorFlags struct {
	address string
	hold    bool
	pace    float64
}

func addMonitorFlags(cmd *cobra.Command) *monitorFlags {
	l := &monitorFlags{}
	cmd.Flags().StringVar(&l.address, "listen", "", "serve /metrics to Prometheus at `HOST:PORT`; a bare port means 127.0.0.1")
	cmd.Flags().BoolVar(&l.hold, "hold", false, "keep serving after the run ends, until Ctrl-C")
	cmd.Flags().Float64Var(&l.pace, "pace", 0, "simulate at most `N` seconds per second (default no limit)")
	return l
}

// runWithMonitor validates the flags, and calls work with a monitor and a context that SIGINT
// cancels. It returns work's error unchanged.
func (l *monitorFlags) runWithMonitor(cmd *cobra.Command, work func(context.Context, *monitor.Monitor) error) error {
	if cmd.Flags().Changed("pace") && (!(l.pace > 0) || math.IsInf(l.pace, 0)) {
		return fmt.Errorf("--pace %v: expected a number above 0, such as 60", l.pace)
	}
	m := new(monitor.Monitor)
	defer m.Close()
	if cmd.Flags().Changed("listen") {
		listener, err := listenTCP(l.address)
		if err != nil {
			return fmt.Errorf("--listen %.120q: %w", l.address, err)
		}
		m.Serve(listener)
		cmd.PrintErrf("Serving http://%s/metrics\n", listener.Addr())
	} else if l.hold {
		return errors.New("--hold requires --listen")
	}
	ctx, stop := newSignalContext(cmd)
	defer stop()
	err := work(ctx, m)
	if started := err == nil || errors.As(err, new(runtimeError)); started && l.hold && ctx.Err() == nil {
		cmd.PrintErrln("Still serving; Ctrl-C stops.")
		<-ctx.Done()
	}
	return err
}

func listenTCP(address string) (net.Listener, error) {
	address, err := normalizeListenAddress(address)
	if err != nil {
		return nil, err
	}
	return net.Listen("tcp", address)
}

// normalizeListenAddress converts HOST:PORT, :PORT or PORT to HOST:PORT. The default host is
// 127.0.0.1.
func normalizeListenAddress(address string) (string, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, splitErr := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil || splitErr != nil {
		return "", errors.New("expected PORT or HOST:PORT, with a port from 0 to 65535")
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}
