package cli

import (
	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/env"
)

func newEnvCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "env SCENARIO",
		Short: "Step a scenario for an agent in another process",
		Long: `Step a scenario that has an agents.external block, for an agent in any language.
Each line of standard input is a request:

  {"reset": {"seed": 1}}       starts an episode
  {"step": {"dht.alpha": 3}}   sets keys, and simulates one step
  {"describe": {}}             lists the actions and the observed metrics

Each response is a line of standard output. It has time_seconds, observation,
reward and terminated, or else error. An error does not end the episode.`,
		Example: `  dhtsim env mine.yaml --out results/episodes < requests.jsonl`,
		Args:    requireArgCount(1, 1),
	}
	sets := cmd.Flags().StringArray("set", nil, setFlagHelp)
	out := cmd.Flags().String("out", "", "save each finished episode as the run directory `DIR`/episode-N; DIR must be new or empty")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		overrides, err := parseSetFlags(*sets)
		if err != nil {
			return err
		}
		scenario, err := loadScenario(args[0], extra, overrides...)
		if err != nil {
			return err
		}
		session, err := env.NewSession(scenario, *out)
		if err != nil {
			return err
		}
		enableHugePages(scenario.EstimateMemory())
		return markFailure(session.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout()))
	}
	return cmd
}
