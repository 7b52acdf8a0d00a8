package terminal

import (
	"fmt"
	"strings"

	"github.com/dhtsim/dhtsim/scenarios/report"
)

const (
	maxSweepRows  = 40
	maxValueWidth = 48
)

// RenderSweepTable returns the means of sweep and their paired differences, each with a heading.
func RenderSweepTable(sweep *report.Sweep, style Style) string {
	method := "seed 1"
	if sweep.SeedCount > 1 {
		method = fmt.Sprintf("mean ± 95%% confidence over seeds 1 to %d", sweep.SeedCount)
	}
	text := fmt.Sprintf("%s, %s\n\n%s\n\n", style.applySGR(bold, collapseWhitespace(sweep.Name)), method, renderPoints(sweep, sweep.BuildMeansTable(), len(sweep.Points), style))
	if differences := sweep.BuildDifferencesTable(); len(differences.Rows) > 0 {
		text += fmt.Sprintf("Paired differences from the first point\n\n%s\n\n", renderPoints(sweep, differences, len(sweep.Points)-1, style))
	}
	return text
}

// renderPoints returns the first maxSweepRows rows of a table of pointCount points, with all
// key columns and as many metric columns as fit in style.Width.
func renderPoints(sweep *report.Sweep, table report.Table, pointCount int, style Style) string {
	rows := append([][]string{table.Columns}, table.Rows[:min(len(table.Rows), maxSweepRows)]...)
	lines := make([]string, len(rows))
	for c := range table.Columns {
		cells, width := extractColumn(rows, c)
		if c > len(sweep.Keys) && countColumns(lines[0])+2+width > style.Width {
			break
		}
		if c < len(sweep.Keys) {
			width = -width // left-aligned
		}
		for i, cell := range cells {
			lines[i] += fmt.Sprintf("  %*s", width, cell)
		}
	}
	lines[0] = style.applySGR(faint, lines[0])
	if omittedCount := pointCount - (len(rows) - 1); omittedCount > 0 {
		lines = append(lines, style.applySGR(faint, "  and "+FormatCount(omittedCount, "more point")))
	}
	return strings.Join(lines, "\n")
}

func extractColumn(rows [][]string, c int) (cells []string, width int) {
	for _, row := range rows {
		cell := collapseWhitespace(row[c])
		if countColumns(cell) > maxValueWidth {
			cell = fmt.Sprintf("%.*s…", maxValueWidth-1, cell)
		}
		cells = append(cells, cell)
		width = max(width, countColumns(cell))
	}
	return cells, width
}

// FormatCount returns a count with its noun, such as "1 run" or "1,200 runs".
func FormatCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return formatNumber(float64(count)) + " " + noun
}
