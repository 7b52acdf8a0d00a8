package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// maxListedFacts bounds the rows of the residual risk table.
const maxListedFacts = 25

func (d *defendResult) buildResidualRiskTable() report.Table {
	g := d.problem.Graph
	after := d.result.After
	var facts []int
	for i, n := range g.Nodes {
		if n.Kind == graph.Or {
			facts = append(facts, i)
		}
	}
	slices.SortStableFunc(facts, func(a, b int) int {
		return cmp.Compare(after.Probabilities[b]*g.Nodes[b].Value, after.Probabilities[a]*g.Nodes[a].Value)
	})
	t := report.Table{Title: "Derived facts with the highest residual risk", Columns: []string{"node", "label", "value", "probability before", "probability after"}}
	for _, i := range facts[:min(len(facts), maxListedFacts)] {
		n := g.Nodes[i]
		t.Rows = append(t.Rows, []string{fmt.Sprint(n.ID), n.Label, metric.Format(n.Value), formatEstimate(d.before.Probabilities[i], 0), formatEstimate(after.Probabilities[i], 0)})
	}
	return t
}

// saveReport writes plan.json and the report to directory.
func (d *defendResult) saveReport(directory string) error {
	if err := savePlan(directory, d.buildOutput()); err != nil {
		return err
	}
	page := report.Page{
		Title: "Defences for " + d.graphName, Subtitle: d.formatSummary(), Facts: d.formatMethod(), Warning: strings.Join(d.problem.Graph.Notes, " "),
		Headlines: []report.Headline{
			{Label: "Risk", Value: fmt.Sprintf("%.1f", d.result.After.Risk), Note: fmt.Sprintf("was %.1f", d.before.Risk)},
			{Label: "Cost", Value: metric.Format(d.result.Cost), Note: terminal.FormatCount(len(d.result.Plan), "measure")},
			{Label: "Objective", Value: fmt.Sprintf("%.1f", d.result.Objective), Note: fmt.Sprintf("was %.1f", d.problem.ComputeObjective(d.before.Risk, 0))},
		},
		Figures: d.buildGraphFigures(),
		Tables:  []report.Table{d.buildPlanTable(), d.buildResidualRiskTable()},
	}
	if d.options.Method != givenPlanMethod {
		page.Figures = slices.Insert(page.Figures, 0, d.buildConvergenceFigure(), d.buildFrontFigure(), d.buildComparisonFigure())
		page.Tables = slices.Insert(page.Tables, 1, d.buildFrontTable())
	}
	return report.Write(directory, page)
}

// buildComparisonFigure returns the paper's Fig. 10.
func (d *defendResult) buildComparisonFigure() metric.Figure {
	newLine := func(label string, objectives []float64) metric.Line {
		line := metric.Line{Label: label, Style: metric.Steps}
		for i, objective := range objectives {
			line.X = append(line.X, float64(i+1))
			line.Y = append(line.Y, metric.Round(objective))
		}
		return line
	}
	undefended := slices.Repeat([]float64{d.problem.ComputeObjective(d.before.Risk, 0)}, len(d.psoCurve))
	return metric.Figure{
		Name: "comparison", Title: "No measures, PSO and QLPSO",
		Caption: fmt.Sprintf("The best objective of each swarm by iteration. The selected plan has %.1f.", d.result.Objective),
		X:       metric.Axis{Label: "Iteration"}, Y: metric.Axis{Label: "Objective"},
		Lines: []metric.Line{newLine("no measures", undefended), newLine("PSO", d.psoCurve), newLine("QLPSO", d.qlpsoCurve)},
	}
}

func (d *defendResult) buildConvergenceFigure() metric.Figure {
	line := metric.Line{Label: string(d.options.Method), Style: metric.Steps}
	steps := d.result.Steps
	for _, step := range append(slices.Clip(steps), plan.Step{Evaluations: d.result.Evaluations, Objective: steps[len(steps)-1].Objective}) {
		line.X = append(line.X, float64(step.Evaluations))
		line.Y = append(line.Y, metric.Round(step.Objective))
	}
	return metric.Figure{
		Name: "convergence", Title: "Convergence", Caption: "The best objective so far, as the search estimated it.",
		X: metric.Axis{Label: "Evaluations", Log: true}, Y: metric.Axis{Label: "Objective", Zoom: true}, Lines: []metric.Line{line},
	}
}

func (d *defendResult) buildFrontFigure() metric.Figure {
	line := metric.Line{Label: "risk", Style: metric.Path}
	for _, point := range d.front {
		line.X = append(line.X, point.Budget)
		line.Y = append(line.Y, metric.Round(point.After.Risk))
	}
	return metric.Figure{
		Name: "front", Title: "Risk against budget", Caption: "The residual risk of the best plan found for each budget.",
		X: metric.Axis{Label: "Budget"}, Y: metric.Axis{Label: "Risk"}, Lines: []metric.Line{line},
	}
}

func (d *defendResult) buildGraphFigures() []metric.Figure {
	g := d.problem.Graph
	if len(g.Nodes) > risk.MaxFigureNodes {
		return nil
	}
	local := d.problem.ApplyPlan(d.result.Plan)
	isLowered := func(node int) bool { return local[node] < g.Nodes[node].LocalProbability }
	return []metric.Figure{
		{Name: "graph_before", Title: "The graph without measures", Graph: risk.NewGraphFigure(g, d.before.Probabilities, func(int) bool { return false }, "")},
		{Name: "graph_after", Title: "The graph under the plan", Graph: risk.NewGraphFigure(g, d.result.After.Probabilities, isLowered, "lowered by a measure")},
	}
}
