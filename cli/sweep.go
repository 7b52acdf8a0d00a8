package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/shell"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/monitor"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
	"github.com/dhtsim/dhtsim/scenarios/sweep/slurm"
	"github.com/dhtsim/dhtsim/setting"
)

const maxJobs = 4096

// sweepFlags holds the command line of a sweep. A count that was not given is 0.
type sweepFlags struct {
	scenarioName                    string
	setAssignments, varyAssignments []string
	precisionTexts                  []string
	precisions                      []sweep.Precision
	seedCount, jobCount, shardCount int
	outputPath, shardText           string
	shard                           sweep.Shard
	useSlurm                        bool
	sbatchOptions                   []string
	asJSON                          *bool
	monitoring                      *monitorFlags
}

func newSweepCommand(extra []world.Kind) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep SCENARIO [flags] [-- SBATCH OPTIONS]",
		Short: "Run a scenario over a grid of values and seeds",
		Long: `Run a scenario at every combination of the varied values, each with the seeds
1 to N, and save tables of the runs and of their means, and a report.

Each run is saved as it ends. The same command resumes after an interruption,
and with more seeds or values it executes only the new runs. The flags extend
the scenario's sweep block, and override its values for the same key.`,
		Example: `  dhtsim sweep quickstart --vary malice.drop.share=0:0.3:0.1 --seeds 5
  dhtsim sweep paper --set workload.vanish.probe=census --vary churn.mean_session=4h,8h,16h --out results/churn
  dhtsim sweep lookups --vary 'churn=null,{model: kad},{model: weibull, shape: 0.5}'
  dhtsim sweep lookups --vary dht.alpha=1,3,8 --precision lookup_seconds_p50=20ms --seeds 100
  dhtsim sweep study.yaml --out results/study --slurm -- --partition=short --time=30`,
	}
	f := addSweepFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.parseArgs(cmd, args); err != nil {
			return err
		}
		defer allocateBallast()()
		grid, err := f.loadGrid(extra)
		if err != nil {
			return err
		}
		for _, text := range f.precisionTexts {
			precision, err := grid.ParsePrecision(text)
			if err != nil {
				return err
			}
			f.precisions = append(f.precisions, precision)
		}
		if f.outputPath == "" {
			if f.outputPath, err = sweep.GetDefaultPath(grid); err != nil {
				return err
			}
		}
		// Fail before creating the directory. An existing one may already have the large runs.
		if !f.useSlurm && !sweep.IsDir(f.outputPath) {
			if err := (sweep.LocalExecutor{}).CheckMemory(grid, grid.ListRuns(f.shard)); err != nil {
				return err
			}
		}
		return f.monitoring.runWithMonitor(cmd, func(ctx context.Context, m *monitor.Monitor) error {
			return f.runSweep(ctx, cmd, m, grid)
		})
	}
	return cmd
}

func addSweepFlags(cmd *cobra.Command) *sweepFlags {
	f := &sweepFlags{asJSON: addJSONFlag(cmd), monitoring: addMonitorFlags(cmd)}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.varyAssignments, "vary", nil, "vary a dotted key over values, as `KEY=A,B,C` or KEY=FROM:TO:STEP")
	flags.StringArrayVar(&f.setAssignments, "set", nil, setFlagHelp)
	flags.IntVar(&f.seedCount, "seeds", 0, "run each point with the seeds 1 to `N` (default the scenario's sweep.seeds, or 10)")
	flags.StringArrayVar(&f.precisionTexts, "precision", nil, "add seeds, up to --seeds, until each 95% interval is at most this wide, as `METRIC=WIDTH`")
	flags.StringVar(&f.outputPath, "out", "", "save in `DIR`, or resume the sweep there (default results/NAME-sweep-ID)")
	flags.IntVar(&f.jobCount, "jobs", 0, "execute at most `N` runs concurrently, subject to memory (default one per core)")
	flags.StringVar(&f.shardText, "shard", "", "execute only shard `I/N`, with I from 1; the command without it gathers the results")
	flags.BoolVar(&f.useSlurm, "slurm", false, "execute the runs as a Slurm job array, wait, and gather; options after -- go to sbatch")
	flags.IntVar(&f.shardCount, "shards", 0, fmt.Sprintf("with --slurm, split the sweep into `N` tasks (default %d)", slurm.DefaultShards))
	return f
}

