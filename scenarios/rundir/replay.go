package rundir

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Replay is a saved run with its loaded scenario.
type Replay struct {
	*Dir
	Scenario *scenarios.Scenario
}

// LoadReplay loads the stored scenario, which may use the extra kinds of actor. It
// returns a [*scenarios.ModelError] if the run has another model version.
func (d *Dir) LoadReplay(extra ...world.Kind) (*Replay, error) {
	if err := d.Result.CheckModel(d.path); err != nil {
		return nil, err
	}
	source, err := scenarios.Load(filepath.Join(d.path, scenarioFile), extra...)
	if err != nil {
		return nil, err
	}
	scenario, err := source.Scenario()
	if err != nil {
		if missing := source.ListMissingActors(); missing != nil {
			return nil, fmt.Errorf("%s was recorded by a program with the actor %s, which this program lacks; use the program that recorded it",
				d.path, strings.Join(missing, " and the actor "))
		}
		return nil, err
	}
	return &Replay{Dir: d, Scenario: scenario}, scenario.CheckMemory()
}

// Run simulates the scenario up to the recorded stop time and calls [Replay.Compare].
func (r *Replay) Run(ctx context.Context) (*Difference, error) {
	result, err := r.Scenario.RunUntil(ctx, r.Result.GetStopTime(), nil)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	return r.Compare(result)
}

// A Difference is the first mismatch between a saved run and its replay.
type Difference struct {
	Seconds  float64 `json:"time_seconds"`   // for a table, the end of the run
	Table    string  `json:"table,omitzero"` // the file name of an actor's table
	Field    string  `json:"what"`           // "fingerprint", "time_seconds", a metric, or a part of Table
	Recorded string  `json:"recorded"`       // empty if missing
	Replayed string  `json:"replayed"`       // empty if missing
}

// String returns the predicate of a sentence whose subject is "the replay".
func (d *Difference) String() string {
	location := "in " + d.Table
	if d.Table == "" {
		at := time.Duration(d.Seconds * float64(time.Second)).Round(time.Millisecond)
		location = fmt.Sprintf("at simulated time %s (%s s)", setting.FormatDuration(at), metric.Format(d.Seconds))
	}
	return fmt.Sprintf("first differs %s: %s was %.200s and is now %.200s", location, d.Field, cmp.Or(d.Recorded, "missing"), cmp.Or(d.Replayed, "missing"))
}

// Compare returns the first difference between the saved run and replayed, or nil. It
// compares the series, the result and the actors' tables, because the fingerprint does
// not cover measurements. It skips metrics that only one of the two programs declares.
func (r *Replay) Compare(replayed world.Result) (*Difference, error) {
	if d := cmp.Or(compareSeries(r.rows, newSeriesRows(replayed.Series)), r.compareResult(replayed)); d != nil {
		return d, nil
	}
	for _, table := range replayed.Tables {
		if d, err := r.compareTable(table); err != nil {
			return nil, err
		} else if d != nil {
			d.Seconds = metric.Round(replayed.Reached.Seconds())
			d.Table = getTableFileName(table)
			return d, nil
		}
	}
	return nil, nil
}

// ComparePrefix is [Replay.Compare] for a replay that stopped early. It compares only
// the fingerprints of the series rows that both have.
func (r *Replay) ComparePrefix(replayed world.Result) *Difference {
	rows := newSeriesRows(metric.Series{Times: replayed.Series.Times, Fingerprints: replayed.Series.Fingerprints})
	rowCount := min(len(r.rows), len(rows))
	return compareSeries(r.rows[:rowCount], rows[:rowCount])
}

func (r *Replay) compareResult(replayed world.Result) *Difference {
	end := metric.Round(replayed.Reached.Seconds())
	values := map[string]float64{}
	for _, m := range r.Scenario.Metrics {
		values[m.Name] = math.NaN()
	}
	for _, sample := range replayed.Metrics {
		values[sample.Name] = sample.Value
	}
	return compareRows(seriesRow{end, r.Result.Fingerprint, r.Result.Metrics}, seriesRow{end, replayed.Fingerprint.String(), values})
}

func newSeriesRows(series metric.Series) []seriesRow {
	rows := make([]seriesRow, len(series.Times))
	for i, at := range series.Times {
		rows[i] = seriesRow{metric.Round(at.Seconds()), series.Fingerprints[i].String(), map[string]float64{}}
		for _, column := range series.Columns {
			rows[i].values[column.Name] = column.Values[i]
		}
	}
	return rows
}

func compareSeries(recorded, replayed []seriesRow) *Difference {
	for i := range max(len(recorded), len(replayed)) {
		switch i {
		case len(recorded):
			return &Difference{Seconds: replayed[i].seconds, Field: timeColumn, Replayed: metric.Format(replayed[i].seconds)}
		case len(replayed):
			return &Difference{Seconds: recorded[i].seconds, Field: timeColumn, Recorded: metric.Format(recorded[i].seconds)}
		}
		if d := compareRows(recorded[i], replayed[i]); d != nil {
			return d
		}
	}
	return nil
}

func compareRows(recorded, replayed seriesRow) (first *Difference) {
	compareField := func(field, recordedText, replayedText string) {
		if first == nil && recordedText != replayedText {
			first = &Difference{Seconds: min(recorded.seconds, replayed.seconds), Field: field, Recorded: recordedText, Replayed: replayedText}
		}
	}
	compareField(timeColumn, metric.Format(recorded.seconds), metric.Format(replayed.seconds))
	compareField(fingerprintColumn, recorded.fingerprint, replayed.fingerprint)
	for _, name := range slices.Sorted(maps.Keys(recorded.values)) {
		if value, ok := replayed.values[name]; ok {
			compareField(name, metric.Format(recorded.values[name]), metric.Format(value))
		}
	}
	return first
}
