package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/dhtsim/dhtsim/scenarios/report"
)

// Options configure [Dir.Run]. The zero value executes all missing runs on this machine.
type Options struct {
	Shard    Shard    // if set, execute only this shard and do not gather
	Executor Executor // by default, the zero [LocalExecutor]
	Observer Observer // may be nil
	// Precisions, if any, make the grid's SeedCount a limit: all points get more seeds, in
	// rounds, until every target is met. They cannot be combined with Shard.
	Precisions []Precision
}

// An Executor executes runs and stores their records in a sweep directory.
type Executor interface {
	// Execute reports the outcome of each run to reporter. It returns an error only if
	// the sweep cannot continue, not if a run fails.
	Execute(ctx context.Context, dir *Dir, runs []Run, reporter Reporter) error
}

// A Reporter receives the outcomes of runs, possibly from several goroutines at once.
type Reporter interface {
	// ReportResult is called for a run whose record is stored, with its metrics by name.
	ReportResult(run Run, results map[string]float64)
	// ReportFailure is called for a run that produced no record.
	ReportFailure(run Run, err error)
}

// An Observer monitors the progress of [Dir.Run], which serializes the calls.
type Observer interface {
	Reporter
	// ReportStart is called after the reused runs have been reported, with the runs
	// that remain to be executed. With [Options.Precisions], it is called in each round.
	ReportStart(pending []Run)
}

// An Outcome summarizes a call of [Dir.Run].
type Outcome struct {
	SeedCount       int // the grid's, or fewer if they met the precisions
	UnmetPrecisions []UnmetPrecision
	PlannedCount    int           // runs in the grid or the shard, up to SeedCount
	ReusedCount     int           // runs that already had a record
	ExecutedCount   int           // runs that this call completed
	Failures        []Failure     // sorted by point and seed
	Results         *report.Sweep // nil for a shard, or if no run has a record
}

// A Failure is a run that produced no record. A later [Dir.Run] retries it.
type Failure struct {
	Run Run
	Err error
}

// Run executes the runs that have no record, and then writes the tables and the report.
// The counts of the outcome are valid even if there is an error.
func (d *Dir) Run(ctx context.Context, options Options) (outcome Outcome, err error) {
	if len(options.Precisions) > 0 && options.Shard != (Shard{}) {
		return outcome, errors.New("Options.Precisions needs the runs of all shards, so Options.Shard must be zero")
	}
	if options.Executor == nil {
		options.Executor = LocalExecutor{}
	}
	runs := d.Grid.ListRuns(options.Shard)
	counter := &runCounter{observer: options.Observer, precision: newPrecisionTracker(d.Grid, options.Precisions)}
	for next := counter.precision.getInitialSeedCount(); next > outcome.SeedCount && err == nil; {
		round := slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.Seed <= outcome.SeedCount || run.Seed > next })
		outcome.SeedCount = next
		err = d.executeRound(ctx, round, options, counter, &outcome)
		next, outcome.UnmetPrecisions = counter.precision.planNextRound(next)
	}
	outcome.Failures = slices.SortedFunc(slices.Values(counter.failures), func(a, b Failure) int {
		return cmp.Or(cmp.Compare(a.Run.Point, b.Run.Point), cmp.Compare(a.Run.Seed, b.Run.Seed))
	})
	if err != nil || options.Shard != (Shard{}) || counter.resultCount == 0 {
		return outcome, err
	}
	if outcome.Results, err = d.gatherResults(ctx, outcome.SeedCount); err != nil {
		return outcome, fmt.Errorf("cannot gather the results: %w", err)
	}
	return outcome, nil
}

// executeRound executes those of runs that have no record, and updates the counts of outcome.
func (d *Dir) executeRound(ctx context.Context, runs []Run, options Options, counter *runCounter, outcome *Outcome) error {
	outcome.PlannedCount += len(runs)
	pending, err := d.FindPending(ctx, runs, counter)
	outcome.ReusedCount = counter.resultCount - outcome.ExecutedCount
	if err != nil {
		return err
	}
	if options.Observer != nil {
		options.Observer.ReportStart(pending)
	}
	if len(pending) > 0 {
		err = options.Executor.Execute(ctx, d, pending, counter)
	}
	outcome.ExecutedCount = counter.resultCount - outcome.ReusedCount
	return err
}

// FindPending returns the runs that have no valid record, and reports the others to
// reporter. After an error it returns all runs that it has not reported.
func (d *Dir) FindPending(ctx context.Context, runs []Run, reporter Reporter) ([]Run, error) {
	// One listing is faster than opening each file, and a network file system may cache
	// a failed lookup for a minute.
	entries, err := os.ReadDir(filepath.Join(d.Path, runsDir))
	if err != nil {
		return runs, err
	}
	exists := make(map[string]bool, len(entries))
	for _, entry := range entries {
		exists[entry.Name()] = true
	}
	var pending []Run
	for i, run := range runs {
		var r *record
		if name := d.getRecordName(run); exists[name] {
			r, err = loadRecord(d.Path, name)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return append(pending, runs[i:]...), err
		}
		if r == nil {
			pending = append(pending, run)
		} else {
			reporter.ReportResult(run, r.getResults())
		}
	}
	return pending, nil
}

func (d *Dir) getRecordName(run Run) string {
	return formatRecordName(d.Grid.points[run.Point].digest, run.Seed)
}

// A runCounter is a [Reporter] that counts outcomes and forwards them to observer.
type runCounter struct {
	observer Observer // may be nil

	mutex       sync.Mutex
	precision   precisionTracker
	resultCount int
	failures    []Failure
}

func (c *runCounter) ReportResult(run Run, results map[string]float64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.resultCount++
	c.precision.recordResults(run, results)
	if c.observer != nil {
		c.observer.ReportResult(run, results)
	}
}

func (c *runCounter) ReportFailure(run Run, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.failures = append(c.failures, Failure{Run: run, Err: err})
	if c.observer != nil {
		c.observer.ReportFailure(run, err)
	}
}
