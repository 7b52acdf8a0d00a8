package rundir

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/dhtsim/dhtsim/internal/csvfile"
	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
)

// A Dir is a saved run.
type Dir struct {
	Result Result

	path string
	rows []seriesRow
}

// A seriesRow is one row of series.csv.
type seriesRow struct {
	seconds     float64
	fingerprint string
	values      map[string]float64 // by metric name; NaN for an empty cell
}

// Open reads result.json and series.csv of the run directory at path.
func Open(path string) (*Dir, error) {
	d := &Dir{path: path}
	resultPath := filepath.Join(path, resultFile)
	switch err := stored.ReadJSON(resultPath, &d.Result.Header, &d.Result); {
	case errors.Is(err, fs.ErrNotExist) || !isDirectory(path):
		return nil, fmt.Errorf("%s is not a run directory: it has no %s", path, resultFile)
	case err != nil:
		return nil, err
	case d.Result.Fingerprint == "":
		return nil, fmt.Errorf("%s: the fingerprint is missing", resultPath)
	}
	if _, err := os.Stat(filepath.Join(path, scenarioFile)); err != nil {
		return nil, err
	}
	if err := d.readSeries(filepath.Join(path, seriesFile)); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Dir) readSeries(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	t, err := table.Read(path, data)
	if err != nil {
		return err
	}
	header, err := t.ExtractHeader(timeColumn, fingerprintColumn)
	if err != nil {
		return err
	} else if header == nil {
		return t.Errorf(t.Rows[0], "expected a header with the columns %s and %s", timeColumn, fingerprintColumn)
	}
	for i, name := range header.Cells {
		header.Cells[i] = strings.ToLower(csvfile.Unescape(name))
	}
	for _, row := range t.Rows {
		parsed, err := parseSeriesRow(t, header.Cells, row)
		if err != nil {
			return err
		}
		d.rows = append(d.rows, parsed)
	}
	return nil
}

// parseSeriesRow takes a point or a comma as the decimal mark, because dhtsim writes no
// thousands separators: a stored 1.125 is not ambiguous.
func parseSeriesRow(t *table.Table, columns []string, row table.Row) (parsed seriesRow, err error) {
	parsed.values = map[string]float64{}
	for i, name := range columns {
		switch cell := row.Cell(i); {
		case name == fingerprintColumn:
			parsed.fingerprint = strings.ToLower(cell)
		case name == timeColumn:
			parsed.seconds, err = t.ParseSmallNumber(row, name, cell)
		case cell == "":
			parsed.values[name] = math.NaN()
		default:
			parsed.values[name], err = t.ParseSmallNumber(row, name, cell)
		}
		if err != nil {
			return seriesRow{}, err
		}
	}
	return parsed, nil
}
