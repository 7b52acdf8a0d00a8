package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// newSamplePage returns a page with every figure type. All strings pass through mapText.
func newSamplePage(mapText func(string) string) Page {
	return Page{
		Title: mapText("Samples"), Subtitle: mapText("Every kind of figure."), Facts: mapText("Made up"), Warning: mapText("Not results."),
		Headlines: []Headline{{mapText("Risk"), mapText("0.12"), mapText("was 0.4")}},
		Figures:   []metric.Figure{newConvergenceFigure(mapText), newHeatMapFigure(mapText), newTimelineFigure(mapText), newGraphFigure(mapText, 24)},
		Tables:    []Table{{mapText("Plan"), []string{mapText("Step"), mapText("Cost")}, [][]string{{mapText("hash"), mapText("12")}}}},
		Listing:   Listing{mapText("Input"), mapText("a: 1")},
	}
}

func newConvergenceFigure(mapText func(string) string) metric.Figure {
	return metric.Figure{
		Name: mapText("convergence"), Title: mapText("Convergence"), Caption: mapText("The best so far."), Legend: mapText("Method"),
		X: metric.Axis{Label: mapText("Evaluations"), Log: true}, Y: metric.Axis{Label: mapText("Risk"), Unit: mapText("euros"), Log: true},
		Lines: []metric.Line{
			{Label: mapText("swarm"), X: []float64{1, 8, 50, 700, 20000}, Y: []float64{9000, 2500, 800, 130, 110}, Style: metric.Steps},
			{Label: mapText("greedy"), X: []float64{300}, Y: []float64{400}, Low: []float64{-5}, High: []float64{900}, Style: metric.Points},
			{Label: mapText("optimum"), X: []float64{1, 20000}, Y: []float64{100, 100}, Reference: true},
		},
	}
}

func newHeatMapFigure(mapText func(string) string) metric.Figure {
	heat := &metric.HeatMap{Value: metric.Axis{Label: mapText("Similarity"), Unit: "ratio"}}
	for n := 1.0; n <= 30; n++ {
		for t := 1.0; t <= n; t++ {
			heat.Cells = append(heat.Cells, metric.Cell{X: n, Y: t, Value: 0.9 + n/400 - math.Abs(t/n-0.6)/2})
		}
	}
	return metric.Figure{
		Name: mapText("landscape"), Title: mapText("Landscape"), X: metric.Axis{Label: mapText("Shares N")}, Y: metric.Axis{Label: mapText("Threshold T")}, Heat: heat,
		Lines: []metric.Line{
			{Label: mapText("path"), X: []float64{10, 14, 15, 22, 26}, Y: []float64{7, 4, 10, 11, 16}, Style: metric.Path},
			{Label: mapText("chosen"), X: []float64{26}, Y: []float64{16}, Style: metric.Points},
			{Label: mapText("best"), X: []float64{30}, Y: []float64{18}, Style: metric.Points},
		},
	}
}

func newTimelineFigure(mapText func(string) string) metric.Figure {
	newBar := func(lane, label string, start, end float64, critical bool) metric.Bar {
		return metric.Bar{Lane: mapText(lane), Label: mapText(label), Start: start, End: end, Highlight: critical}
	}
	return metric.Figure{
		Name: mapText("plan"), Title: mapText("Plan"), X: metric.Axis{Label: mapText("Time"), Unit: "ms"},
		Timeline: &metric.Timeline{Highlight: mapText("critical path"), Bars: []metric.Bar{
			newBar("FPGA", "key exchange", 0, 30, true), newBar("FPGA", "sign", 30, 31, true), newBar("processor", "hash", 0, 12, false),
			newBar("processor", "random", 5, 25, false), newBar("smart card", "encrypt", 31, 70, true), newBar("processor", "verify the tag", 70, 72, true),
		}},
	}
}

