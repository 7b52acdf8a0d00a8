package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/monitor"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

const setFlagHelp = "replace the value at a dotted key, as `KEY=VALUE`; null removes the key"

func newRunCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run a scenario file or a built-in scenario",
		Long: `Run a scenario file or a built-in scenario, print a summary, and save a
directory with the results and all the inputs needed to replay them.

--set and --seed remove the scenario's expect block. Ctrl-C saves the results so
far, marked as partial.`,
		Example: `  dhtsim run quickstart
  dhtsim run paper --set malice.drop.share=20% --seed 7 --out results/malicious
  dhtsim run vuze-2009 --set 'churn={model: trace, file: skype.avt, start: 48h}'
  dhtsim run quickstart --listen 9464 --pace 60 --hold`,
		Args: requireArgCount(1, 1),
	}
	sets := cmd.Flags().StringArray("set", nil, setFlagHelp)
	seed := cmd.Flags().String("seed", "", "use seed `N` instead of the scenario's")
	out := cmd.Flags().String("out", "", "save in `DIR`, which must be new or empty (default results/NAME-N)")
	logsOperations := cmd.Flags().Bool("operations", false, "also save operations.csv, with a row for each lookup, get and put")
	asJSON := addJSONFlag(cmd)
	listen := addMonitorFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		overrides, err := parseSetFlags(*sets)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("seed") {
			override, err := setting.ParseOverride("--seed "+*seed, "seed="+*seed)
			if err != nil {
				return err
			}
			overrides = append(overrides, override)
		}
		scenario, err := loadScenario(args[0], extra, overrides...)
		if err != nil {
			return err
		}
		outputDir, err := rundir.NewOutputDir(*out, scenario.Name)
		if err != nil {
			return err
		}
		save := outputDir.Save
		if *logsOperations {
			log, err := outputDir.NewOperationLog()
			if err != nil {
				return err
			}
			defer log.Discard()
			scenario = scenario.WithObserver(log.Observe)
			save = log.Save
		}
		return listen.runWithMonitor(cmd, func(ctx context.Context, m *monitor.Monitor) error {
			return markFailure(runAndSave(ctx, cmd, m, scenario.WithPace(listen.pace), outputDir, save, *asJSON))
		})
	}
	return cmd
}

func parseSetFlags(assignments []string) ([]setting.Override, error) {
	var overrides []setting.Override
	for _, assignment := range assignments {
		override, err := setting.ParseOverride(fmt.Sprintf("--set %.120s", assignment), assignment)
		if err != nil {
			return nil, err
		}
		overrides = append(overrides, override)
	}
	return overrides, nil
}

// loadScenario loads the named scenario, applies overrides, and checks its memory estimate.
func loadScenario(name string, extra []world.Kind, overrides ...setting.Override) (*scenarios.Scenario, error) {
	source, err := scenarios.Load(name, extra...)
	if err != nil {
		return nil, err
	}
	scenario, err := source.Scenario(overrides...)
	if err != nil {
		return nil, err
	}
	return scenario, scenario.CheckMemory()
}

// A saveFunc saves a run, and returns the path of its directory.
type saveFunc func(*scenarios.Scenario, world.Result) (path string, err error)

func runAndSave(ctx context.Context, cmd *cobra.Command, m *monitor.Monitor, scenario *scenarios.Scenario, outputDir rundir.OutputDir, save saveFunc, asJSON bool) error {
	start := time.Now()
	result, err := runWithProgress(ctx, scenario, sim.Never, func(watch func(*world.World)) (world.Result, error) {
		return m.Run(ctx, scenario, watch)
	})
	if err != nil {
		return err
	}
	summary := terminal.Summary{Scenario: scenario, Result: result, Elapsed: time.Since(start)}

	// Print the result even if saving fails.
	var saveErr error
	summary.Path, saveErr = save(scenario, result)
	if asJSON {
		err = printJSON(cmd, rundir.NewResult(scenario, result))
		if saveErr == nil && !outputDir.IsRequestedPath(summary.Path) {
			cmd.PrintErrln("Saved in", summary.Path)
		}
	} else {
		err = printText(cmd, summary.Render(terminal.DetectStyle(os.Stdout)))
	}
	return errors.Join(saveErr, err, checkResult(scenario, result))
}

// runWithProgress calls run with a watch function that updates a progress bar.
func runWithProgress(ctx context.Context, scenario *scenarios.Scenario, until time.Duration, run func(watch func(*world.World)) (world.Result, error)) (world.Result, error) {
	progress := terminal.NewProgress(os.Stderr, scenario.Name)
	defer progress.Clear()
	span := float64(scenario.Warmup + min(until, scenario.Duration))
	enableHugePages(scenario.EstimateMemory())
	var built sync.Once
	result, err := run(func(w *world.World) {
		built.Do(func() { lowerGCPercent(scenario) })
		progress.Show(float64(scenario.Warmup+w.Now()) / max(span, 1))
	})
	if err != nil && ctx.Err() != nil {
		err = errors.New("stopped during setup, before any measurement")
	}
	return result, err
}

// checkResult returns an error if result is partial or fails an expectation of scenario.
func checkResult(scenario *scenarios.Scenario, result world.Result) error {
	if result.Partial {
		return errors.New("stopped before the end; the results are partial")
	}
	var failures []error
	for _, e := range scenario.Expect {
		failures = append(failures, e.Check(result.Metrics))
	}
	return errors.Join(failures...)
}
