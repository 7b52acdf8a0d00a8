package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A defendResult is the result of defend, for output as JSON, text or a report.
type defendResult struct {
	graphName string
	problem   plan.Problem
	options   plan.Options
	before    risk.Assessment
	result    plan.Result
	front     []plan.Point
	// psoCurve and qlpsoCurve are the objectives by iteration, for the report.
	psoCurve, qlpsoCurve []float64
}

// givenPlanMethod is the method in the output of --plan.
const givenPlanMethod plan.Method = "given"

type defendOutput struct {
	Method plan.Method `json:"method"`
	Seed   uint64      `json:"seed"`
	planOutput
	RiskBefore      float64      `json:"risk_before"`
	RiskBeforeError float64      `json:"risk_before_error"`
	ObjectiveBefore float64      `json:"objective_before"`
	Evaluations     int          `json:"evaluations"`
	Note            string       `json:"note,omitempty"`
	Front           []planOutput `json:"front,omitempty"`
}

type planOutput struct {
	Budget    *float64 `json:"budget"` // null for no limit
	Plan      []string `json:"plan"`
	Cost      float64  `json:"cost"`
	Objective float64  `json:"objective"`
	Risk      float64  `json:"risk"`
	RiskError float64  `json:"risk_error"`
	Proved    bool     `json:"proved"`
}

func (d *defendResult) buildPlanOutput(budget float64, r plan.Result) planOutput {
	out := planOutput{Plan: []string{}, Cost: r.Cost, Objective: r.Objective, Risk: r.After.Risk, RiskError: r.After.RiskError, Proved: r.Proved}
	if !math.IsInf(budget, 1) {
		out.Budget = &budget
	}
	for _, m := range r.Plan {
		out.Plan = append(out.Plan, d.problem.Measures[m].ID)
	}
	return out
}

func (d *defendResult) buildOutput() defendOutput {
	out := defendOutput{
		Method: d.options.Method, Seed: d.options.Seed, planOutput: d.buildPlanOutput(d.problem.Budget, d.result),
		RiskBefore: d.before.Risk, RiskBeforeError: d.before.RiskError, ObjectiveBefore: d.problem.ComputeObjective(d.before.Risk, 0),
		Evaluations: d.result.Evaluations, Note: strings.Join(d.problem.Graph.Notes, " "),
	}
	for _, point := range d.front {
		out.Front = append(out.Front, d.buildPlanOutput(point.Budget, point.Result))
	}
	return out
}

func (d *defendResult) formatText(withFront bool) string {
	formatTable := func(t report.Table) string { return alignRows(append([][]string{t.Columns}, t.Rows...)) }
	parts := []string{formatTable(d.buildPlanTable()), formatTable(d.buildTotalsTable())}
	if len(d.result.Plan) == 0 {
		parts[0] = "The plan has no measures.\n"
	}
	if withFront {
		parts = append(parts, formatTable(d.buildFrontTable()))
	}
	return strings.Join(append(parts, d.formatSummary(), d.formatMethod(), formatNotes(d.problem.Graph.Notes)), "\n")
}

func (d *defendResult) formatSummary() string {
	budget := "with no limit on cost"
	if !math.IsInf(d.problem.Budget, 1) {
		budget = "for less than " + metric.Format(d.problem.Budget)
	}
	text := fmt.Sprintf("%d of %s, %s.", len(d.result.Plan), terminal.FormatCount(len(d.problem.Measures), "measure"), budget)
	if d.result.Proved {
		text += " No plan is better with these measures."
	}
	return text
}

func (d *defendResult) formatMethod() string {
	accuracy := "exact risk"
	if after := d.result.After; after.RiskError > 0 || after.ImportanceSamples > 0 {
		accuracy = "risk estimated from " + formatSampleCounts(after)
	}
	if d.options.Method == givenPlanMethod {
		return fmt.Sprintf("Given plan, seed %d, %s.", d.options.Seed, accuracy)
	}
	return fmt.Sprintf("Method %s, seed %d, %s, %s.", d.options.Method, d.options.Seed, terminal.FormatCount(d.result.Evaluations, "evaluation"), accuracy)
}

func (d *defendResult) buildPlanTable() report.Table {
	t := report.Table{Title: "The plan", Columns: []string{"measure", "cost", "factor", "name"}}
	for _, i := range d.result.Plan {
		m := d.problem.Measures[i]
		t.Rows = append(t.Rows, []string{m.ID, metric.Format(m.Cost), metric.Format(m.Factor), m.Name})
	}
	return t
}

func (d *defendResult) buildTotalsTable() report.Table {
	formatObjective := func(a risk.Assessment, cost float64) string {
		return formatEstimate(d.problem.ComputeObjective(a.Risk, cost), d.problem.Delta*a.RiskError)
	}
	after := d.result.After
	return report.Table{Title: "Before and after", Columns: []string{"", "before", "after"}, Rows: [][]string{
		{"risk", formatEstimate(d.before.Risk, d.before.RiskError), formatEstimate(after.Risk, after.RiskError)},
		{"cost", "0", metric.Format(d.result.Cost)},
		{"objective", formatObjective(d.before, 0), formatObjective(after, d.result.Cost)},
	}}
}

// maxListedMeasures bounds the IDs in one row of the front.
const maxListedMeasures = 10

func (d *defendResult) buildFrontTable() report.Table {
	t := report.Table{Title: "Risk against budget", Columns: []string{"budget", "cost", "risk", "plan"}}
	for _, point := range d.front {
		ids := strings.Join(d.buildPlanOutput(point.Budget, point.Result).Plan, " ")
		if len(point.Plan) > maxListedMeasures || len(ids) > 6*maxListedMeasures {
			ids = terminal.FormatCount(len(point.Plan), "measure")
		}
		t.Rows = append(t.Rows, []string{metric.Format(point.Budget), metric.Format(point.Cost), formatEstimate(point.After.Risk, point.After.RiskError), ids})
	}
	return t
}
