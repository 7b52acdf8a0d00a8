package cli

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A reconfigureResult is the result of reconfigure, which can be rendered as JSON, text or HTML.
type reconfigureResult struct {
	path    string
	problem *problem.Problem
	options solve.Options
	solve.Result
	partial bool
}

type reconfigureOutput struct {
	Method        solve.Method        `json:"method"`
	Seed          uint64              `json:"seed"`
	Efficiency    float64             `json:"efficiency"`
	Bound         float64             `json:"bound"`
	Gap           float64             `json:"gap"`
	Proved        bool                `json:"proved"`
	Evaluations   int                 `json:"evaluations"`
	FoundAt       int                 `json:"found_at"`
	Partial       bool                `json:"partial,omitempty"`
	Plan          map[string]string   `json:"plan"`
	Flow          map[string][]string `json:"flow"`
	CriticalSteps []string            `json:"critical_steps"`
	Security      float64             `json:"security"`
	Totals        map[string]float64  `json:"totals"`
	Limits        map[string]float64  `json:"limits"`
}

func (c *reconfigureResult) buildOutput() reconfigureOutput {
	out := reconfigureOutput{
		Method: c.options.Method, Seed: c.options.Seed, Efficiency: c.Efficiency,
		Bound: c.Bound, Gap: c.ComputeGap(), Proved: c.IsProved(),
		Evaluations: c.Evaluations, FoundAt: c.getBestEvaluation(), Partial: c.partial, Security: c.Security,
		Plan: map[string]string{}, Flow: map[string][]string{}, CriticalSteps: []string{},
		Totals: map[string]float64{}, Limits: map[string]float64{},
	}
	for _, task := range c.problem.BuildSchedule(c.Plan) {
		out.Plan[task.Step.ID] = task.Resource.ID
		if task.Critical {
			out.CriticalSteps = append(out.CriticalSteps, task.Step.ID)
		}
	}
	for _, choice := range c.problem.Choices {
		out.Flow[choice.ID] = c.listSelectedSteps(choice)
	}
	for q := problem.Time; q <= problem.Energy; q++ {
		out.Totals[q.String()] = c.Totals[q]
		out.Limits[q.String()] = c.problem.Limits[q]
	}
	return out
}

func (c *reconfigureResult) getBestEvaluation() int {
	return c.Improvements[len(c.Improvements)-1].Evaluation
}

func (c *reconfigureResult) listSelectedSteps(choice problem.Choice) (ids []string) {
	for _, step := range choice.Options[c.Plan.FindOption(choice)] {
		ids = append(ids, c.problem.Steps[step].ID)
	}
	return ids
}

func (c *reconfigureResult) formatText() string {
	var parts []string
	for _, t := range c.buildTables() {
		parts = append(parts, alignRows(append([][]string{t.Columns}, t.Rows...)))
	}
	return strings.Join(append(parts, fmt.Sprintf("Efficiency %.6f\nBound %.6f, %s\n%s\n", c.Efficiency, c.Bound, c.formatGap(), c.formatRunInfo())), "\n")
}

func (c *reconfigureResult) formatGap() string {
	if c.IsProved() {
		return "gap 0%, proved optimal"
	}
	return fmt.Sprintf("gap %s%%, not proved optimal", metric.Format(math.Ceil(1e5*c.ComputeGap())/1e3))
}

func (c *reconfigureResult) formatRunInfo() string {
	info := fmt.Sprintf("Method %s, seed %d, found at evaluation %d of %d", c.options.Method, c.options.Seed, c.getBestEvaluation(), c.Evaluations)
	if searches := c.options.Pheromone.Searches; searches > 0 {
		info += ", from the pheromone of " + terminal.FormatCount(searches, "earlier run")
	}
	return info + "."
}

