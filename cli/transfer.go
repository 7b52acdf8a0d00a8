package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/mainline"
	"github.com/dhtsim/dhtsim/internal/atomicfile"
)

const (
	standardStream = "-"
	sealedSuffix   = ".vdo"

	trustWarning = `The file expires only if the nodes erase its shares. Whoever runs a node, or reads
the network's traffic, can keep shares and so open the file forever.`
)

// A transfer holds the arguments of a command that converts an input file to an
// output file with a key from a real DHT.
type transfer struct {
	inputPath, outputPath string
	networkFlags          *networkFlags
	network               mainline.Network
	asJSON                *bool
}

func addTransferFlags(cmd *cobra.Command, outputHelp string) *transfer {
	t := &transfer{networkFlags: addNetworkFlags(cmd), asJSON: addJSONFlag(cmd)}
	cmd.Flags().StringVar(&t.outputPath, "out", "", outputHelp)
	return t
}

// resolveArguments sets and validates the paths and the network. Without --out, the
// output is defaultOutputPath, or standard output if the input is standard input.
func (t *transfer) resolveArguments(inputPath, defaultOutputPath string) (err error) {
	t.inputPath = inputPath
	if inputPath == standardStream {
		defaultOutputPath = standardStream
	}
	t.outputPath = cmp.Or(t.outputPath, defaultOutputPath)
	switch {
	case t.outputPath == "":
		return fmt.Errorf("%s does not end in %s, so name the result with --out", inputPath, sealedSuffix)
	case t.outputPath == standardStream && *t.asJSON:
		return errors.New("--json and the file cannot both go to standard output; name a file with --out")
	}
	t.network, err = t.networkFlags.parseClientNetwork()
	return err
}

// convertFile calls convert with the output and the input. An output file is created
// only if convert succeeds.
func (t *transfer) convertFile(cmd *cobra.Command, convert func(ctx context.Context, dst io.Writer, src *os.File) error) error {
	src, err := openInput(t.inputPath)
	if err != nil {
		return err
	}
	defer func() { _ = src.Close() }()
	ctx, stop := newTerminationContext(cmd)
	defer stop()
	if t.outputPath == standardStream {
		return runCancelable(ctx, t.inputPath, func() error { return convert(ctx, cmd.OutOrStdout(), src) })
	}
	output, err := createPrivateFile(t.outputPath)
	if err != nil {
		return err
	}
	defer output.Discard()
	if err := runCancelable(ctx, t.inputPath, func() error { return convert(ctx, output, src) }); err != nil {
		return err
	}
	return markFailure(output.Commit())
}

// createPrivateFile starts an atomic write of a new file with mode 0600.
func createPrivateFile(path string) (*atomicfile.File, error) {
	output, err := atomicfile.Create(path, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot write %s: it exists, and is never overwritten; name another with --out", path)
	}
	return output, err
}

// newTerminationContext is newSignalContext, and also ends on SIGHUP and SIGQUIT. Their
// default actions would leave a temporary file, and SIGQUIT would print stack traces.
func newTerminationContext(cmd *cobra.Command) (context.Context, func()) {
	parent, stopParent := newSignalContext(cmd)
	signals := []os.Signal{syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(parent, signals...)
	return ctx, func() {
		stop()
		stopParent()
	}
}

// runCancelable runs task, and returns when it ends or ctx does, even if task is blocked
// on a pipe. It prefixes an error with inputPath, unless that is standard input.
func runCancelable(ctx context.Context, inputPath string, task func() error) error {
	done := make(chan error, 1)
	go func() { done <- task() }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
	}
	switch {
	case ctx.Err() != nil:
		err = errors.New("interrupted by a signal")
	case errors.Is(err, mainline.ErrNoReply):
		err = fmt.Errorf("%w; check that the network is running, and that its --allow includes this host", err)
	case err != nil && inputPath != standardStream:
		err = fmt.Errorf("%s: %w", inputPath, err)
	}
	return markFailure(err)
}

func openInput(path string) (*os.File, error) {
	if path == standardStream {
		return os.Stdin, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a directory, not a file", path)
	}
	return os.Open(path)
}
