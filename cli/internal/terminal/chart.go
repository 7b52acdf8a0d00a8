package terminal

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	chartRows   = 9 // odd, so that the middle row can be labelled 50%
	chartMargin = 8 // columns left of the plot
)

// renderChart draws a figure of ratios over x in [0, end]. Reference lines are dotted. Without
// colour, it draws only the first measured line.
func renderChart(figure metric.Figure, end float64, style Style) string {
	width := style.Width - chartMargin - 3
	c := newCanvas(width, chartRows)
	lines := assignColours(figure.Lines, style)
	var legend []string
	for _, p := range slices.Backward(lines) {
		for i := range p.X {
			before := max(i-1, 0)
			c.drawSegment(point{p.X[before] / end, p.Y[before]}, point{p.X[i] / end, p.Y[i]}, p.colour, p.Reference)
		}
		swatch := "⠒⠒⠒"
		if p.Reference {
			swatch = "⠂⠂⠂"
		}
		legend = slices.Insert(legend, 0, style.applySGR(p.colour, swatch)+" "+collapseWhitespace(p.Label))
	}

	var out strings.Builder
	indent := strings.Repeat(" ", chartMargin-1)
	fmt.Fprintf(&out, "  %s%s\n", style.applySGR(bold, collapseWhitespace(figure.Title)), style.applySGR(faint, " over "+strings.ToLower(figure.X.Label)+", in "+figure.X.Unit))
	labels := map[int]string{0: "100% ┤", chartRows / 2: "50% ┤", chartRows - 1: "0% ┤"}
	for row := range chartRows {
		fmt.Fprintf(&out, "%s%s\n", style.applySGR(faint, fmt.Sprintf("%*s", chartMargin, cmp.Or(labels[row], "│"))), c.renderRow(row, style))
	}
	axisLine, tickLabels := renderXAxis(end, width)
	fmt.Fprintf(&out, "%s%s\n%s %s\n", indent, style.applySGR(faint, "└"+axisLine), indent, style.applySGR(faint, tickLabels))
	fmt.Fprintf(&out, "%s %s\n", indent, strings.Join(legend, "   "))
	return out.String()
}

type colouredLine struct {
	metric.Line
	colour sgrCode
}

// assignColours returns the lines to draw with their colours, topmost first.
func assignColours(lines []metric.Line, style Style) []colouredLine {
	colours := []sgrCode{cyan, yellow, magenta}
	if !style.Colour {
		colours = colours[:1]
	}
	var measured, references []colouredLine
	for _, line := range lines {
		if line.Reference {
			references = append(references, colouredLine{line, faint})
		} else if len(measured) < len(colours) {
			measured = append(measured, colouredLine{line, colours[len(measured)]})
		}
	}
	return append(measured, references...)
}

// renderXAxis returns an axis from 0 to end with ticks at round numbers, and the line of tick
// labels.
func renderXAxis(end float64, width int) (axisLine, tickLabels string) {
	minStep := end / float64(width/10) // at most one label per ten columns
	power := math.Pow(10, math.Floor(math.Log10(minStep)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if factor*power >= minStep {
			step = factor * power
		}
	}
	ticks := slices.Repeat([]rune{'─'}, width)
	for n := 0.0; metric.Round(n*step) <= end; n++ {
		column := min(int(n*step/end*float64(width)), width-1)
		ticks[column] = '┬'
		label := strconv.FormatFloat(n*step, 'g', 6, 64)
		tickLabels = fmt.Sprintf("%-*s%s", column-len(label)/2, tickLabels, label)
	}
	return string(ticks), tickLabels
}
