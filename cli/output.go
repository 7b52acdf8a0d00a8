package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/internal/jsonfile"
)

// A stdoutWriter writes to standard output and records the last error, which cobra's help
// output ignores.
type stdoutWriter struct{ err atomic.Pointer[error] }

func (o *stdoutWriter) Write(p []byte) (int, error) {
	n, err := os.Stdout.Write(p)
	if err != nil {
		o.err.Store(&err)
	}
	return n, err
}

func addJSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON object instead of text")
}

func printJSON[T any](cmd *cobra.Command, value T) error {
	data, err := jsonfile.Encode(value)
	if err != nil {
		return markFailure(err)
	}
	return printText(cmd, string(data))
}

func printText(cmd *cobra.Command, text string) error {
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return markFailure(err)
}

// savePlan writes plan to plan.json in the staging directory dir, in the format of --json.
func savePlan[T any](dir string, plan T) error {
	return jsonfile.Write(filepath.Join(dir, "plan.json"), plan)
}
