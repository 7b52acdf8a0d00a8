package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
)

// defendFlags is the command line of defend.
type defendFlags struct {
	*attackGraphFlags
	measuresPath, outputPath  string
	budget, delta, assetValue float64
	method                    *enumFlag[plan.Method]
	steering                  *enumFlag[plan.Steering]
	evaluations               int
	planIDs, requiredIDs      []string
	exclusiveGroups           []string
	withFront                 bool
	asJSON                    *bool
}

func newDefendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "defend GRAPH",
		Short: "Select cost-effective defences for an attack graph",
		Long: `Select the measures that minimize delta × risk + (1 − delta) × cost, subject to
cost < budget. Risk is the sum over all nodes of probability × value.

GRAPH is MulVAL's output or input, as for "dhtsim risk". Measures are a table with
the columns id, cost, factor and nodes; a measure multiplies the local probability
of its nodes by its factor. Without a table, measures are derived from the graph:
patch a vulnerability, cut a link, stop a service.`,
		Example: `  dhtsim defend scan/ --budget 100
  dhtsim defend agents/defender/water --measures agents/defender/water/measures.csv --front
  dhtsim defend agents/defender/water --measures agents/defender/water/measures.csv --plan M4,M13,M14,M18,M33
  dhtsim defend scan/ --ratings assets.csv --budget 250 --out results/scan`,
		Args: requireArgCount(1, 1),
	}
	f := &defendFlags{attackGraphFlags: addAttackGraphFlags(cmd), asJSON: addJSONFlag(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&f.measuresPath, "measures", "", "read the measures from the table `FILE`")
	flags.Float64Var(&f.assetValue, "asset-value", 0, "price derived measures by the paper's Eq. 8, for an asset of value `V`")
	flags.Float64Var(&f.budget, "budget", 0, "keep the cost strictly below `B` (default no limit)")
	flags.Float64Var(&f.delta, "delta", plan.DefaultDelta, "give risk the weight `D`, and cost 1 − D")
	flags.StringSliceVar(&f.planIDs, "plan", nil, "score the plan `ID,ID` without a search")
	flags.StringSliceVar(&f.requiredIDs, "require", nil, "include the measures `ID,ID` in every plan")
	flags.StringArrayVar(&f.exclusiveGroups, "exclusive", nil, "allow at most one of the measures `ID,ID`; may be repeated")
	f.method = addEnumFlag(cmd, "method", plan.Methods, "use the search method `M`")
	f.steering = addEnumFlag(cmd, "steering", plan.Steerings, "select the particle parameters of hybrid and qlpso by the policy `S`")
	flags.IntVar(&f.evaluations, "evaluations", 0, "evaluate at most `N` plans (default by the size of the problem)")
	flags.BoolVar(&f.withFront, "front", false, "also compute risk against budget")
	flags.StringVar(&f.outputPath, "out", "", "save a report in `DIR`, which must be new or empty")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if err := f.checkFlags(); err != nil {
			return err
		}
		problem, err := f.loadProblem(args[0])
		if err != nil {
			return err
		}
		return f.runDefend(args[0], problem)
	}
	return cmd
}

func (f *defendFlags) isSet(flag string) bool { return f.cmd.Flags().Changed(flag) }

func (f *defendFlags) checkFlags() error {
	searchFlags := []string{"method", "steering", "evaluations", "front"}
	switch searchFlag := slices.IndexFunc(searchFlags, f.isSet); {
	case !(f.budget >= 0 && f.budget <= plan.MaxCost):
		return fmt.Errorf("--budget: found %v, expected a number above 0 and up to %g; omit it for no limit", f.budget, plan.MaxCost)
	case f.isSet("evaluations") && (f.evaluations < 1 || f.evaluations > plan.MaxEvaluations):
		return fmt.Errorf("--evaluations: found %d, expected an integer from 1 to %d", f.evaluations, plan.MaxEvaluations)
	case f.isSet("plan") && searchFlag >= 0:
		return fmt.Errorf("--%s has no effect with --plan, which runs no search", searchFlags[searchFlag])
	case f.isSet("steering") && f.method.chosen != plan.Hybrid && f.method.chosen != plan.QLPSO:
		return fmt.Errorf("--steering applies to the methods hybrid and qlpso, not %s", f.method)
	case f.isSet("measures") && f.measuresPath == "":
		return errors.New("--measures: found nothing, expected the path of a table")
	case f.isSet("asset-value") && f.isSet("measures"):
		return errors.New("--asset-value applies to derived measures; in a table, use the columns action and asset_value")
	case f.isSet("asset-value"):
		// The maximum keeps the total cost of a million measures near plan.MaxCost.
		if err := checkRange("asset-value", f.assetValue, 1e-6, 1e5); err != nil {
			return err
		}
	}
	return checkRange("delta", f.delta, 0, 1)
}

func (f *defendFlags) loadProblem(path string) (p plan.Problem, err error) {
	p = plan.Problem{Budget: math.Inf(1), Delta: f.delta}
	if f.isSet("budget") {
		p.Budget = f.budget
	}
	if p.Graph, err = f.loadGraph(path); err != nil {
		return p, err
	}
	if p.Measures, err = f.loadMeasures(path, p.Graph); err != nil {
		return p, err
	}
	if err := f.applyConstraints(p); err != nil {
		return p, err
	}
	if err := p.CheckBudget(); err != nil {
		return p, err
	}
	return p, p.CheckRequired()
}

