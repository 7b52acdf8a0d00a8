package report

import (
	"html"
	"html/template"
	"regexp"
	"strings"

	"github.com/dhtsim/dhtsim/scenarios/report/chart"
)

// numericCellPattern matches a number with an optional short unit, interval and run count, or an empty
// value.
var numericCellPattern = regexp.MustCompile(`^([-−+]?\d[\d.,e+-]*\s?[%\pL]{0,3}( [±(].*)?|[–-]?)$`)

// renderTable returns t as HTML. It is many times faster than a template loop over the cells.
func renderTable(t Table) template.HTML {
	classes := map[int]string{}
	for _, row := range t.Rows {
		for i, cell := range row {
			if classes[i] == "" && !numericCellPattern.MatchString(cell) {
				classes[i] = ` class="text"`
			}
		}
	}
	var out strings.Builder
	write := func(tag string, row []string) {
		out.WriteString("<tr>")
		for i, cell := range row {
			out.WriteString("<" + tag + classes[i] + ">" + html.EscapeString(chart.SanitizeText(cell)) + "</" + tag + ">")
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("<table>\n<thead>")
	write("th", t.Columns)
	out.WriteString("</thead>\n<tbody>\n")
	for _, row := range t.Rows {
		write("td", row)
	}
	out.WriteString("</tbody>\n</table>")
	return template.HTML(out.String())
}
