package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/explain"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/sim"
)

// traceFlags holds the flags of replay that configure a trace.
type traceFlags struct {
	path        string
	from, until timeFlag
	filter      explain.Filter
}

func addTraceFlags(cmd *cobra.Command) *traceFlags {
	t := &traceFlags{}
	flags := cmd.Flags()
	flags.StringVar(&t.path, "trace", "", "write the events to the new `FILE` as JSON Lines; - for standard output")
	flags.Var(&t.from, "from", "trace the events from this `TIME` on")
	flags.Var(&t.until, "until", "trace the events up to this `TIME`")
	flags.IntSliceVar(&t.filter.Nodes, "node", nil, "trace the events at these `NODES` only, such as 3,17")
	flags.StringSliceVar(&t.filter.Kinds, "kind", nil, "trace these `KINDS` only: "+strings.Join(explain.ListEventKinds(), ", "))
	flags.Uint64Var(&t.filter.OperationID, "operation", 0, "trace the messages of the operation with this `ID` only")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(explain.ListEventKinds(), cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	return t
}

func (t *traceFlags) validateFlags(cmd *cobra.Command, asJSON bool) error {
	for _, name := range []string{"from", "until", "node", "kind", "operation"} {
		if t.path == "" && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s filters a trace, and requires --trace FILE", name)
		}
	}
	t.filter.From = t.from.getOr(-sim.Never)
	t.filter.Until = t.until.getOr(sim.Never)
	switch {
	case cmd.Flags().Changed("operation") && t.filter.OperationID == 0:
		return errors.New("--operation 0: operations are numbered from 1")
	case t.filter.From > t.filter.Until:
		return fmt.Errorf("--from %v is after --until %v", &t.from, &t.until)
	case t.path == "-" && asJSON:
		return errors.New("--trace - and --json cannot both write to standard output; specify a file for --trace")
	}
	return nil
}

// A replayFunc runs a replay, and passes its world to observe first unless observe is nil.
type replayFunc func(ctx context.Context, observe func(*world.World) error) (world.Result, error)

// runReplay calls replay, with a trace if --trace was given. The trace file is written
// atomically.
func (t *traceFlags) runReplay(cmd *cobra.Command, replay replayFunc) (world.Result, error) {
	ctx, stop := newSignalContext(cmd)
	defer stop()
	switch t.path {
	case "":
		return replay(ctx, nil)
	case "-":
		defer cmd.SetOut(cmd.ErrOrStderr()) // the comparison then goes to standard error
		return t.runWithTrace(ctx, cmd.OutOrStdout(), replay)
	}
	file, err := atomicfile.Create(t.path, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return world.Result{}, fmt.Errorf("--trace %s: the file exists, and is never overwritten; specify a new one", t.path)
	} else if err != nil {
		return world.Result{}, fmt.Errorf("--trace: %w", err)
	}
	defer file.Discard()
	result, err := t.runWithTrace(ctx, file, replay)
	if err != nil {
		return result, err
	}
	return result, markFailure(file.Commit())
}

func (t *traceFlags) runWithTrace(ctx context.Context, out io.Writer, replay replayFunc) (world.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var trace *explain.Trace
	result, err := replay(ctx, func(w *world.World) (err error) {
		trace, err = explain.NewTrace(w, out, t.filter, cancel)
		return err
	})
	if trace != nil {
		if err := trace.Flush(); err != nil {
			return result, markFailure(fmt.Errorf("cannot write the trace: %w", err))
		}
	}
	return result, err
}
