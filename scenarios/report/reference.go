package report

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// buildReferenceLines returns the reference line of m from time zero to endHours, with
// x in units of 1/perHour hours. It returns nil if m has none, or if it differs
// between points.
func (s *Sweep) buildReferenceLines(m *metric.Metric, endHours, perHour float64) []metric.Line {
	var scenario yaml.Node
	if m.Reference == nil || yaml.Unmarshal([]byte(s.Scenario), &scenario) != nil || len(scenario.Content) == 0 {
		return nil
	}
	line := metric.Line{Label: m.Reference.Label, Style: metric.Steps, Reference: true}
	for _, step := range m.Reference.Steps {
		if s.isVaried(step.FromKey) {
			return nil
		}
		if hours, ok := findStartHours(scenario.Content[0], step); ok && hours < endHours {
			line.X = append(line.X, hours*perHour)
			line.Y = append(line.Y, step.Value)
		}
	}
	if len(line.X) == 0 {
		return nil
	}
	line.X = append(line.X, endHours*perHour)
	line.Y = append(line.Y, line.Y[len(line.Y)-1])
	return []metric.Line{line}
}

// isVaried reports whether the sweep varies the dotted key path or a block that contains it.
func (s *Sweep) isVaried(path string) bool {
	return slices.ContainsFunc(s.Keys, func(key Key) bool {
		return len(key.Values) > 1 && strings.HasPrefix(path+".", key.Name+".")
	})
}

// findStartHours returns the start time of step in the scenario whose root mapping is node.
func findStartHours(node *yaml.Node, step metric.ReferenceStep) (hours float64, ok bool) {
	if step.UnlessKey != "" {
		if _, isPresent := findStartHours(node, metric.ReferenceStep{FromKey: step.UnlessKey}); isPresent {
			return 0, false
		}
	}
	if step.FromKey == "" {
		return 0, true
	}
	for name := range strings.SplitSeq(step.FromKey, ".") {
		var children map[string]yaml.Node
		if node.Decode(&children) != nil {
			return 0, false
		}
		node = new(children[name])
	}
	hours, _, ok = setting.ParseQuantity(node.Value)
	return hours, ok
}
