package experiment

import (
	"time"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// Figures plots availability against the ideal, and the attackers' captures.
func (e *experiment) Figures(s *metric.Series) []metric.Figure {
	if e.initialBatch == nil {
		return nil
	}
	availability := []metric.Line{s.Line("available", availableMetric)}
	if e.settings.UsesGets {
		availability = append(availability, s.Line("stored", storedMetric))
	}
	captures := []metric.Line{s.Line("shares", sharesCapturedMetric), s.Line("keys", keysCapturedMetric)}
	if e.settings.Params.Scheme.HasRecipient() {
		captures = append(captures, s.Line("keys, given the recipient's", capturedWithKeyMetric))
	}
	figures := []metric.Figure{{
		Name: "availability", Order: 1, Title: "Availability",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Objects", Unit: "ratio"},
		Lines: append(availability, e.settings.BuildIdealLine(e.initialBatch.WatchDuration)),
	}, {
		Name: "captures", Order: 2, Title: "Captured by malicious nodes",
		X: metric.TimeAxis, Y: metric.Axis{Label: "Captured", Unit: "ratio"},
		Lines: captures,
	}}
	if e.periodic != nil {
		figures = append(figures, e.periodic.buildFigures()...)
	}
	return figures
}

// BuildIdealLine returns the ideal availability from age 0 to watchDuration, with
// the x axis in hours.
func (s *Settings) BuildIdealLine(watchDuration time.Duration) metric.Line {
	end := metric.Round(watchDuration.Hours())
	line := metric.Line{Label: "ideal", X: []float64{0, end}, Y: []float64{1, 1}, Reference: true}
	if timeout := metric.Round(s.Timeout.Hours()); timeout < end {
		line.X = []float64{0, timeout, timeout, end}
		line.Y = []float64{1, 1, 0, 0}
	}
	if s.ReleaseAge > 0 {
		release := min(metric.Round(s.ReleaseAge.Hours()), end)
		line.X = append([]float64{0, release, release}, line.X[1:]...)
		line.Y = append([]float64{0, 0, 1}, line.Y[1:]...)
	}
	return line
}
