package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/agents/tuner/live"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/vanish"
)

// maxTuningShares bounds the shares that tune stores, and gets at each probe.
const maxTuningShares = 20_000

func newTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Learn the share count and threshold for a lifetime on a real DHT",
		Long: `Store the shares of random keys for the given lifetime, probe them 12 times over
1.5 lifetimes, and select the (N, T) whose availability is closest to the ideal.
The learner is the simulator's method "estimate". Pass the result to seal --tuning.`,
		Example: "  dhtsim tune --bootstrap 127.0.0.1:7000 --lifetime 1h --out tuning.json",
		Args:    requireArgCount(0, 0),
	}
	flags := addNetworkFlags(cmd)
	var options live.Options
	cmd.Flags().Var((*lifetimeFlag)(&options.Lifetime), "lifetime", "tune for files that expire after `TIME`, such as 3h; required")
	cmd.Flags().IntVar(&options.ObjectCount, "objects", 20, "probe `N` keys")
	cmd.Flags().IntVar(&options.Problem.MinShares, "min-shares", 7, "consider at least `N` shares")
	cmd.Flags().IntVar(&options.Problem.MaxShares, "max-shares", 13, "consider at most `N` shares")
	outputPath := cmd.Flags().String("out", "", "write the result to `FILE`, which must be new; required")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		network, err := flags.parseClientNetwork()
		if err != nil {
			return err
		}
		if err := resolveTuneOptions(&options, *outputPath); err != nil {
			return err
		}
		tuning, err := tuneToFile(cmd, network, options, *outputPath)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, tuning)
		}
		return printText(cmd, formatTuning(tuning, *outputPath))
	}
	return cmd
}

// resolveTuneOptions validates the flags, and sets the default (N, T) to that of seal,
// or to the nearest in range.
func resolveTuneOptions(options *live.Options, outputPath string) error {
	p := &options.Problem
	switch {
	case options.Lifetime == 0:
		return errors.New("--lifetime is required, such as --lifetime 3h")
	case outputPath == "":
		return errors.New("--out is required, such as --out tuning.json")
	case p.MinShares < 1 || p.MinShares > p.MaxShares || p.MaxShares > vanish.MaxShares:
		return fmt.Errorf("--min-shares is %d and --max-shares is %d; expected 1 <= min <= max <= %d", p.MinShares, p.MaxShares, vanish.MaxShares)
	case options.ObjectCount < 1 || options.ObjectCount > maxTuningShares/p.MaxShares:
		return fmt.Errorf("--objects %d: expected 1 to %d with %d shares each", options.ObjectCount, maxTuningShares/p.MaxShares, p.MaxShares)
	}
	shareCount := min(max(defaultShareCount, p.MinShares), p.MaxShares)
	p.Default = tuner.ShareParams{Shares: shareCount, Threshold: computeDefaultThreshold(shareCount)}
	return nil
}

// tuneToFile creates the output before tuning, so that an unusable path fails at once.
func tuneToFile(cmd *cobra.Command, network mainline.Network, options live.Options, outputPath string) (live.Tuning, error) {
	output, err := createPrivateFile(outputPath)
	if err != nil {
		return live.Tuning{}, err
	}
	defer output.Discard()
	cmd.PrintErrf("Probing %d keys for %s.\n", options.ObjectCount, setting.FormatDuration(options.Lifetime*3/2))
	options.OnProbe = func(age time.Duration, foundRatio float64, err error) {
		if err != nil {
			cmd.PrintErrf("Discarded the probe at %s: %s.\n", setting.FormatDuration(age), terminal.Sanitize(err.Error()))
		} else {
			cmd.PrintErrf("Found %.1f%% of the shares at %s.\n", 100*foundRatio, setting.FormatDuration(age))
		}
	}
	ctx, stop := newTerminationContext(cmd)
	defer stop()
	var tuning live.Tuning
	err = runCancelable(ctx, standardStream, func() (err error) {
		tuning, err = live.Tune(ctx, network, options)
		return err
	})
	if err != nil {
		return live.Tuning{}, err
	}
	encoder := json.NewEncoder(output)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(tuning); err != nil {
		return live.Tuning{}, markFailure(err)
	}
	return tuning, markFailure(output.Commit())
}

func formatTuning(tuning live.Tuning, outputPath string) string {
	text := fmt.Sprintf("Selected %d of %d shares, with a similarity of %.3f. Saved in %s.\n", tuning.Threshold, tuning.Shares, tuning.Similarity, terminal.Sanitize(outputPath))
	if tuning.Warning != "" {
		text += tuning.Warning + "\n"
	}
	return text
}
