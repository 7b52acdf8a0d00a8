package world

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// buildCommonFigures returns the figures that every run has.
func buildCommonFigures(s *metric.Series) []metric.Figure {
	traffic := metric.Figure{
		Name: "traffic", Title: "Traffic by cause",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Traffic", Unit: "messages per second"},
	}
	for class := range dht.TrafficClassCount {
		line := s.Rate(class.String(), messagesByClass[class])
		if slices.ContainsFunc(line.Y, func(y float64) bool { return y > 0 }) {
			traffic.Lines = append(traffic.Lines, line)
		}
	}
	return []metric.Figure{{
		Name: "nodes_online", Title: "Nodes online",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Online", Unit: "nodes"},
		Lines: []metric.Line{s.Line("online", nodesOnline)},
	}, traffic}
}
