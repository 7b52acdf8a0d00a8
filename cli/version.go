package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/scenarios"
)

// A versionOutput is the output of version --json.
type versionOutput struct {
	ProgramVersion string `json:"dhtsim"`
	GoVersion      string `json:"go"`
	Platform       string `json:"platform"`
	Model          int    `json:"model"`
}

func newVersionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the program version and the model version",
		Example: "  dhtsim version",
		Args:    requireArgCount(0, 0),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		output := versionOutput{ProgramVersion: scenarios.GetProgramVersion(), GoVersion: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Model: scenarios.ModelVersion}
		if *asJSON {
			return printJSON(cmd, output)
		}
		return printText(cmd, fmt.Sprintf("dhtsim %s %s %s model %d\n", output.ProgramVersion, output.GoVersion, output.Platform, output.Model))
	}
	return cmd
}
