package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/dhtsim/dhtsim/agents/tuner/live"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish/file"
	"github.com/dhtsim/dhtsim/vanish/shamir"
)

const defaultShareCount = 10

// A sealOutput is the JSON output of seal, and without Out of extend.
type sealOutput struct {
	Out        string    `json:"out,omitempty"`
	Shares     int       `json:"shares"`
	Threshold  int       `json:"threshold"`
	FoundCount int       `json:"shares_found"`
	Expires    time.Time `json:"expires"`
}

func newSealCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "seal FILE",
		Short: "Encrypt a file under a key that expires on a real DHT",
		Long: `Encrypt a file under a new key, and store that key only as shares on real DHT
nodes. Nothing is stored unless the nodes confirm the lifetime. The shares are then
read back, and seal fails unless they give the key. FILE is not modified; - means
standard input or output.

` + trustWarning,
		Example: `  dhtsim seal letter.pdf --bootstrap 127.0.0.1:7000 --lifetime 1h --out letter.vdo
  tar c notes | dhtsim seal - --bootstrap 127.0.0.1:7000 --shares 20 > notes.vdo`,
		Args: requireArgCount(1, 1),
	}
	t := addTransferFlags(cmd, "write the sealed file to `FILE`, which must be new (default FILE"+sealedSuffix+")")
	var options file.SealOptions
	cmd.Flags().IntVar(&options.Shares, "shares", defaultShareCount, fmt.Sprintf("split the key into `N` shares, at most %d", shamir.MaxShares))
	cmd.Flags().IntVar(&options.Threshold, "threshold", 0, "let any `T` of the shares recover the key (default 70%, rounded up)")
	cmd.Flags().Var((*lifetimeFlag)(&options.Lifetime), "lifetime", "let the file expire after `TIME`, such as 3h (default the nodes' default TTL)")
	tuningPath := cmd.Flags().String("tuning", "", "take the shares, the threshold and the default lifetime from `FILE`, written by tune")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := resolveSealOptions(cmd, &options, *tuningPath); err != nil {
			return err
		}
		if err := t.resolveArguments(args[0], args[0]+sealedSuffix); err != nil {
			return err
		}
		if t.outputPath == standardStream && term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a sealed file is binary; redirect standard output, or name a file with --out")
		}
		var result file.StoreResult
		err := t.convertFile(cmd, func(ctx context.Context, dst io.Writer, src *os.File) (err error) {
			result, err = file.Seal(ctx, dst, src, t.network, options)
			return err
		})
		if err != nil {
			return err
		}
		return printStoreResult(cmd, result, "Sealed in "+t.outputPath, t.outputPath, *t.asJSON)
	}
	return cmd
}

// resolveSealOptions completes options from the tuning file or the defaults, and
// validates them.
func resolveSealOptions(cmd *cobra.Command, options *file.SealOptions, tuningPath string) error {
	flags := cmd.Flags()
	if !flags.Changed("tuning") {
		if !flags.Changed("threshold") {
			options.Threshold = computeDefaultThreshold(options.Shares)
		}
		return shamir.Validate(options.Shares, options.Threshold)
	}
	if flags.Changed("shares") || flags.Changed("threshold") {
		return errors.New("--tuning sets the shares and the threshold; remove it, or --shares and --threshold")
	}
	tuning, err := live.ReadTuning(tuningPath)
	if err != nil {
		return fmt.Errorf("--tuning: %w", err)
	}
	*options = file.SealOptions{Shares: tuning.Shares, Threshold: tuning.Threshold, Lifetime: cmp.Or(options.Lifetime, tuning.Lifetime())}
	if options.Lifetime != tuning.Lifetime() {
		cmd.PrintErrf("Warning: the tuning is for a lifetime of %s, not %s.\n", setting.FormatDuration(tuning.Lifetime()), setting.FormatDuration(options.Lifetime))
	}
	if tuning.Warning != "" {
		cmd.PrintErrln("Warning:", terminal.Sanitize(tuning.Warning))
	}
	return nil
}

// computeDefaultThreshold returns 70% of shareCount, rounded up.
func computeDefaultThreshold(shareCount int) int { return (7*shareCount + 9) / 10 }

// printStoreResult prints the result of seal or extend. If outputPath is standard
// output, it prints only the expiry, to standard error.
func printStoreResult(cmd *cobra.Command, result file.StoreResult, heading, outputPath string, asJSON bool) error {
	if failureCount := len(result.Failures); failureCount > 0 {
		cmd.PrintErrf("Warning: %d of %d puts failed, the first with: %s\n", failureCount, failureCount+result.ReplicaCount, terminal.Sanitize(result.Failures[0].Error()))
	}
	expiry := result.Expiry.Round(time.Millisecond)
	expiryLine := fmt.Sprintf("It expires in %s, at %s.\n",
		setting.FormatDuration(max(0, time.Until(expiry)).Round(time.Second)), expiry.Format(time.DateTime+" MST"))
	switch {
	case asJSON:
		return printJSON(cmd, sealOutput{outputPath, result.Shares, result.Threshold, result.FoundCount, expiry.UTC()})
	case outputPath == standardStream:
		cmd.PrintErr(expiryLine)
		return nil
	}
	return printText(cmd, fmt.Sprintf("%s. Found %d of its %d shares, and it takes %d.\n%s",
		terminal.Sanitize(heading), result.FoundCount, result.Shares, result.Threshold, expiryLine))
}