func (c *reconfigureResult) buildTables() (tables []report.Table) {
	for _, t := range []report.Table{c.buildFlowTable(), c.buildStepTable(), c.buildDeviceTable(), c.buildTotalTable()} {
		if len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

func (c *reconfigureResult) buildFlowTable() report.Table {
	t := report.Table{Title: "The flow", Columns: []string{"choice", "takes"}}
	for _, choice := range c.problem.Choices {
		t.Rows = append(t.Rows, []string{choice.ID, strings.Join(c.listSelectedSteps(choice), ", ")})
	}
	return t
}

func (c *reconfigureResult) getDeviceID(r *problem.Resource) string {
	if r.Device == problem.NoDevice {
		return "-"
	}
	return c.problem.Devices[r.Device].ID
}

func (c *reconfigureResult) buildStepTable() report.Table {
	t := report.Table{Title: "The plan", Columns: []string{"step", "resource", "device", "security", "start", "finish", "path"}}
	for _, task := range c.problem.BuildSchedule(c.Plan) {
		path := "-"
		if task.Critical {
			path = "critical"
		}
		t.Rows = append(t.Rows, []string{
			task.Step.ID, task.Resource.ID, c.getDeviceID(task.Resource),
			metric.Format(task.Resource.Security), metric.Format(task.Start), metric.Format(task.Finish), path,
		})
	}
	return t
}

func (c *reconfigureResult) buildDeviceTable() report.Table {
	t := report.Table{Title: "Devices in use", Columns: []string{"device", "cpu", "memory", "energy", "slots"}}
	for d, load := range c.Loads {
		if load[problem.Slots] == 0 {
			continue
		}
		row := []string{c.problem.Devices[d].ID}
		for q := problem.CPU; q <= problem.Slots; q++ {
			cell := metric.Format(load[q])
			if capacity := c.problem.Devices[d].Capacity[q]; !math.IsInf(capacity, 1) {
				cell += " of " + metric.Format(capacity)
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (c *reconfigureResult) buildTotalTable() report.Table {
	t := report.Table{Title: "Totals", Columns: []string{"quantity", "total", "limit", "used"}}
	for q := problem.Time; q <= problem.Energy; q++ {
		total := c.Totals[q]
		limit := c.problem.Limits[q]
		t.Rows = append(t.Rows, []string{q.String(), metric.Format(total), metric.Format(limit), fmt.Sprintf("%.0f%%", 100*total/limit)})
	}
	t.Rows = append(t.Rows, []string{"security", metric.Format(c.Security), "≥ " + metric.Format(c.problem.MinSecurity), "-"})
	return t
}

func (c *reconfigureResult) saveReport(dir string) error {
	if err := savePlan(dir, c.buildOutput()); err != nil {
		return err
	}
	p := c.problem
	page := report.Page{
		Title: "A plan for " + cmp.Or(p.Name, c.path),
		Subtitle: fmt.Sprintf("Chosen from %s on %s, for %s.",
			terminal.FormatCount(len(p.Resources), "resource"), terminal.FormatCount(len(p.Devices), "device"), terminal.FormatCount(len(p.Steps), "possible step")),
		Facts: c.formatRunInfo(),
		Headlines: []report.Headline{
			{Label: "Efficiency", Value: fmt.Sprintf("%.4f", c.Efficiency), Note: "from 0 to 1"},
			{Label: "Bound", Value: fmt.Sprintf("%.4f", c.Bound), Note: c.formatGap()},
			{Label: "Time", Value: metric.Format(c.Totals[problem.Time]), Note: "of " + metric.Format(p.Limits[problem.Time])},
			{Label: "Security", Value: metric.Format(c.Security), Note: "bits"},
		},
		Figures: []metric.Figure{c.buildTimelineFigure(), c.buildConvergenceFigure()},
		Tables:  c.buildTables(),
	}
	if c.partial {
		page.Warning = "The search was interrupted."
	}
	return report.Write(dir, page)
}

func (c *reconfigureResult) buildTimelineFigure() metric.Figure {
	timeline := &metric.Timeline{Highlight: "critical path"}
	for _, task := range c.problem.BuildSchedule(c.Plan) {
		timeline.Bars = append(timeline.Bars, metric.Bar{
			Lane: task.Step.ID, Label: task.Resource.ID, Start: task.Start, End: task.Finish, Highlight: task.Critical,
		})
	}
	return metric.Figure{
		Name: "timeline", Title: "Schedule of the plan", Timeline: timeline, X: metric.Axis{Label: "Time"},
		Caption: "Each step starts as soon as those before it end. The critical path assignments the protocol's time.",
	}
}

func (c *reconfigureResult) buildConvergenceFigure() metric.Figure {
	line := metric.Line{Label: string(c.options.Method), Style: metric.Steps}
	for _, improvement := range c.Improvements {
		line.X = append(line.X, float64(improvement.Evaluation))
		line.Y = append(line.Y, improvement.Efficiency)
	}
	line.X = append(line.X, float64(c.Evaluations))
	line.Y = append(line.Y, line.Y[len(line.Y)-1])
	return metric.Figure{
		Name: "convergence", Title: "Convergence", Lines: []metric.Line{line},
		Caption: "The best feasible plan so far.",
		X:       metric.Axis{Label: "Evaluations", Log: true}, Y: metric.Axis{Label: "Efficiency", Zoom: true},
	}
}
