package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dhtsim/dhtsim/internal/csvfile"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	runsTable = iota
	summaryTable
	curvesTable
	differencesTable
	tableCount
)

// Suffixes of the columns that accompany the mean of a metric in every table but runs.csv.
const (
	IntervalSuffix = "_ci95" // half the width of the 95% confidence interval
	RunCountSuffix = "_runs" // the number of runs that had a value
)

var tableFiles = [tableCount]string{"runs.csv", "summary.csv", "curves.csv", "differences.csv"}

// A tableWriter holds the open CSV files of a sweep.
type tableWriter struct {
	results, series []string // metric names, in column order
	files           []*os.File
	buffers         []*bufio.Writer
}

func createTables(dir string, sweep *report.Sweep) (*tableWriter, error) {
	t := new(tableWriter)
	headers := [tableCount][]string{{"seed", "fingerprint"}, {"runs"}, {"time_seconds"}}
	for _, m := range sweep.Metrics {
		if m.Use&metric.InResult != 0 {
			t.results = append(t.results, m.Name)
			headers[runsTable] = append(headers[runsTable], m.Name)
			headers[summaryTable] = append(headers[summaryTable], m.Name, m.Name+IntervalSuffix)
		}
		if m.Use&metric.InSeries != 0 {
			t.series = append(t.series, m.Name)
			headers[curvesTable] = append(headers[curvesTable], m.Name, m.Name+IntervalSuffix)
		}
	}
	for _, name := range t.results {
		headers[summaryTable] = append(headers[summaryTable], name+RunCountSuffix)
	}
	for _, name := range t.series {
		headers[curvesTable] = append(headers[curvesTable], name+RunCountSuffix)
	}
	headers[differencesTable] = headers[summaryTable]
	for i, name := range tableFiles {
		file, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return nil, errors.Join(err, t.close())
		}
		t.files = append(t.files, file)
		t.buffers = append(t.buffers, bufio.NewWriterSize(file, 1<<16))
		_, _ = t.buffers[i].Write(csvfile.Encode(append(getKeyNames(sweep.Keys), headers[i]...))) // close returns any error
	}
	return t, nil
}

func (t *tableWriter) close() (err error) {
	for i, file := range t.files {
		err = cmp.Or(err, t.buffers[i].Flush(), file.Close())
	}
	return err
}

// pointRows buffers the table rows of one point. It does nothing if writer is nil. Only the
// key cells are text; the others are numbers, which need no escaping.
type pointRows struct {
	writer *tableWriter
	values []string
	prefix []byte // the encoded key cells, with a trailing comma
	text   [tableCount][]byte
}

func (r *pointRows) reset(t *tableWriter, values []string) {
	r.writer = t
	r.values = values
	r.prefix = bytes.TrimSuffix(csvfile.Encode(append(slices.Clip(values), "")), []byte("\n"))
	for i := range r.text {
		r.text[i] = r.text[i][:0]
	}
}

func (r *pointRows) addRun(seed int, run *record) {
	if r.writer == nil {
		return
	}
	row := append(r.beginRow(runsTable, float64(seed)), ","+run.Fingerprint...)
	results := run.getResults()
	for _, name := range r.writer.results {
		row = append(row, ',')
		if value, ok := results[name]; ok {
			row = appendNumber(row, value)
		}
	}
	r.text[runsTable] = append(row, '\n')
}

func (r *pointRows) addPoint(p report.Point) {
	if r.writer == nil {
		return
	}
	r.addEstimates(summaryTable, p.RunCount, p.Results)
	if len(p.Differences) > 0 {
		r.addEstimates(differencesTable, p.RunCount, p.Differences)
	}
	r.addCurves(p)
}

func (r *pointRows) addEstimates(table, runCount int, byName map[string]report.Estimate) {
	estimates := make([]report.Estimate, len(r.writer.results))
	for i, name := range r.writer.results {
		estimates[i] = byName[name]
	}
	r.text[table] = appendEstimates(r.beginRow(table, float64(runCount)), estimates)
}

func (r *pointRows) addCurves(p report.Point) {
	var curves [][]report.Estimate
	for _, name := range r.writer.series {
		curves = append(curves, p.Curves[name])
	}
	estimates := make([]report.Estimate, len(curves))
	for row, seconds := range p.Seconds {
		for i, curve := range curves {
			if curve != nil {
				estimates[i] = curve[row]
			}
		}
		r.text[curvesTable] = appendEstimates(r.beginRow(curvesTable, seconds), estimates)
	}
}

// beginRow returns the buffer of table with the key cells and first appended.
func (r *pointRows) beginRow(table int, first float64) []byte {
	return appendNumber(append(r.text[table], r.prefix...), first)
}

func (r *pointRows) flush() error {
	if r.writer == nil {
		return nil
	}
	for i, text := range r.text {
		if _, err := r.writer.buffers[i].Write(text); err != nil {
			return err
		}
	}
	return nil
}

// appendEstimates completes a row with each mean and interval, and then each run count.
func appendEstimates(row []byte, estimates []report.Estimate) []byte {
	for _, e := range estimates {
		if e.RunCount == 0 {
			row = append(row, ",,"...)
		} else {
			row = appendNumber(append(row, ','), e.Mean)
			row = appendNumber(append(row, ','), e.CI95)
		}
	}
	for _, e := range estimates {
		row = strconv.AppendInt(append(row, ','), int64(e.RunCount), 10)
	}
	return append(row, '\n')
}

// appendNumber appends [metric.Format] of value, with a fast path for integers.
func appendNumber(row []byte, value float64) []byte {
	if math.Abs(value) < 1<<53 && value == math.Trunc(value) {
		return strconv.AppendInt(row, int64(value), 10)
	}
	return append(row, metric.Format(value)...)
}
