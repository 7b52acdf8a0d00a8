package rundir

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// model1FigureOrders supplies Figure.Order, which directories of model 1 do not store.
var model1FigureOrders = map[string]int{"availability": 1, "captures": 2}

// reportData is the content of figures.json. With the other files, it lets any later
// program draw the report, even without the run's actors.
type reportData struct {
	Figures            []metric.Figure      `json:"figures"`
	Description        string               `json:"description,omitempty"`
	DataFiles          []string             `json:"data_files,omitempty"`
	Metrics            []stored.Declaration `json:"metrics,omitempty"`
	FailedExpectations []string             `json:"missed,omitempty"`
}

func newReportData(scenario *scenarios.Scenario, run world.Result) reportData {
	data := reportData{
		Figures:     append([]metric.Figure{}, run.Figures...),
		Description: scenario.Description,
		DataFiles:   scenario.DataFiles,
		Metrics:     stored.EncodeMetrics(scenario.Metrics),
	}
	for _, expectation := range scenario.Expect {
		if err := expectation.Check(run.Metrics); err != nil && !run.Partial {
			data.FailedExpectations = append(data.FailedExpectations, err.Error())
		}
	}
	return data
}

// listMetrics returns a metric for each key of values: first the declared ones in
// declaration order, then the others sorted by name.
func (data reportData) listMetrics(values map[string]float64, model int) (metrics []*metric.Metric) {
	remaining := maps.Clone(values)
	for _, m := range stored.DecodeMetrics(data.Metrics, model) {
		if _, ok := remaining[m.Name]; ok {
			metrics = append(metrics, m)
			delete(remaining, m.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(remaining)) {
		metrics = append(metrics, &metric.Metric{Name: name})
	}
	return metrics
}

// newReportRun returns the data of a report, without the series.
func (data reportData) newReportRun(result Result, scenarioYAML string) *report.Run {
	r := &report.Run{
		Name: result.Name, Description: data.Description, DataFiles: data.DataFiles, Scenario: scenarioYAML,
		ProgramVersion: result.ProgramVersion, Model: result.Model,
		Seed: result.Seed, Fingerprint: result.Fingerprint, StoppedAt: result.GetStopTime(),
		FailedExpectations: data.FailedExpectations, Warnings: result.Warnings, Figures: data.Figures,
	}
	for _, m := range data.listMetrics(result.Metrics, result.Model) {
		r.Results = append(r.Results, metric.Sample{Metric: m, Value: result.Metrics[m.Name]})
	}
	return r
}

// LoadReport reads the data for the run's report. It does not parse the scenario, so
// it also works for other model versions and for unknown actors.
func (d *Dir) LoadReport() (*report.Run, error) {
	data, err := readReportData(filepath.Join(d.path, figuresFile), d.Result.Model)
	if err != nil {
		return nil, err
	}
	scenarioYAML, err := table.ReadText(filepath.Join(d.path, scenarioFile))
	if err != nil {
		return nil, err
	}
	r := data.newReportRun(d.Result, scenarioYAML)
	if len(d.rows) == 0 {
		return r, nil
	}
	for _, row := range d.rows {
		r.Series.Times = append(r.Series.Times, time.Duration(row.seconds*float64(time.Second)))
	}
	for _, m := range data.listMetrics(d.rows[0].values, d.Result.Model) {
		column := metric.Column{Metric: m}
		for _, row := range d.rows {
			column.Values = append(column.Values, row.values[m.Name])
		}
		r.Series.Columns = append(r.Series.Columns, column)
	}
	return r, nil
}

func readReportData(path string, model int) (reportData, error) {
	var data reportData
	if err := table.ReadJSON(path, &data); err != nil {
		return data, err
	}
	for i, figure := range data.Figures {
		if err := chart.Validate(figure); err != nil {
			return data, fmt.Errorf("%s: figure %.80q: %w", path, figure.Name, err)
		}
		if model == 1 {
			data.Figures[i].Order = model1FigureOrders[figure.Name]
		}
	}
	return data, nil
}