// loadMeasures reads or derives the measures. It adds a note to g if some leaves get
// no derived measure.
func (f *defendFlags) loadMeasures(path string, g *graph.Graph) ([]plan.Measure, error) {
	if f.measuresPath != "" {
		file, err := graph.ReadFile(f.measuresPath)
		if err != nil {
			return nil, err
		}
		return plan.ReadMeasures(g, file)
	}
	measures := plan.DeriveMeasures(g, f.assetValue)
	if len(measures) == 0 {
		return nil, fmt.Errorf("%s: found no vulExists, hacl or networkServiceInfo facts to derive measures from; give --measures", path)
	}
	if uncovered := plan.ListUncoveredPredicates(g); uncovered != nil {
		g.Notes = append(g.Notes, fmt.Sprintf("No measure is derived for the predicates %.400s; give --measures to cover them.", strings.Join(uncovered, ", ")))
	}
	return measures, nil
}

// applyConstraints adds --require and --exclusive to the elements of p.Measures.
func (f *defendFlags) applyConstraints(p plan.Problem) error {
	required, err := p.FindMeasures(f.requiredIDs)
	if err != nil {
		return fmt.Errorf("--require: %w", err)
	}
	for _, m := range required {
		p.Measures[m].Required = true
	}
	for _, group := range f.exclusiveGroups {
		members, err := p.FindMeasures(strings.Split(group, ","))
		if err != nil {
			return fmt.Errorf("--exclusive: %w", err)
		}
		if len(members) < 2 {
			return fmt.Errorf("--exclusive: found %.60q, expected at least two measures", group)
		}
		for i, m := range members {
			for _, other := range members[:i] {
				p.Measures[m].Excludes = append(p.Measures[m].Excludes, p.Measures[other].ID)
			}
		}
	}
	return nil
}

func (f *defendFlags) runDefend(path string, problem plan.Problem) (err error) {
	var outputDirectory rundir.OutputDir
	if f.outputPath != "" {
		if outputDirectory, err = rundir.NewOutputDir(f.outputPath, ""); err != nil {
			return err
		}
	}
	d := &defendResult{graphName: resolveBaseName(path), problem: problem}
	if f.isSet("plan") {
		err = f.scorePlan(d)
	} else {
		err = f.searchPlan(d)
	}
	if err != nil {
		return err
	}
	// The plan is printed even if the report cannot be saved.
	var saveErr, proofErr error
	if f.outputPath != "" {
		_, stop := newSignalContext(f.cmd)
		defer stop()
		var savedPath string
		if savedPath, saveErr = outputDirectory.WriteAtomic(d.saveReport); saveErr == nil && (!*f.asJSON || !outputDirectory.IsRequestedPath(savedPath)) {
			defer f.cmd.PrintErrln("Saved in", terminal.Sanitize(savedPath))
		}
	}
	if f.method.chosen == plan.Exact && !d.result.Proved {
		proofErr = fmt.Errorf("%s did not prove this plan optimal; raise --evaluations, or use another method", terminal.FormatCount(d.result.Evaluations, "evaluation"))
	}
	if *f.asJSON {
		err = printJSON(f.cmd, d.buildOutput())
	} else {
		err = printText(f.cmd, d.formatText(f.withFront))
	}
	return markFailure(errors.Join(saveErr, err, proofErr))
}

// scorePlan completes d with the plan of --plan.
func (f *defendFlags) scorePlan(d *defendResult) error {
	measures, err := d.problem.FindMeasures(f.planIDs)
	if err == nil {
		err = d.problem.CheckPlan(measures)
	}
	if err != nil {
		return fmt.Errorf("--plan: %w", err)
	}
	solver := plan.NewSolver(d.problem, plan.Options{Seed: f.seed})
	d.options = plan.Options{Method: givenPlanMethod, Seed: f.seed}
	d.before = solver.Assess(nil)
	d.result = solver.ScorePlan(measures)
	return nil
}

// searchPlan completes d with the result of a search, and the curves that the flags need.
func (f *defendFlags) searchPlan(d *defendResult) error {
	progress := terminal.NewProgress(os.Stderr, "plan")
	defer func() { progress.Clear() }()
	d.options = plan.Options{
		Method: f.method.chosen, Steering: f.steering.chosen, Seed: f.seed, Evaluations: f.evaluations,
		Progress: func(fraction float64) { progress.Show(fraction) },
	}
	solver := plan.NewSolver(d.problem, d.options)
	if d.options.Method == plan.Exact && solver.IsSampled() {
		return markFailure(fmt.Errorf("%s: %w, so no plan can be proved optimal; use another method", d.graphName, risk.ErrTooComplex))
	}
	d.before = solver.Assess(nil)
	d.result = solver.Solve()
	if f.withFront || f.outputPath != "" {
		progress.Clear()
		progress = terminal.NewProgress(os.Stderr, "front")
		d.front = solver.ComputeFront(d.result)
	}
	if f.outputPath != "" {
		d.psoCurve = solver.TraceSwarm(plan.PSO)
		d.qlpsoCurve = solver.TraceSwarm(plan.QLPSO)
	}
	return nil
}

// resolveBaseName returns the last element of the absolute path. Reports are shared, and
// must not disclose the directories above it.
func resolveBaseName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}
