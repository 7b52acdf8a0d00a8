package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A riskResult is the result of risk, for output as JSON or text.
type riskResult struct {
	graph       *graph.Graph
	assessment  risk.Assessment
	notes       []string
	hasPaths    bool
	paths       []risk.AttackPath
	chokePoints []risk.ChokePoint
}

type riskOutput struct {
	Method            risk.Method        `json:"method"`
	Samples           int                `json:"samples"`
	ImportanceSamples int                `json:"importance_samples,omitzero"`
	Risk              float64            `json:"risk"`
	RiskError         float64            `json:"risk_error"`
	Note              string             `json:"note,omitempty"`
	Paths             []attackPathOutput `json:"paths,omitzero"`
	ChokePoints       []chokePointOutput `json:"choke_points,omitzero"`
	Nodes             []riskNodeOutput   `json:"nodes"`
}

type riskNodeOutput struct {
	ID               int     `json:"id"`
	Label            string  `json:"label"`
	Type             string  `json:"type"`
	LocalProbability float64 `json:"own_probability"`
	Value            float64 `json:"value"`
	Probability      float64 `json:"probability"`
	Error            float64 `json:"error"`
}

type attackPathOutput struct {
	Goal        int     `json:"goal"`
	Probability float64 `json:"probability"`
	Nodes       []int   `json:"nodes"`
}

type chokePointOutput struct {
	ID          int     `json:"id"`
	Label       string  `json:"label"`
	Reduction   float64 `json:"reduction"`
	OnEveryPath bool    `json:"on_every_path"`
}

func (r *riskResult) buildOutput() riskOutput {
	a := r.assessment
	nodes := r.graph.Nodes
	out := riskOutput{
		Method: a.Method, Samples: a.Samples, ImportanceSamples: a.ImportanceSamples,
		Risk: a.Risk, RiskError: a.RiskError, Note: strings.Join(r.notes, " "),
	}
	for i, n := range nodes {
		out.Nodes = append(out.Nodes, riskNodeOutput{n.ID, n.Label, n.Kind.String(), n.LocalProbability, n.Value, a.Probabilities[i], a.Errors[i]})
	}
	if r.hasPaths {
		out.Paths = []attackPathOutput{}
		out.ChokePoints = []chokePointOutput{}
	}
	for _, path := range r.paths {
		ids := make([]int, len(path.Nodes))
		for i, node := range path.Nodes {
			ids[i] = nodes[node].ID
		}
		out.Paths = append(out.Paths, attackPathOutput{ids[len(ids)-1], path.Probability, ids})
	}
	for _, point := range r.chokePoints {
		out.ChokePoints = append(out.ChokePoints, chokePointOutput{nodes[point.Node].ID, nodes[point.Node].Label, metric.Round(point.Reduction), point.OnEveryPath})
	}
	return out
}

func (r *riskResult) formatText() string {
	a := r.assessment
	rows := [][]string{{"node", "type", "local", "probability", "label"}}
	for i, n := range r.graph.Nodes {
		rows = append(rows, []string{fmt.Sprint(n.ID), n.Kind.String(), fmt.Sprintf("%.4g", n.LocalProbability), formatEstimate(a.Probabilities[i], a.Errors[i]), n.Label})
	}
	lines := []string{alignRows(rows)}
	if r.hasPaths {
		lines = append(lines, r.formatPaths(), r.formatChokePoints())
	}
	lines = append(lines, "Risk, the sum of probability × value: "+formatEstimate(a.Risk, a.RiskError))
	switch a.Method {
	case risk.Exact:
		lines = append(lines, "The probabilities are exact.")
	case risk.Paper:
		lines = append(lines, "The probabilities follow the paper's formula; ± is the distance from the correct value.")
	default:
		lines = append(lines, fmt.Sprintf("Values with ± are estimated from %s; ± is the half-width of a 95%% interval.", formatSampleCounts(a)))
	}
	return strings.Join(lines, "\n") + "\n" + formatNotes(r.notes)
}

// formatPaths lists the derived facts and the vulnerabilities of each attack path.
func (r *riskResult) formatPaths() string {
	if len(r.paths) == 0 {
		return "No attack path reaches a goal.\n"
	}
	rows := [][]string{{"path", "probability", "node", "step"}}
	for rank, path := range r.paths {
		heading := []string{fmt.Sprint(rank + 1), formatEstimate(path.Probability, 0)}
		var vulnerabilities []string
		for i, node := range path.Nodes {
			n := r.graph.Nodes[node]
			if n.Kind == graph.And {
				vulnerabilities = append(vulnerabilities, r.listVulnerabilities(n)...)
			}
			if n.Kind != graph.Or && i < len(path.Nodes)-1 {
				continue
			}
			if vulnerabilities != nil {
				n.Label += " by " + strings.Join(vulnerabilities, ", ")
			}
			rows = append(rows, append(heading, fmt.Sprint(n.ID), n.Label))
			heading = []string{"", ""}
			vulnerabilities = nil
		}
	}
	return alignRows(rows)
}

// listVulnerabilities returns the IDs of the vulnerabilities that rule exploits.
func (r *riskResult) listVulnerabilities(rule graph.Node) (ids []string) {
	for _, precondition := range rule.Preconditions {
		if n := r.graph.Nodes[precondition]; n.Category() == graph.Vulnerability {
			_, arguments := n.ParseFact()
			ids = append(ids, arguments[1])
		}
	}
	return ids
}

func (r *riskResult) formatChokePoints() string {
	if len(r.chokePoints) == 0 {
		return fmt.Sprintf("No choke point: blocking any one fact of the likeliest paths removes less than %g%% of the goals' risk.\n", 100*risk.MinChokeReduction)
	}
	rows := [][]string{{"choke point", "risk reduction", "on every path", "label"}}
	for _, point := range r.chokePoints {
		n := r.graph.Nodes[point.Node]
		onEveryPath := "no"
		if point.OnEveryPath {
			onEveryPath = "yes"
		}
		rows = append(rows, []string{fmt.Sprint(n.ID), fmt.Sprintf("%.0f%%", 100*point.Reduction), onEveryPath, n.Label})
	}
	return alignRows(rows)
}

func formatSampleCounts(a risk.Assessment) string {
	text := terminal.FormatCount(a.Samples, "sample")
	if a.ImportanceSamples > 0 {
		text += " and " + terminal.FormatCount(a.ImportanceSamples, "importance sample")
	}
	return text
}

// formatNotes returns one sanitized line per note, because notes quote the input.
func formatNotes(notes []string) (text string) {
	for _, note := range notes {
		text += terminal.Sanitize(note) + "\n"
	}
	return text
}

// alignRows formats rows as aligned columns, and sanitizes each cell.
func alignRows(rows [][]string) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		line := ""
		for _, cell := range row {
			line += strings.ReplaceAll(terminal.Sanitize(cell), "\n", " ") + "\t"
		}
		_, _ = fmt.Fprintln(w, strings.TrimRight(line, "\t")) // a strings.Builder never fails
	}
	_ = w.Flush()
	return text.String()
}
