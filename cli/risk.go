package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
)

const (
	// minHalfWidth takes 96 million samples.
	minHalfWidth = 0.0001
	maxPathCount = 1000
)

// riskFlags is the command line of risk.
type riskFlags struct {
	*attackGraphFlags
	method    *enumFlag[risk.Method]
	halfWidth float64
	pathCount int
	goals     string
	asJSON    *bool
}

func newRiskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "risk GRAPH",
		Short: "Compute the probability of compromise of each node of an attack graph",
		Long: `Compute the probability of compromise of each node of an attack graph: exactly
within a step limit, and otherwise by sampling, with the half-width of a 95%
interval. Rare, valuable nodes are estimated by importance sampling.

GRAPH is a directory or a file: MulVAL's output (VERTICES.CSV with ARCS.CSV,
AttackGraph.xml, or AttackGraph.txt with CSV rows), or its input facts (input.P).`,
		Example: `  dhtsim risk agents/defender/water
  dhtsim risk agents/defender/water/input.P --paths 3
  dhtsim risk scan/AttackGraph.xml --ratings epss.csv --json`,
		Args: requireArgCount(1, 1),
	}
	f := &riskFlags{attackGraphFlags: addAttackGraphFlags(cmd), asJSON: addJSONFlag(cmd)}
	f.method = addEnumFlag(cmd, "method", risk.Methods, "use the inference method `M`")
	cmd.Flags().Float64Var(&f.halfWidth, "error", risk.DefaultError, "sample until every 95% half-width is at most `E`, and that of the risk about 5E of it")
	cmd.Flags().IntVar(&f.pathCount, "paths", 0, "also list the `N` likeliest attack paths, and the choke points")
	cmd.Flags().StringVar(&f.goals, "goal", "", "end the attack paths at `NODES` (default the valuable nodes, or the graph's goals)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.checkFlags(); err != nil {
			return err
		}
		result, err := f.assessGraph(args[0])
		if err != nil {
			return err
		}
		if *f.asJSON {
			return printJSON(cmd, result.buildOutput())
		}
		return printText(cmd, result.formatText())
	}
	return cmd
}

func (f *riskFlags) checkFlags() error {
	if f.cmd.Flags().Changed("paths") {
		if err := checkRange("paths", float64(f.pathCount), 1, maxPathCount); err != nil {
			return err
		}
	} else if f.cmd.Flags().Changed("goal") {
		return errors.New("--goal has no effect without --paths")
	}
	return checkRange("error", f.halfWidth, minHalfWidth, 0.5)
}

func (f *riskFlags) assessGraph(path string) (*riskResult, error) {
	g, err := f.loadGraph(path)
	if err != nil {
		return nil, err
	}
	r := &riskResult{graph: g, notes: g.Notes, hasPaths: f.pathCount > 0}
	if r.hasPaths {
		if err := f.findPaths(r); err != nil {
			return nil, err
		}
	}
	r.assessment, err = risk.Assess(g, g.LocalProbabilities(), risk.Options{Method: f.method.chosen, Error: f.halfWidth, Seed: f.seed})
	if err != nil {
		return nil, markFailure(fmt.Errorf("%s: %w; use --method sample", path, err))
	}
	return r, nil
}

// findPaths adds the attack paths and the choke points to r.
func (f *riskFlags) findPaths(r *riskResult) (err error) {
	goals := risk.SelectGoals(r.graph)
	if f.cmd.Flags().Changed("goal") {
		if goals, err = graph.NewSelector(r.graph).SelectNodes(f.goals); err != nil {
			return fmt.Errorf("--goal: %w", err)
		}
	}
	var complete, isExact bool
	if r.paths, complete = risk.FindLikeliestPaths(r.graph, goals, f.pathCount); !complete {
		r.notes = append(r.notes, fmt.Sprintf("The search for attack paths reached its work limit after %d of %d.", len(r.paths), f.pathCount))
	}
	if r.chokePoints, isExact = risk.FindChokePoints(r.graph, goals, f.seed); !isExact && len(r.chokePoints) > 0 {
		r.notes = append(r.notes, "The reductions of the choke points are sampled.")
	}
	return nil
}
