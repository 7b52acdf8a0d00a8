package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	maxSweepMetrics = 6  // built-in actors' metrics in the default report
	maxOwnMetrics   = 12 // extensions' metrics in the default report
	maxSweepRows    = 200
)

// A Sweep is the aggregated result of a sweep.
type Sweep struct {
	Name, Description string
	DataFiles         []string // a description of each data file that every point read
	ProgramVersion    string
	Model             int              // the model version
	Scenario          string           // as YAML
	SeedCount         int              // runs planned per point
	Keys              []Key            // in the order given
	Metrics           []*metric.Metric // common metrics, then the actors' metrics
	Points            []Point          // in any order; points without a finished run may be omitted
}

// A Key is a scenario key that a sweep varies. Its axis is numeric if all values are numbers,
// percentages or durations, and categorical otherwise.
type Key struct {
	Name   string   // such as "churn.mean_session"
	Values []string // distinct, and as the user wrote them, such as "4h"
}

// A Point is one combination of the keys' values.
type Point struct {
	Values   []string            // one for each key, from its Values
	RunCount int                 // finished runs
	Results  map[string]Estimate // by metric name; a metric without a value is absent or NaN
	// Differences are the means of this point's results minus those of the sweep's first
	// point for the same seeds, by metric name. The first point has none.
	Differences map[string]Estimate
	Quantiles   map[string][]float64  // by histogram name, of the mean distribution over seeds, as in [metric.Quantiles]
	Seconds     []float64             // the time of each series row
	Curves      map[string][]Estimate // by metric name; one estimate per element of Seconds
}

// An Estimate is a mean over seeds. NaN in Mean or CI95 stands for "no value".
type Estimate struct {
	Mean        float64
	CI95        float64 // half the width of the 95% confidence interval
	RunCount    int     // runs that had a value
	HasNegative bool    // one of those values was negative
}

// BuildPage returns the default report of the sweep.
func (s *Sweep) BuildPage() Page {
	results := s.selectDefaultMetrics(metric.InResult)
	page := Page{
		Title: s.Name, Subtitle: s.Description, DataFiles: s.DataFiles, Facts: s.formatFacts(), Warning: s.formatWarning(),
		Figures: s.buildDefaultFigures(results),
		Tables:  []Table{s.BuildMeansTable()},
		Listing: Listing{"Scenario of the first point", s.Scenario},
	}
	if differences := s.BuildDifferencesTable(); len(differences.Rows) > 0 {
		page.Tables = append(page.Tables, differences)
	}
	page.Tables = append(page.Tables, s.buildMetricsTable())
	for _, m := range takeFirst(4, results) {
		page.Headlines = append(page.Headlines, s.buildHeadline(m))
	}
	return page
}

func (s *Sweep) formatFacts() string {
	var facts []string
	for _, key := range s.Keys {
		facts = append(facts, fmt.Sprintf("%s (%s)", key.Name, formatCount(len(key.Values), "value")))
	}
	return strings.Join(append(facts, formatCount(s.SeedCount, "seed")+" at each point", "dhtsim "+s.ProgramVersion, fmt.Sprint("model ", s.Model)), " · ")
}

func formatCount(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return formatSignificant(float64(count), 1) + " " + noun
}

func (s *Sweep) formatWarning() string {
	planned := s.SeedCount
	finished := 0
	for _, key := range s.Keys {
		planned *= len(key.Values)
	}
	for _, p := range s.Points {
		finished += p.RunCount
	}
	if finished >= planned {
		return ""
	}
	return fmt.Sprintf("Partial results: only %d of %s finished.", finished, formatCount(planned, "run"))
}

// getEstimates returns the curve of m if use is InSeries, and otherwise its result, if any.
func (p Point) getEstimates(m *metric.Metric, use metric.Use) []Estimate {
	if use == metric.InSeries {
		return takeFirst(len(p.Seconds), p.Curves[m.Name])
	}
	if e, ok := p.Results[m.Name]; ok {
		return []Estimate{e}
	}
	return nil
}

// findExtremes returns the estimates of m with the minimum and maximum mean. The means are
// +Inf and -Inf if m has no value.
func (s *Sweep) findExtremes(m *metric.Metric, use metric.Use) (lowest, highest extreme) {
	lowest.Mean = math.Inf(1)
	highest.Mean = math.Inf(-1)
	for _, p := range s.Points {
		for _, e := range p.getEstimates(m, use) {
			if e.Mean < lowest.Mean {
				lowest = extreme{e, p}
			}
			if e.Mean > highest.Mean {
				highest = extreme{e, p}
			}
		}
	}
	return lowest, highest
}

type extreme struct {
	Estimate
	point Point
}

// listMeasuredMetrics returns the metrics that have at least one value for use.
func (s *Sweep) listMeasuredMetrics(use metric.Use) []*metric.Metric {
	return slices.DeleteFunc(slices.Clone(s.Metrics), func(m *metric.Metric) bool {
		lowest, highest := s.findExtremes(m, use)
		return lowest.Mean > highest.Mean
	})
}

// selectDefaultMetrics returns the extensions' metrics, the built-in actors' metrics that differ
// between points, or the first if that leaves none, and the last common metric.
func (s *Sweep) selectDefaultMetrics(use metric.Use) []*metric.Metric {
	actors, common := rankMetrics(s.listMeasuredMetrics(use))
	varying := slices.DeleteFunc(slices.Clone(actors), func(m *metric.Metric) bool {
		lowest, highest := s.findExtremes(m, use)
		return isOwn(m) || lowest.Mean == highest.Mean && len(s.Points) > 1
	})
	own := selectOwnMetrics(actors)
	if len(own)+len(varying) == 0 {
		varying = takeFirst(1, actors)
	}
	if len(actors) > 0 && len(common) > 0 {
		common = common[len(common)-1:]
	}
	return slices.Concat(own, takeFirst(maxSweepMetrics, varying), common)
}

