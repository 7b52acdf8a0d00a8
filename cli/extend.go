package cli

import (
	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/vanish/file"
)

func newExtendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extend FILE",
		Short: "Restart the lifetime of a sealed file that has not expired",
		Long: `Fetch the shares of a sealed file's key, recompute any that are lost, and store
them all again with a lifetime that starts now. FILE is not modified, and the new
lifetime applies to every copy of it. A lifetime is never shortened.`,
		Example: "  dhtsim extend letter.vdo --bootstrap 127.0.0.1:7000 --lifetime 3h",
		Args:    requireArgCount(1, 1),
	}
	flags := addNetworkFlags(cmd)
	lifetime := addLifetimeFlag(cmd, "lifetime", 0, "let the file expire `TIME` from now, such as 3h (default the nodes' default TTL)")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		network, err := flags.parseClientNetwork()
		if err != nil {
			return err
		}
		src, err := openInput(args[0])
		if err != nil {
			return err
		}
		defer func() { _ = src.Close() }()
		ctx, stop := newTerminationContext(cmd)
		defer stop()
		var result file.StoreResult
		err = runCancelable(ctx, args[0], func() (err error) {
			result, err = file.Extend(ctx, src, network, *lifetime)
			return err
		})
		if err != nil {
			return err
		}
		return printStoreResult(cmd, result, "Extended "+args[0], "", *asJSON)
	}
	return cmd
}
