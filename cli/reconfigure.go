package cli

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/setting"
)

// A reconfigureRequest holds the flags of reconfigure.
type reconfigureRequest struct {
	options                          solve.Options
	method                           *enumFlag[solve.Method]
	assignments                      []string
	pheromonePath, savePheromonePath string
	outputPath                       string
	outputDirectory                  rundir.OutputDir
	asJSON                           *bool
}

func newReconfigure() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconfigure FILE",
		Short: "Choose a protocol's flow, and a resource for each step",
		Long: `Choose a flow through a security protocol and a resource for each of its steps,
within the limits and the devices' capacities, at the highest efficiency.

FILE is JSON or YAML with limits, steps and resources, and optionally weights,
devices, choices and ties. docs/reconfig.md describes it, and the keys of --set.

The method hicoacr is the paper's, with the baselines aco, cuckoo and q-learning.
The method walk builds one plan from --pheromone, without a search. The default,
priced, adds Lagrangian relaxation, local search and branch and bound to HiCoACR.

The output includes an upper bound on the efficiency of any plan, the gap to it,
and whether the plan is proved optimal. Without a feasible plan the exit status is
1, and the message says either "proved infeasible" or "no feasible plan found".`,
		Example: `  dhtsim reconfigure agents/reconfig/problem/testdata/example.json
  dhtsim reconfigure login.yaml --save-pheromone trails.json --out results/login
  dhtsim reconfigure rekey.yaml --method hicoacr --pheromone trails.json --set step=fixed --evaluations 10000`,
		Args: requireArgCount(1, 1),
	}
	r := &reconfigureRequest{asJSON: addJSONFlag(cmd)}
	flags := cmd.Flags()
	r.method = addEnumFlag(cmd, "method", listReconfigureMethods(), "use the search method `M`")
	flags.Uint64Var(&r.options.Seed, "seed", 1, "use the random seed `N`")
	flags.IntVar(&r.options.MaxEvaluations, "evaluations", 0, "stop after at most `N` evaluations (default: stop when the search stalls)")
	flags.StringArrayVar(&r.assignments, "set", nil, "set a parameter of the method, such as rho_r or step, as `KEY=VALUE`")
	flags.StringVar(&r.pheromonePath, "pheromone", "", "start from the pheromone in `FILE`")
	flags.StringVar(&r.savePheromonePath, "save-pheromone", "", "save the pheromone in `FILE`, which may be the one that was read")
	flags.StringVar(&r.outputPath, "out", "", "save a report in `DIR`, which must be new or empty")
	// Override the default completion of --set, which lists scenario keys.
	_ = cmd.RegisterFlagCompletionFunc("set", func(_ *cobra.Command, _ []string, prefix string) ([]string, cobra.ShellCompDirective) {
		return completeAssignment(setting.DescribeKeys(func(s *setting.Section) { solve.ReadParameters(s, listReconfigureMethods()) }), prefix)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.checkFlags(cmd); err != nil {
			return err
		}
		if err := r.readParameters(cmd); err != nil {
			return err
		}
		if r.options.Method == solve.Walk && (r.pheromonePath == "" || r.savePheromonePath != "") {
			return errors.New("the method walk requires --pheromone, and does not train, so it does not accept --save-pheromone")
		}
		p, err := problem.Read(args[0])
		if err != nil {
			return err
		}
		if err := r.prepareFiles(); err != nil {
			return err
		}
		return markFailure(r.runSearch(cmd, args[0], p))
	}
	return cmd
}

func listReconfigureMethods() []solve.Method { return append(solve.ListMethods(), solve.Walk) }

func (r *reconfigureRequest) checkFlags(cmd *cobra.Command) error {
	if n := r.options.MaxEvaluations; cmd.Flags().Changed("evaluations") && (n < 1 || n > math.MaxInt32) {
		return fmt.Errorf("--evaluations: found %d, expected an integer from 1 to %d", n, math.MaxInt32)
	}
	for _, name := range []string{"pheromone", "save-pheromone", "out"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s: found an empty string, expected a path", name)
		}
	}
	return nil
}

func (r *reconfigureRequest) readParameters(cmd *cobra.Command) error {
	overrides, err := parseSetFlags(r.assignments)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("method") {
		overrides = append(overrides, setting.SetKey("method", r.method.String()))
	}
	document, err := setting.Parse("--set", []byte("{}"))
	if err == nil {
		document, err = document.WithOverrides(overrides...)
	}
	if err == nil {
		_, err = document.Read(func(s *setting.Section) { r.options.Parameters = solve.ReadParameters(s, listReconfigureMethods()) })
	}
	return err
}

// prepareFiles reads the pheromone, and checks that the results can be saved.
func (r *reconfigureRequest) prepareFiles() (err error) {
	if r.pheromonePath != "" {
		if r.options.Pheromone, err = solve.ReadPheromone(r.pheromonePath); err != nil {
			return err
		}
	}
	if r.outputPath != "" {
		if r.outputDirectory, err = rundir.NewOutputDir(r.outputPath, ""); err != nil {
			return err
		}
	}
	// The report's directory may not exist yet.
	if r.savePheromonePath == "" || r.outputPath != "" && r.outputDirectory.IsRequestedPath(filepath.Dir(r.savePheromonePath)) {
		return nil
	}
	return solve.CheckPheromonePath(r.savePheromonePath)
}

func (r *reconfigureRequest) runSearch(cmd *cobra.Command, path string, p *problem.Problem) error {
	ctx, stop := newSignalContext(cmd)
	defer stop()
	result, err := solve.SearchWithBound(ctx, p, r.options)
	interrupted := ctx.Err() != nil
	if err != nil && interrupted {
		return errors.New("interrupted before a feasible plan was found")
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	c := &reconfigureResult{path, p, r.options, result, interrupted}

	// The plan is printed even if saving fails.
	var reportErr, pheromoneErr error
	if r.outputPath != "" {
		var directory string
		if directory, reportErr = r.outputDirectory.WriteAtomic(c.saveReport); reportErr == nil && (!*r.asJSON || !r.outputDirectory.IsRequestedPath(directory)) {
			defer cmd.PrintErrln("Saved in", terminal.Sanitize(directory))
		}
	}
	if interrupted {
		pheromoneErr = errors.New("interrupted; this is the best plan so far, and no pheromone is saved")
	} else if r.savePheromonePath != "" {
		pheromoneErr = result.Pheromone.Save(r.savePheromonePath)
	}
	if *r.asJSON {
		err = printJSON(cmd, c.buildOutput())
	} else {
		err = printText(cmd, c.formatText())
	}
	return errors.Join(reportErr, pheromoneErr, err)
}