// buildHeadline returns the range of the means of m, with the settings of the best one.
func (s *Sweep) buildHeadline(m *metric.Metric) Headline {
	lowest, highest := s.findExtremes(m, metric.InResult)
	format := s.newResultFormat(m).abbreviate(max(-lowest.Mean, highest.Mean))
	h := Headline{Label: getTitle(m), Value: format.formatValue(highest.Mean)}
	noted := highest
	switch {
	case len(s.Points) == 1 && !math.IsNaN(highest.CI95):
		h.Note = format.formatInterval(highest.Estimate, m)
	case format.formatValue(lowest.Mean) != h.Value:
		low := format.formatNumber(lowest.Mean)
		if m.Unit == "ratio" {
			low = format.formatValue(lowest.Mean)
		}
		h.Value = low + " to " + h.Value
		superlative := "best"
		if m.Better == metric.Lower {
			noted = lowest
		} else if m.Better != metric.Higher {
			superlative = "highest"
		}
		h.Note = fmt.Sprintf("%s: %s at %.160s", superlative, format.formatValue(noted.Mean), s.formatSettings(noted.point))
	case len(s.Points) > 1:
		h.Note = "at every point"
	}
	h.Note = strings.TrimSpace(h.Note + s.formatRunCount(noted.Estimate))
	return h
}

// formatSettings returns KEY=VALUE at p for each key that has several values.
func (s *Sweep) formatSettings(p Point) string {
	var settings []string
	for i, key := range s.Keys {
		if len(key.Values) > 1 {
			settings = append(settings, key.Name+"="+p.Values[i])
		}
	}
	return strings.Join(settings, ", ")
}

// formatRunCount returns a suffix with the number of runs behind e, or "" if every seed had a value.
func (s *Sweep) formatRunCount(e Estimate) string {
	if e.RunCount >= s.SeedCount {
		return ""
	}
	return fmt.Sprintf(" (%d of %d runs)", e.RunCount, s.SeedCount)
}

// BuildMeansTable returns the first table of the default report: the keys and the
// default metrics of each point.
func (s *Sweep) BuildMeansTable() Table {
	t := s.tabulatePoints(s.Points, func(p Point) map[string]Estimate { return p.Results }, numberFormat.formatEstimate)
	t.Title = "Means, with 95% confidence intervals"
	if s.SeedCount == 1 {
		t.Title = "Results"
	}
	if len(s.Points) > maxSweepRows {
		t.Title += fmt.Sprintf(" (the first %d points; summary.csv has all)", maxSweepRows)
	}
	return t
}

// BuildDifferencesTable is [Sweep.BuildMeansTable] for the paired differences from the first
// point. It has no rows if no point has any.
func (s *Sweep) BuildDifferencesTable() Table {
	points := slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return len(p.Differences) == 0 })
	t := s.tabulatePoints(points, func(p Point) map[string]Estimate { return p.Differences }, numberFormat.formatDifference)
	t.Title = "Paired differences from the first point"
	if s.SeedCount > 1 {
		t.Title += ", with 95% confidence intervals"
	}
	if len(points) > maxSweepRows {
		t.Title += fmt.Sprintf(" (the first %d points; differences.csv has all)", maxSweepRows)
	}
	return t
}

func (s *Sweep) tabulatePoints(points []Point, getEstimates func(Point) map[string]Estimate, formatCell func(numberFormat, Estimate, *metric.Metric) string) (t Table) {
	points = takeFirst(maxSweepRows, points)
	for _, key := range s.Keys {
		t.Columns = append(t.Columns, key.Name)
	}
	for _, p := range points {
		t.Rows = append(t.Rows, slices.Clone(p.Values))
	}
	for _, m := range s.selectDefaultMetrics(metric.InResult) {
		t.Columns = append(t.Columns, getTitle(m))
		format := s.newResultFormat(m)
		for row, p := range points {
			cell := "–"
			if e, ok := getEstimates(p)[m.Name]; ok && !math.IsNaN(e.Mean) {
				cell = formatCell(format, e, m) + s.formatRunCount(e)
			}
			t.Rows[row] = append(t.Rows[row], cell)
		}
	}
	return t
}

// newResultFormat returns the format of m in the headlines and the tables.
func (s *Sweep) newResultFormat(m *metric.Metric) numberFormat {
	var estimates []Estimate
	for _, p := range s.Points {
		estimates = append(estimates, p.getEstimates(m, metric.InResult)...)
	}
	return newNumberFormat(m.Unit, estimates)
}

func (s *Sweep) buildMetricsTable() Table {
	t := Table{Title: "Metrics for dhtsim report --metric", Columns: []string{"Metric", "Unit", "Meaning"}}
	for _, m := range s.listDrawableMetrics() {
		t.Rows = append(t.Rows, []string{m.Name, m.Unit, m.Help})
	}
	return t
}

func (s *Sweep) listDrawableMetrics() []*metric.Metric {
	measured := slices.Concat(s.listMeasuredMetrics(metric.InResult), s.listMeasuredMetrics(metric.InSeries))
	return slices.DeleteFunc(slices.Clone(s.Metrics), func(m *metric.Metric) bool { return !slices.Contains(measured, m) && !s.hasQuantiles(m) })
}
