package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/shell"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
	"github.com/dhtsim/dhtsim/setting"
)

// A replayOutput is the output of replay --json.
type replayOutput struct {
	Agrees     bool               `json:"agrees"`
	Partial    bool               `json:"partial,omitempty"`
	Recorded   runIdentity        `json:"recorded"`
	Replayed   runIdentity        `json:"replayed"`
	Difference *rundir.Difference `json:"difference,omitempty"`
}

type runIdentity struct {
	ProgramVersion string `json:"dhtsim"`
	Fingerprint    string `json:"fingerprint"`
}

func newReplayCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Repeat a saved run and check that the results agree",
		Long: `Repeat the run in a run directory, and compare the fingerprints, the metrics and
every table. The directory is self-contained, and is not modified. A partial run
is replayed up to its stop time. replay reports the first difference.

--trace writes the run's events as JSON Lines, about 230 bytes per message
unless --from, --until, --node or --kind filter them.`,
		Example: `  dhtsim replay results/quickstart-1
  dhtsim replay results/quickstart-1 --trace events.jsonl --from 1h --until 2h --kind join,leave`,
		Args:              requireArgCount(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	trace := addTraceFlags(cmd)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := trace.validateFlags(cmd, *asJSON); err != nil {
			return err
		}
		replay, err := openReplay(args[0], extra)
		if err != nil {
			return err
		}
		result, err := trace.runReplay(cmd, func(ctx context.Context, observe func(*world.World) error) (world.Result, error) {
			return simulateReplay(ctx, replay, replay.Result.GetStopTime(), observe)
		})
		if err != nil {
			return err
		}
		return printComparison(cmd, replay, result, *asJSON)
	}
	return cmd
}

func openReplay(path string, extra []world.Kind) (*rundir.Replay, error) {
	if sweep.IsDir(path) {
		const hint = "with the settings and seed of a row of its runs.csv repeats that run"
		if mismatch, ok := errors.AsType[*scenarios.ModelError](sweep.CheckModel(path)); ok {
			return nil, markFailure(fmt.Errorf("%w\n  it holds a sweep; `%s run` %s", mismatch, mismatch.FormatCommand(), hint))
		}
		return nil, fmt.Errorf("%s holds a sweep; `dhtsim run` %s", path, hint)
	}
	dir, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	replay, err := dir.LoadReplay(extra...)
	if mismatch, ok := errors.AsType[*scenarios.ModelError](err); ok {
		return nil, markFailure(fmt.Errorf("%w\n  run the recorded version with: %s %s", err, mismatch.FormatCommand(), shell.Join(os.Args[1:]...)))
	}
	return replay, err
}

// simulateReplay runs replay up to until. An error from observe counts as bad input.
func simulateReplay(ctx context.Context, replay *rundir.Replay, until time.Duration, observe func(*world.World) error) (world.Result, error) {
	scenario := replay.Scenario.WithObserver(observe)
	result, err := runWithProgress(ctx, scenario, until, func(watch func(*world.World)) (world.Result, error) {
		return scenario.RunUntil(ctx, until, watch)
	})
	if ctx.Err() != nil {
		err = markFailure(errors.New("stopped before the replay could be compared"))
	}
	return result, err
}

// printComparison compares result with the saved run, and returns an error if they differ.
func printComparison(cmd *cobra.Command, replay *rundir.Replay, result world.Result, asJSON bool) error {
	difference, err := replay.Compare(result)
	if err != nil {
		return err
	}
	recorded := replay.Result
	switch {
	case asJSON:
		err = printJSON(cmd, replayOutput{
			Agrees:     difference == nil,
			Partial:    recorded.Partial,
			Recorded:   runIdentity{ProgramVersion: recorded.ProgramVersion, Fingerprint: recorded.Fingerprint},
			Replayed:   runIdentity{ProgramVersion: scenarios.GetProgramVersion(), Fingerprint: result.Fingerprint.String()},
			Difference: difference,
		})
	case difference == nil && recorded.Partial:
		stopTime := setting.FormatDuration(recorded.GetStopTime().Truncate(time.Second))
		err = printText(cmd, fmt.Sprintf("The replay agrees up to %s, where the partial run stopped: fingerprint %s.\n", stopTime, result.Fingerprint))
	case difference == nil:
		err = printText(cmd, fmt.Sprintf("The replay agrees: fingerprint %s.\n", result.Fingerprint))
	}
	if difference != nil {
		return newMismatchError(replay, difference)
	}
	return err
}

func newMismatchError(replay *rundir.Replay, difference *rundir.Difference) error {
	return markFailure(fmt.Errorf("the replay %v\n  recorded by dhtsim %s\n  replayed by dhtsim %s", difference, replay.Result.ProgramVersion, scenarios.GetProgramVersion()))
}
