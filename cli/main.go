package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
)

const (
	exitFailed   = 1
	exitBadInput = 2
)

// A runtimeError is an error that the input did not cause, such as a failed expectation or a
// full disk. It gives exit status 1.
type runtimeError struct{ error }

func markFailure(err error) error {
	if err == nil {
		return nil
	}
	return runtimeError{err}
}

// Main runs the command in os.Args, and exits if it fails. Scenarios may use the extra kinds
// of actor in addition to the built-in ones.
func Main(extra ...world.Kind) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a write to a closed pipe then returns an error
	ctx := superviseMemory()
	var stdout stdoutWriter
	err := newRootCommand(&stdout, extra).ExecuteContext(ctx)
	if err != nil && ctx.Err() != nil {
		err = markFailure(errors.Join(context.Cause(ctx), err))
	}
	if writeErr := stdout.err.Load(); writeErr != nil && !errors.As(err, new(runtimeError)) {
		err = markFailure(*writeErr)
	}
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "dhtsim:", terminal.Sanitize(err.Error()))
	if errors.As(err, new(runtimeError)) {
		os.Exit(exitFailed)
	}
	os.Exit(exitBadInput)
}

func newRootCommand(out io.Writer, extra []world.Kind) *cobra.Command {
	root := &cobra.Command{
		Use:   "dhtsim",
		Short: "Simulate a distributed hash table under churn and attack",
		Long: `dhtsim simulates a Vuze-style DHT under churn and attack, and Vanish
self-destructing data on it. A scenario and a seed always give the same result.

Exit status: 0 done, 1 failed, 2 bad input.`,
		Example: `  dhtsim run quickstart
  dhtsim scenarios paper > mine.yaml`,
		Version:       scenarios.GetProgramVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(out)
	root.SetVersionTemplate("dhtsim {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		newRunCommand(extra), newReplayCommand(extra), newInspectCommand(extra), newSweepCommand(extra), newEnvCommand(extra), newReportCommand(),
		newRiskCommand(), newDefendCommand(), newReconfigure(),
		newSealCommand(), newOpenCommand(), newExtendCommand(), newTuneCommand(), newNodeCommand(), newTestnetCommand(),
		newScenariosCommand(), newSchemaCommand(extra), newVersionCommand(),
	)
	registerCompletions(root, extra)
	addStandardCommands(root)
	return root
}

// addStandardCommands adds cobra's help and completion commands, with examples.
func addStandardCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  dhtsim help run"
		case "completion":
			cmd.Example = "  source <(dhtsim completion bash)"
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // makes an unknown shell an error
			for _, shell := range cmd.Commands() {
				shell.Example = "  dhtsim completion " + shell.Name()
			}
		}
	}
}

// requireArgCount returns a validator that accepts minCount to maxCount positional arguments.
func requireArgCount(minCount, maxCount int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < minCount:
			return fmt.Errorf("an argument is missing; usage: %s", cmd.UseLine())
		case len(args) > maxCount:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[maxCount], cmd.UseLine())
		}
		return nil
	}
}

// newSignalContext returns a context that SIGINT or SIGTERM cancels. Further signals are
// ignored for one second, so that results can be saved, and then have their default action.
func newSignalContext(cmd *cobra.Command) (ctx context.Context, stop func()) {
	ctx, stop = signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	return ctx, stop
}
