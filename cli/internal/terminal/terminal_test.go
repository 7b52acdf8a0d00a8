package terminal

import (
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/sim/metric"
)

func TestFormatNumber_RoundsAndGroupsDigits(t *testing.T) {
	for value, expected := range map[float64]string{
		0: "0", 0.91708: "0.9171", 0.99998: "0.99998", 43.057: "43.06", 999: "999", 1000.4: "1,000", 41203312: "41,203,312", -123456: "-123,456",
	} {
		if actual := formatNumber(value); actual != expected {
			t.Errorf("%v: got %s, expected %s", value, actual, expected)
		}
	}
}

func TestFormatTimeLeft_RoundsUp(t *testing.T) {
	for seconds, expected := range map[float64]string{0.2: "1s left", 89.5: "1m30s left", 5410: "1h30m left", 1e30: "3650d left"} {
		if actual := formatTimeLeft(seconds); actual != expected {
			t.Errorf("%v: got %s, expected %s", seconds, actual, expected)
		}
	}
}

func TestSanitize_ReplacesControlCharacters(t *testing.T) {
	if actual := Sanitize("é\x1b[2J\u009b\u202eb\n"); actual != "é [2J  b\n" {
		t.Errorf("got %q", actual)
	}
}

func TestRenderChart_StepAlignsWithTickLabel(t *testing.T) {
	step := metric.Line{X: []float64{0, 6, 6, 12}, Y: []float64{1, 1, 0, 0}}
	lines := strings.Split(renderChart(metric.Figure{Lines: []metric.Line{step}}, 12, Style{Width: 80}), "\n")
	top := lines[1]
	middle := lines[1+chartRows/2]
	bottom := lines[chartRows]
	tickLabels := lines[chartRows+2]
	if !strings.HasPrefix(top, "  100% ┤⠉⠉") || !strings.HasSuffix(bottom, "⣀⣀") {
		t.Errorf("the curve does not run from the top left to the bottom right:\n%s\n%s", top, bottom)
	}
	if actual, expected := countColumns(middle)-1, strings.Index(tickLabels, "6"); actual != expected {
		t.Errorf("the cliff is in column %d, and the label 6 in column %d", actual, expected)
	}
}

func TestRenderChart_FitsWidthForAnyDuration(t *testing.T) {
	for width := 40; width <= 100; width++ {
		for _, hours := range []float64{1.0 / 3600, 0.1, 1, 7.3, 12, 87600} {
			line := metric.Line{X: []float64{0, hours}, Y: []float64{1, 0}}
			for text := range strings.Lines(renderChart(metric.Figure{Lines: []metric.Line{line, {}}}, hours, Style{Width: width})) {
				if countColumns(text)-1 > width {
					t.Fatalf("%v hours in %d columns: too wide: %s", hours, width, text)
				}
			}
		}
	}
}
