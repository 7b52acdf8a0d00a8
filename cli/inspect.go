package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/explain"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/setting"
)

func newInspectCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect DIR [--at TIME] (--object N | --value N | --node N | --operation ID)",
		Short: "Replay a run, and explain an object, a value, a node or an operation",
		Long: `Replay a run directory up to a simulated time. For a Vanish object, show which
nodes store each share, which have captured it, and when and why it was lost.
For a plain value, show the same, and its puts and gets. For a node, show its
sessions, routing table and store. Indexes start at 0.

For a lookup, get or put, show each request, hop by hop. Its ID, from 1, is in
the operations.csv that run --operations writes.`,
		Example: `  dhtsim inspect results/quickstart-1 --at 5h --object 17
  dhtsim inspect results/quickstart-1 --at 90m --node 3 --json
  dhtsim inspect results/lookups-1 --operation 42`,
		Args:              requireArgCount(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	var at timeFlag
	cmd.Flags().Var(&at, "at", "the simulated `TIME` to stop at, such as 5h (default the end of the run)")
	object := cmd.Flags().Int("object", 0, "explain Vanish object `N`")
	node := cmd.Flags().Int("node", 0, "explain node `N`")
	value := cmd.Flags().Int("value", 0, "explain plain value `N`")
	operation := cmd.Flags().Int("operation", 0, "explain the lookup, get or put with this `ID`")
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		subjects := slices.DeleteFunc([]string{"object", "value", "node", "operation"}, func(name string) bool { return !cmd.Flags().Changed(name) })
		if len(subjects) != 1 {
			return errors.New("specify one of --object N, --value N, --node N and --operation ID")
		}
		r, err := openReplay(args[0], extra)
		if err != nil {
			return err
		}
		until := at.getOr(r.Scenario.Duration)
		if until < 0 || until > r.Scenario.Duration {
			return fmt.Errorf("--at %v: expected a time from 0s to %s", &at, setting.FormatDuration(r.Scenario.Duration))
		}
		switch subjects[0] {
		case "node":
			return runInspection(cmd, r, until, *asJSON, explain.ObserveNode, *node)
		case "value":
			return runInspection(cmd, r, until, *asJSON, explain.ObserveValue, *value)
		case "operation": // the last operations end after the scenario's duration
			return runInspection(cmd, r, at.getOr(r.Result.GetStopTime()), *asJSON, explain.ObserveOperation, *operation)
		}
		return runInspection(cmd, r, until, *asJSON, explain.ObserveObject, *object)
	}
	return cmd
}

// runInspection replays r up to until with an observer of the subject at index, and
// prints the observer's result.
func runInspection[R interface{ FormatText() string }, W interface{ BuildResult() (R, error) }](
	cmd *cobra.Command, r *rundir.Replay, until time.Duration, asJSON bool, newObserver func(*world.World, int) (W, error), index int,
) error {
	var observer W
	ctx, stop := newSignalContext(cmd)
	defer stop()
	result, err := simulateReplay(ctx, r, until, func(w *world.World) (err error) {
		observer, err = newObserver(w, index)
		return err
	})
	if err != nil {
		return err
	}
	if difference := r.ComparePrefix(result); difference != nil {
		return newMismatchError(r, difference)
	}
	explanation, err := observer.BuildResult()
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd, explanation)
	}
	return printText(cmd, explanation.FormatText())
}

// A timeFlag is a flag whose value is a simulated time. Negative times are in the warm-up.
type timeFlag struct{ value *time.Duration }

func (f *timeFlag) Set(text string) error {
	unsigned, negative := strings.CutPrefix(text, "-")
	d, ok := setting.ParseDuration(unsigned)
	if !ok {
		return errors.New("expected a time with its unit, such as 90s, 5h or 1h30m")
	}
	if negative {
		d = -d
	}
	f.value = &d
	return nil
}

func (f *timeFlag) String() string {
	if f.value == nil {
		return ""
	}
	return setting.FormatDuration(*f.value)
}

func (*timeFlag) Type() string { return "time" }

func (f *timeFlag) getOr(defaultValue time.Duration) time.Duration {
	if f.value == nil {
		return defaultValue
	}
	return *f.value
}