// parseArgs stores the positional arguments and the shard in f, and validates the flags.
func (f *sweepFlags) parseArgs(cmd *cobra.Command, args []string) error {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 && f.useSlurm {
		f.sbatchOptions = args[dash:]
		args = args[:dash]
	}
	if err := requireArgCount(1, 1)(cmd, args); err != nil {
		return err
	}
	f.scenarioName = args[0]
	isGiven := cmd.Flags().Changed
	checkCount := func(flag string, count, maxCount int) error {
		if isGiven(flag) && (count < 1 || count > maxCount) {
			return fmt.Errorf("--%s %d: expected an integer from 1 to %d", flag, count, maxCount)
		}
		return nil
	}
	err := cmp.Or(checkCount("seeds", f.seedCount, scenarios.MaxRuns), checkCount("jobs", f.jobCount, maxJobs), checkCount("shards", f.shardCount, slurm.MaxShards))
	switch {
	case err != nil:
	case isGiven("precision") && (f.useSlurm || isGiven("shard")):
		err = errors.New("--precision decides between rounds of local runs; omit it, or --slurm and --shard")
	case f.useSlurm && isGiven("shard"):
		err = errors.New("--slurm assigns the shards itself; omit --shard, or set their number with --shards N")
	case f.useSlurm && isGiven("pace"):
		err = errors.New("--pace applies only to local runs; omit --pace or --slurm")
	case f.useSlurm:
		err = slurm.Executor{Options: f.sbatchOptions}.Validate()
	case isGiven("shards"):
		err = errors.New("--shards requires --slurm; to execute one shard locally, use --shard I/N")
	case isGiven("shard"):
		f.shard, err = sweep.ParseShard(f.shardText)
	}
	return err
}

func (f *sweepFlags) loadGrid(extra []world.Kind) (*sweep.Grid, error) {
	overrides, err := parseSetFlags(f.setAssignments)
	if err != nil {
		return nil, err
	}
	var variations []setting.Variation
	for _, assignment := range f.varyAssignments {
		variation, err := setting.ParseVariation(fmt.Sprintf("--vary %.120s", assignment), assignment)
		if err != nil {
			return nil, err
		}
		variations = append(variations, variation)
	}
	source, err := scenarios.Load(f.scenarioName, extra...)
	if err != nil {
		return nil, err
	}
	return sweep.NewGrid(source, overrides, variations, f.seedCount)
}

// runSweep runs grid with a progress bar and prints the outcome.
func (f *sweepFlags) runSweep(ctx context.Context, cmd *cobra.Command, m *monitor.Monitor, grid *sweep.Grid) error {
	dir, err := sweep.OpenOrCreate(f.outputPath, grid)
	if err != nil {
		return err
	}
	start := time.Now()
	progress := newSweepProgress(cmd, f, grid, m)
	options := sweep.Options{Shard: f.shard, Precisions: f.precisions, Observer: progress, Executor: sweep.LocalExecutor{MaxJobs: f.jobCount, Simulate: progress.simulateRun}}
	if f.useSlurm {
		options.Executor = slurm.Executor{TaskArguments: f.formatTaskArguments(dir), ShardCount: f.shardCount, Options: f.sbatchOptions, Log: progress.printLine}
	}
	outcome, err := dir.Run(ctx, options)
	progress.bar.Clear()
	switch {
	case errors.Is(err, sweep.ErrInsufficientMemory):
		return err
	case err != nil:
		return markFailure(wrapSweepError(err, dir, outcome))
	case *f.asJSON:
		err = printJSON(cmd, f.newOutput(dir, outcome))
	default:
		err = printText(cmd, f.formatOutcome(dir, outcome, time.Since(start)))
	}
	return markFailure(errors.Join(err, checkSweepFailures(outcome)))
}

// formatTaskArguments returns the arguments of a Slurm task, as shell text.
func (f *sweepFlags) formatTaskArguments(dir *sweep.Dir) string {
	words := []string{"--out=" + dir.Path, "--seeds=" + strconv.Itoa(dir.Grid.SeedCount)}
	for _, assignment := range f.setAssignments {
		words = append(words, "--set="+assignment)
	}
	for _, assignment := range f.varyAssignments {
		words = append(words, "--vary="+assignment)
	}
	// GOMAXPROCS may exceed the number of CPUs allocated to the task.
	jobs := `"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"`
	if f.jobCount > 0 {
		jobs = strconv.Itoa(f.jobCount)
	}
	return fmt.Sprintf(`sweep --shard="$SLURM_ARRAY_TASK_ID"/%d --jobs=%s %s`, cmp.Or(f.shardCount, slurm.DefaultShards), jobs, shell.Join(append(words, "--", f.scenarioName)...))
}
