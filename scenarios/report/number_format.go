package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const maxDecimals = 9

// A numberFormat gives all values of one metric the same scale and number of decimals.
type numberFormat struct {
	scale    float64
	decimals int
	suffix   string
}

// newNumberFormat returns a format with three significant digits in the largest mean, two in
// the smallest that is not zero, and one in the widest interval. No ratio below 1 rounds to 100%.
func newNumberFormat(unit string, estimates []Estimate) numberFormat {
	f := numberFormat{scale: 1}
	switch unit {
	case "ratio":
		f = numberFormat{scale: 100, suffix: "%"}
	case "seconds":
		f.suffix = " s"
	}
	var largestMean, widestInterval float64
	for _, e := range estimates {
		if math.IsNaN(e.Mean) {
			continue
		}
		largestMean = max(largestMean, math.Abs(e.Mean))
		if e.CI95 > widestInterval {
			widestInterval = e.CI95
		}
		f.requireDigits(e.Mean, 2)
		if unit == "ratio" && e.Mean < 1 {
			f.requireDigits(1-e.Mean, 1)
		}
	}
	f.requireDigits(largestMean, 3)
	f.requireDigits(widestInterval, 1)
	return f
}

// requireDigits adds decimals until value, unless it is zero, has count significant digits.
func (f *numberFormat) requireDigits(value float64, count int) {
	for value != 0 && f.decimals < maxDecimals && math.Abs(value)*f.scale*math.Pow10(f.decimals) < math.Pow10(count-1)*(1-1e-9) {
		f.decimals++
	}
}

// abbreviate returns a format in millions or billions if largest, a magnitude, reaches those.
func (f numberFormat) abbreviate(largest float64) numberFormat {
	if largest < 1e6 || f.suffix != "" {
		return f
	}
	f = numberFormat{scale: 1e-6, suffix: " million"}
	if largest >= 1e9 {
		f = numberFormat{scale: 1e-9, suffix: " billion"}
	}
	f.requireDigits(largest, 3)
	return f
}

func (f numberFormat) formatNumber(value float64) string {
	text := fmt.Sprintf("%.*f", f.decimals, value*f.scale)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return groupThousands(text)
}

func (f numberFormat) formatValue(value float64) string { return f.formatNumber(value) + f.suffix }

// formatEstimate formats a mean with its interval, if it has one, such as 93.2% ± 1.4.
func (f numberFormat) formatEstimate(e Estimate, m *metric.Metric) string {
	if math.IsNaN(e.CI95) {
		return f.formatValue(e.Mean)
	}
	return f.formatValue(e.Mean) + " " + f.formatInterval(e, m)
}

// formatInterval returns ± and half the width of the interval of e, or its ends in
// parentheses if the range of m truncates it.
func (f numberFormat) formatInterval(e Estimate, m *metric.Metric) string {
	if low, high := e.clampInterval(m); low > e.Mean-e.CI95 || high < e.Mean+e.CI95 {
		return "(" + f.formatNumber(low) + " to " + f.formatNumber(high) + ")"
	}
	return "± " + f.formatNumber(e.CI95)
}

// formatDifference formats a difference with its sign and its interval, such as +1.2% ± 0.4.
func (f numberFormat) formatDifference(e Estimate, _ *metric.Metric) string {
	text := f.formatValue(e.Mean)
	if !strings.HasPrefix(text, "-") {
		text = "+" + text
	}
	if math.IsNaN(e.CI95) {
		return text
	}
	return text + " ± " + f.formatNumber(e.CI95)
}

// clampInterval returns the ends of the confidence interval within the range of m. The range
// starts at 0 unless a run had a negative value, and that of a ratio ends at 1.
func (e Estimate) clampInterval(m *metric.Metric) (low, high float64) {
	low = e.Mean - e.CI95
	high = e.Mean + e.CI95
	if !e.HasNegative && e.Mean >= 0 {
		low = max(low, 0)
	}
	if m.Unit == "ratio" && e.Mean <= 1 {
		high = min(high, 1)
	}
	return low, high
}