// newGraphFigure returns a binary tree with an added cycle and a self-loop.
func newGraphFigure(mapText func(string) string, nodes int) metric.Figure {
	g := &metric.Graph{
		Value:  metric.Axis{Label: mapText("Probability"), Unit: "ratio"},
		Shapes: map[metric.Shape]string{metric.Box: mapText("fact"), metric.Ellipse: mapText("exploit"), metric.Diamond: mapText("goal")}, Highlight: mapText("protected"),
		Edges: []metric.Edge{{From: 1, To: 7}, {From: 2, To: 2}, {From: nodes - 1, To: 1}},
	}
	for i := range nodes {
		node := metric.Node{Label: mapText(fmt.Sprintf("netAccess(host_%d, tcp)", i)), Value: float64(i*7%11) / 10, Highlight: i%9 == 4}
		if i == 0 {
			node.Label = mapText("root on PLC")
			node.Shape = metric.Diamond
		} else if g.Edges = append(g.Edges, metric.Edge{From: i, To: (i - 1) / 2}); i%3 == 1 {
			node.Label = mapText("remote exploit")
			node.Shape = metric.Ellipse
		}
		g.Nodes = append(g.Nodes, node)
	}
	return metric.Figure{Name: mapText("graph"), Title: mapText("Attack graph"), Graph: g}
}

var (
	similarity = &metric.Metric{Name: "vanish_similarity", Unit: "ratio", Use: metric.InResult, Help: "Similarity.", Order: 1}
	available  = &metric.Metric{Name: "vanish_available_ratio", Unit: "ratio", Use: metric.InSeries, Help: "Availability.", Order: 2,
		Reference: &metric.Reference{Label: "ideal", Steps: []metric.ReferenceStep{{Value: 1}, {FromKey: "workload.vanish.absent", Value: 7}, {FromKey: "workload.vanish.timeout"}}}}
	captured = &metric.Metric{Name: "vanish_keys_captured_ratio", Unit: "ratio", Use: metric.InResult, Help: "Always 0."}
)

// newSampleSweep returns a sweep with one point per combination of values. The similarity is
// 0.9 - 0.1 × the index in keys[0] - 0.01 × the index in keys[1], and so on.
func newSampleSweep(keys ...Key) *Sweep {
	s := &Sweep{Name: "sample", ProgramVersion: "v1", Scenario: "seed: 1\n", SeedCount: 5, Keys: keys}
	s.Metrics = append(slices.Clone(world.Metrics), similarity, available, captured)
	var add func(values []string, mean float64)
	add = func(values []string, mean float64) {
		if k := len(values); k < len(keys) {
			for i, value := range keys[k].Values {
				add(append(slices.Clone(values), value), metric.Round(mean-float64(i)*math.Pow10(-1-k)))
			}
			return
		}
		s.Points = append(s.Points, Point{
			Values: values, RunCount: s.SeedCount, Seconds: []float64{3600, 7200, 10800},
			Results: map[string]Estimate{similarity.Name: {Mean: mean, CI95: 0.02, RunCount: 5}, captured.Name: {RunCount: 5}, "messages_total": {Mean: 1e6 * mean, CI95: 2e4, RunCount: 5}, "bytes_total": {Mean: 1e8 * mean, CI95: 1, RunCount: 5}},
			Curves:  map[string][]Estimate{available.Name: {{Mean: 0.99, CI95: 0.05, RunCount: 5}, {Mean: mean, CI95: 0.05, RunCount: 5}, {Mean: 0.01, CI95: 0.05, RunCount: 5}}},
		})
	}
	add(nil, 0.9)
	return s
}

var (
	sessions = Key{"churn.mean_session", []string{"8h", "4h", "16h", "32h"}}
	shares   = Key{"malice.drop.share", []string{"0", "0.1", "20%"}}
	profiles = Key{"dht.profile", []string{"vuze-2009", "mainline", "paper"}}
	models   = Key{"churn", []string{"{model: weibull, shape: 0.5, mean_session: 3h}", "{model: kad}"}}
)
