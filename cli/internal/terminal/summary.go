package terminal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Summary is the text output of a finished or interrupted run.
type Summary struct {
	Scenario *scenarios.Scenario
	Result   world.Result
	Elapsed  time.Duration
	Path     string // of the run directory; empty if saving failed
}

// Render returns the heading, the metrics, the figure with Order 1 if it shows ratios over time, the
// warnings and the output path.
func (s Summary) Render(style Style) string {
	parts := []string{s.renderHeading(style), s.renderMetrics(style)}
	for _, figure := range s.Result.Figures {
		if figure.Order == 1 && figure.Y.Unit == "ratio" && figure.X.Unit == metric.TimeAxis.Unit {
			parts = append(parts, renderChart(figure, s.Scenario.Duration.Hours(), style))
		}
	}
	for _, warning := range s.Result.Warnings {
		parts = append(parts, style.applySGR(yellow, strings.Join(wrapText(warning, style.Width), "\n"))+"\n")
	}
	return strings.Join(append(parts, s.renderFooter(style)), "\n")
}

func (s Summary) renderHeading(style Style) string {
	text := fmt.Sprintf("%s, seed %d\n", style.applySGR(bold, collapseWhitespace(s.Scenario.Name)), s.Scenario.Seed)
	for _, paragraph := range append([]string{s.Scenario.Description}, s.Scenario.DataFiles...) {
		for _, line := range wrapText(paragraph, style.Width) {
			text += style.applySGR(faint, line) + "\n"
		}
	}
	return text
}

func (s Summary) renderMetrics(style Style) string {
	nameWidth := 0
	valueWidth := 0
	for _, r := range s.Result.Metrics {
		nameWidth = max(nameWidth, len(r.Name))
		valueWidth = max(valueWidth, len(formatNumber(r.Value)))
	}
	var out strings.Builder
	for _, r := range s.Result.Metrics {
		fmt.Fprintf(&out, "  %-*s  %*s%s\n", nameWidth, r.Name, valueWidth, formatNumber(r.Value), s.renderExpectation(r.Metric, style))
	}
	return out.String()
}

func (s Summary) renderExpectation(m *metric.Metric, style Style) string {
	i := slices.IndexFunc(s.Scenario.Expect, func(e scenarios.Expectation) bool { return e.Metric == m })
	if i < 0 || s.Result.Partial {
		return ""
	}
	e := s.Scenario.Expect[i]
	if e.Check(s.Result.Metrics) != nil {
		return style.applySGR(red, "  ✗ expected "+e.String())
	}
	return style.applySGR(green, "  ✓") + style.applySGR(faint, " expected "+e.String())
}

func (s Summary) renderFooter(style Style) string {
	duration := setting.FormatDuration(s.Scenario.Duration)
	text := "Simulated " + duration
	if s.Result.Partial {
		text = style.applySGR(yellow, fmt.Sprintf("Partial: stopped at %s of %s", setting.FormatDuration(min(s.Result.Reached, s.Scenario.Duration).Truncate(time.Second)), duration))
	}
	text += fmt.Sprintf(" in %.2f s, fingerprint %s\n", s.Elapsed.Seconds(), s.Result.Fingerprint)
	if s.Path != "" {
		text += "Saved in " + style.applySGR(bold, Sanitize(s.Path)) + "\n"
	}
	return text
}

// formatNumber formats a non-integer below 1000 with four significant digits, and any other
// value as an integer with thousands separators. A value in (0.9999, 1) is not rounded to 1.
func formatNumber(value float64) string {
	if 0.9999 < value && value < 1 {
		return metric.Format(value)
	}
	if value != math.Trunc(value) && math.Abs(value) < 1000 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	text := strconv.FormatFloat(value, 'f', 0, 64)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
