package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/scenarios"
)

type builtinOutput struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	YAML        string `json:"yaml"`
}

func newScenariosCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scenarios [NAME]",
		Short: "List the built-in scenarios, or print one",
		Example: `  dhtsim scenarios
  dhtsim scenarios paper > mine.yaml`,
		Args:      requireArgCount(0, 1),
		ValidArgs: scenarios.BuiltinNames(),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return listBuiltins(cmd, *asJSON)
		}
		b, err := loadBuiltin(args[0])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, b)
		}
		return printText(cmd, b.YAML)
	}
	return cmd
}

func listBuiltins(cmd *cobra.Command, asJSON bool) error {
	var all []builtinOutput
	width := 0
	for _, name := range scenarios.BuiltinNames() {
		b, err := loadBuiltin(name)
		if err != nil {
			return err
		}
		all = append(all, b)
		width = max(width, len(name))
	}
	if asJSON {
		return printJSON(cmd, map[string][]builtinOutput{"scenarios": all})
	}
	var text string
	for _, b := range all {
		text += fmt.Sprintf("%-*s  %s\n", width, b.Name, b.Description)
	}
	return printText(cmd, text)
}

func loadBuiltin(name string) (builtinOutput, error) {
	data, err := scenarios.ReadBuiltin(name)
	if err != nil {
		return builtinOutput{}, err
	}
	source, err := scenarios.Parse(name, data)
	if err != nil {
		return builtinOutput{}, err
	}
	scenario, err := source.Scenario()
	if err != nil {
		return builtinOutput{}, err
	}
	return builtinOutput{name, scenario.Description, string(data)}, nil
}
