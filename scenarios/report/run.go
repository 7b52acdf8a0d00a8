package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const maxHeadlines = 6

// A Run is the data for the report of one run.
type Run struct {
	Name, Description  string
	DataFiles          []string // a description of each data file that was read
	ProgramVersion     string
	Model              int    // the model version
	Scenario           string // as YAML
	Seed               uint64
	Fingerprint        string
	StoppedAt          time.Duration // the time of the interruption, or [sim.Never]
	FailedExpectations []string      // one message each
	Warnings           []string      // from its actors
	Results            []metric.Sample
	Series             metric.Series
	Figures            []metric.Figure
}

// BuildPage returns the default report of the run.
func (r *Run) BuildPage() Page {
	page := Page{
		Title:     r.Name,
		Subtitle:  r.Description,
		DataFiles: r.DataFiles,
		Facts:     fmt.Sprintf("Seed %d · fingerprint %s · dhtsim %s · model %d", r.Seed, r.Fingerprint, r.ProgramVersion, r.Model),
		Headlines: r.buildHeadlines(),
		Listing:   Listing{"Scenario", r.Scenario},
	}
	if r.StoppedAt != sim.Never {
		page.Warning = "Partial results: the run was stopped at simulated time " + setting.FormatDuration(r.StoppedAt.Truncate(time.Second)) + "."
	} else if len(r.FailedExpectations) > 0 {
		page.Warning = "Not as expected: " + strings.Join(r.FailedExpectations, "; ") + "."
	}
	page.Warning = strings.TrimSpace(page.Warning + " " + strings.Join(r.Warnings, " "))
	for _, f := range r.Figures {
		page.Figures = append(page.Figures, rescaleTimeAxis(f))
	}
	for _, m := range selectOwnMetrics(r.listSeriesMetrics()) {
		page.Figures = appendUnique(page.Figures, []metric.Figure{r.buildTimeFigure(m)})
	}
	slices.SortStableFunc(page.Figures, func(a, b metric.Figure) int {
		return compareOrders(a.Order, b.Order)
	})
	results := Table{Title: "Results", Columns: []string{"Metric", "Value", "Unit", "Meaning"}}
	for _, sample := range r.Results {
		results.Rows = append(results.Rows, []string{sample.Name, formatSignificant(sample.Value, 4), sample.Unit, sample.Help})
	}
	page.Tables = []Table{results}
	return page
}

func (r *Run) buildHeadlines() (headlines []Headline) {
	var metrics []*metric.Metric
	for _, sample := range r.Results {
		metrics = append(metrics, sample.Metric)
	}
	for _, m := range takeFirst(maxHeadlines, slices.Concat(rankMetrics(metrics))) {
		h := Headline{Label: getTitle(m), Value: formatWithUnit(r.Results[slices.Index(metrics, m)].Value, m.Unit)}
		if m.Unit != "ratio" && m.Unit != "seconds" && !strings.Contains(strings.ToLower(h.Label), m.Unit) {
			h.Note = m.Unit
		}
		headlines = append(headlines, h)
	}
	return headlines
}

func (r *Run) listSeriesMetrics() (metrics []*metric.Metric) {
	for _, column := range r.Series.Columns {
		metrics = append(metrics, column.Metric)
	}
	return metrics
}

// SelectFigures returns figures of series metrics against time or another series metric.
func (r *Run) SelectFigures(selection Selection) ([]metric.Figure, error) {
	columns := r.listSeriesMetrics()
	names := getMetricNames(columns)
	x := 0
	var err error
	if selection.X != "" {
		if x, err = findName("--x", selection.X, append([]string{timeName}, names...)); err != nil {
			return nil, err
		}
	}
	if len(selection.Metrics) == 0 {
		actors, _ := rankMetrics(columns)
		selection.Metrics = getMetricNames(append(actors, takeFirst(1, columns)...))
	}
	var figures []metric.Figure
	for _, name := range selection.Metrics {
		y, err := findName("--metric", name, names)
		if err != nil && slices.ContainsFunc(r.Results, func(r metric.Sample) bool { return strings.EqualFold(r.Name, name) }) {
			return nil, fmt.Errorf("--metric %s: it is not a series metric, so it can only be drawn from a sweep; the series metrics are %s", name, strings.Join(names, ", "))
		} else if err != nil {
			return nil, err
		}
		if x == 0 {
			figures = append(figures, r.buildTimeFigure(columns[y]))
		} else {
			figures = append(figures, buildScatterFigure(r.Series.Columns[x-1], r.Series.Columns[y]))
		}
	}
	return figures, nil
}

func (r *Run) buildTimeFigure(m *metric.Metric) metric.Figure {
	return rescaleTimeAxis(metric.Figure{
		Name: m.Name + overTimeSuffix, Title: getTitle(m) + " over time", Caption: m.Help,
		X: metric.TimeAxis, Y: newMetricAxis(m), Lines: []metric.Line{r.Series.Line("", m)},
	})
}

func buildScatterFigure(x, y metric.Column) metric.Figure {
	f := metric.Figure{
		Name: y.Name + formatKeySuffix(x.Name), Title: getTitle(y.Metric) + " by " + strings.ToLower(getTitle(x.Metric)),
		Caption: "A point for each row of the series.",
		X:       newMetricAxis(x.Metric), Y: newMetricAxis(y.Metric), Lines: []metric.Line{{X: x.Values, Y: y.Values, Style: metric.Points}},
	}
	f.X.Zoom = true
	f.Y.Zoom = true
	return f
}

// rescaleTimeAxis converts an x axis in hours to the unit from selectTimeUnit.
func rescaleTimeAxis(f metric.Figure) metric.Figure {
	if f.X.Unit != "hours" || f.Heat != nil || f.Grid != nil || f.Timeline != nil {
		return f
	}
	var end, perHour float64
	for _, line := range f.Lines {
		for _, hours := range line.X {
			end = max(end, hours)
		}
	}
	f.X.Unit, perHour = selectTimeUnit(end)
	f.Lines = slices.Clone(f.Lines)
	for i, line := range f.Lines {
		f.Lines[i].X = make([]float64, len(line.X))
		for j, hours := range line.X {
			f.Lines[i].X[j] = hours * perHour
		}
	}
	return f
}
