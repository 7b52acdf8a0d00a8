package defender

import (
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const resultAndSeries = metric.InResult | metric.InSeries

var (
	hostsEverCompromised = &metric.Metric{Name: "defender_hosts_fallen_ratio", Unit: "ratio", Use: resultAndSeries, Better: metric.Lower,
		Title: "Hosts compromised", Order: 160,
		Help: "Fraction of the graph's DHT-running hosts that have been compromised at any time."}
	hostsCompromised = &metric.Metric{Name: "defender_hosts_held_ratio", Unit: "ratio", Use: resultAndSeries, Better: metric.Lower,
		Help: "Fraction of the graph's DHT-running hosts that are compromised, and whose DHT nodes sniff."}
	hostsDisconnected = &metric.Metric{Name: "defender_hosts_disconnected_ratio", Unit: "ratio", Use: resultAndSeries, Better: metric.Lower,
		Help: "Fraction of the graph's DHT-running hosts whose links are all cut, and whose DHT nodes are offline."}
	cost = &metric.Metric{Name: "defender_cost", Unit: "cost units", Use: resultAndSeries, Better: metric.Lower,
		Help: "Cost of the measures selected so far."}
	estimatedRisk = &metric.Metric{Name: "defender_risk", Unit: "value units", Use: resultAndSeries, Better: metric.Lower,
		Help: "Sum of probability times value over all nodes, as the defender estimates it under its latest plan."}
	currentLoss = &metric.Metric{Name: "defender_loss", Unit: "value units", Use: resultAndSeries, Better: metric.Lower,
		Help: "Sum of the values of the compromised nodes."}
	measuresTotal = &metric.Metric{Name: "defender_measures_total", Kind: metric.Counter, Unit: "measures", Use: resultAndSeries,
		Help: "Measures deployed."}
	detectionsTotal = &metric.Metric{Name: "defender_detections_total", Kind: metric.Counter, Unit: "detections", Use: metric.InResult,
		Help: "Detections of a previously undetected compromised fact."}
	plansTotal = &metric.Metric{Name: "defender_plans_total", Kind: metric.Counter, Unit: "plans", Use: metric.InResult,
		Help: "Rounds in which the defender planned."}

	metrics = []*metric.Metric{hostsEverCompromised, hostsCompromised, hostsDisconnected, cost, estimatedRisk, currentLoss, measuresTotal, detectionsTotal, plansTotal}

	nodesTable    = &world.Table{Name: "intrusion", Columns: []string{"node", "label", "fell_seconds", "detected_seconds", "lost_seconds"}}
	measuresTable = &world.Table{Name: "measures", Columns: []string{"measure", "name", "cost", "chosen_seconds", "in_force_seconds"}}
)

// A nodeRecord has the times of the first compromise of a node, of its detection and of
// its final recovery. The time of an event that has not occurred is sim.Never.
type nodeRecord struct {
	node                                   *graph.Node
	compromisedAt, detectedAt, recoveredAt time.Duration
}

func (r nodeRecord) isDetected() bool { return r.detectedAt != sim.Never }
func (r nodeRecord) ID() int          { return r.node.ID }
func (r nodeRecord) Cells() []string {
	return []string{strconv.Itoa(r.node.ID), r.node.Label, formatSeconds(r.compromisedAt), formatSeconds(r.detectedAt), formatSeconds(r.recoveredAt)}
}

type measureRecord struct {
	id                     int
	measure                plan.Measure
	selectedAt, deployedAt time.Duration
}

func (r measureRecord) ID() int { return r.id }
func (r measureRecord) Cells() []string {
	return []string{r.measure.ID, r.measure.Name, metric.Format(r.measure.Cost), formatSeconds(r.selectedAt), formatSeconds(r.deployedAt)}
}

func formatSeconds(at time.Duration) string {
	if at == sim.Never {
		return ""
	}
	return metric.Format(at.Seconds())
}

// registerOutputs writes the initial row of each node, and registers the metrics.
func (a *actor) registerOutputs() {
	var records []world.Record
	for i := range a.graph.Nodes {
		a.nodeRecords = append(a.nodeRecords, nodeRecord{&a.graph.Nodes[i], sim.Never, sim.Never, sim.Never})
		records = append(records, a.nodeRecords[i])
	}
	a.world.Tables.Write(nodesTable, records...)

	m := &a.world.Metrics
	m.Watch(hostsEverCompromised, func() float64 { return a.computeSiteRatio(func(g hostGroup) bool { return g.everCompromised }) })
	m.Watch(hostsCompromised, func() float64 { return a.computeSiteRatio(func(g hostGroup) bool { return g.compromisedCount > 0 }) })
	m.Watch(hostsDisconnected, func() float64 { return a.computeSiteRatio(func(g hostGroup) bool { return g.disconnected }) })
	m.Watch(cost, a.planner.sumCosts)
	m.Watch(estimatedRisk, func() float64 { return a.planner.estimate.Risk })
	m.Watch(currentLoss, a.sumCompromisedValues)
	m.Watch(measuresTotal, func() float64 { return float64(a.deployedCount) })
	m.Watch(detectionsTotal, func() float64 { return float64(a.detectionCount) })
	m.Watch(plansTotal, func() float64 { return float64(a.planCount) })
}

func (a *actor) computeSiteRatio(predicate func(hostGroup) bool) float64 {
	count := 0
	for _, g := range a.groups {
		if predicate(g) {
			count++
		}
	}
	return metric.Ratio(count, len(a.groups))
}

func (a *actor) sumCompromisedValues() (sum float64) {
	for node, compromised := range a.intruder.compromised {
		if compromised {
			sum += a.graph.Nodes[node].Value
		}
	}
	return sum
}

// Figures implements [world.Illustrator].
func (a *actor) Figures(s *metric.Series) []metric.Figure {
	newStepLine := func(label string, m *metric.Metric) metric.Line {
		line := s.Line(label, m)
		line.Style = metric.Steps
		return line
	}
	figures := []metric.Figure{{
		Name: "defender_hosts", Title: "Compromised and disconnected hosts",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Hosts of the attack graph", Unit: "ratio"},
		Lines: []metric.Line{newStepLine("compromised now", hostsCompromised), newStepLine("compromised at any time", hostsEverCompromised), newStepLine("disconnected", hostsDisconnected)},
	}, {
		Name: "defender_risk", Title: "Risk, loss and spending",
		Caption: "Risk is the defender's estimate of the eventual loss. Loss is the value of the nodes that are compromised.",
		X:       metric.TimeAxis, Y: metric.Axis{Label: "Value or cost"},
		Lines: []metric.Line{newStepLine("risk", estimatedRisk), newStepLine("loss", currentLoss), newStepLine("spent", cost)},
	}}
	if probabilities := a.planner.estimate.Probabilities; probabilities != nil && len(probabilities) <= risk.MaxFigureNodes {
		isDerivedAndCompromised := func(node int) bool { return a.intruder.compromised[node] && a.graph.Nodes[node].Kind != graph.Leaf }
		figures = append(figures, metric.Figure{
			Name: "defender_graph", Title: "The attack graph with the defender's latest estimates",
			Graph: risk.NewGraphFigure(a.graph, probabilities, isDerivedAndCompromised, "compromised"),
		})
	}
	return figures
}
