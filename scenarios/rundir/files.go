package rundir

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/csvfile"
	"github.com/dhtsim/dhtsim/internal/jsonfile"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// writeFiles writes a run into the empty directory dir.
func writeFiles(dir string, scenario *scenarios.Scenario, run world.Result) error {
	err := os.Mkdir(filepath.Join(dir, "inputs"), 0o777)
	addFile := func(name string, data []byte) {
		if err == nil {
			err = writeNewFile(filepath.Join(dir, name), data)
		}
	}
	addFile(scenarioFile, scenario.Resolved.YAML())
	for _, input := range scenario.Resolved.Inputs {
		addFile(input.Name, input.Data)
	}
	addFile(seriesFile, encodeSeries(run.Series))
	for _, table := range run.Tables {
		addFile(getTableFileName(table), encodeTable(table))
	}
	if err != nil {
		return err
	}
	result := NewResult(scenario, run)
	data := newReportData(scenario, run)
	reportRun := data.newReportRun(result, string(scenario.Resolved.YAML()))
	reportRun.Series = run.Series
	return cmp.Or(
		jsonfile.Write(filepath.Join(dir, figuresFile), data),
		jsonfile.Write(filepath.Join(dir, resultFile), result),
		report.Write(dir, reportRun.BuildPage()),
	)
}

// writeNewFile fails if path exists, so that an actor's table cannot overwrite another file.
func writeNewFile(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func getTableFileName(table world.TableSnapshot) string { return sanitizeFileName(table.Name) + ".csv" }

func encodeTable(table world.TableSnapshot) []byte {
	return csvfile.Encode(append([][]string{table.Columns}, table.Rows...)...)
}

func encodeSeries(series metric.Series) []byte {
	header := []string{timeColumn, fingerprintColumn}
	for _, column := range series.Columns {
		header = append(header, column.Name)
	}
	rows := [][]string{header}
	for i, at := range series.Times {
		row := []string{metric.Format(at.Seconds()), series.Fingerprints[i].String()}
		for _, column := range series.Columns {
			row = append(row, metric.Format(column.Values[i]))
		}
		rows = append(rows, row)
	}
	return csvfile.Encode(rows...)
}
