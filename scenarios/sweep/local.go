package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
)

// ErrInsufficientMemory matches the error for a run that exceeds the available memory.
var ErrInsufficientMemory = errors.New("insufficient memory")

// A LocalExecutor executes runs in this process. Every field is optional.
type LocalExecutor struct {
	// MaxJobs limits the number of concurrent runs. The default is GOMAXPROCS.
	MaxJobs int
	// MemoryBytes is the available memory, by default [scenarios.AvailableMemory]. A run
	// waits until the estimates of the concurrent runs fit in 80% of it, or it is alone.
	MemoryBytes int64
	// Simulate executes one run. The default is [scenarios.Scenario.Run].
	Simulate func(context.Context, *scenarios.Scenario) (world.Result, error)
}

// CheckMemory returns an error that matches [ErrInsufficientMemory] if the memory
// estimate of any of the runs of grid exceeds the available memory.
func (e LocalExecutor) CheckMemory(grid *Grid, runs []Run) error {
	const mebibyte = 1 << 20
	available := e.getMemoryBytes()
	for _, run := range runs {
		if required := grid.points[run.Point].memoryBytes; required > available {
			return grid.wrapPointError(run.Point, fmt.Errorf("%w: a run needs about %d MiB, and %d MiB are available", ErrInsufficientMemory, required/mebibyte, available/mebibyte))
		}
	}
	return nil
}

func (e LocalExecutor) getMemoryBytes() int64 {
	return cmp.Or(e.MemoryBytes, scenarios.AvailableMemory())
}

// Execute implements [Executor]. It calls [LocalExecutor.CheckMemory] first, stores each
// record as its run ends, and stops if ctx is cancelled or a record cannot be stored.
func (e LocalExecutor) Execute(ctx context.Context, dir *Dir, runs []Run, reporter Reporter) error {
	if err := e.CheckMemory(dir.Grid, runs); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	budget := e.getMemoryBytes() / 5 * 4
	memory := semaphore.NewWeighted(budget)
	var nextIndex atomic.Int64
	for range min(cmp.Or(e.MaxJobs, runtime.GOMAXPROCS(0)), len(runs)) {
		group.Go(func() error {
			for i := nextIndex.Add(1) - 1; i < int64(len(runs)); i = nextIndex.Add(1) - 1 {
				required := min(dir.Grid.points[runs[i].Point].memoryBytes, budget)
				if err := memory.Acquire(ctx, required); err != nil {
					return err
				}
				if err := e.executeRun(ctx, dir, runs[i], reporter); err != nil {
					return err
				}
				memory.Release(required)
			}
			return nil
		})
	}
	return group.Wait()
}

func (e LocalExecutor) executeRun(ctx context.Context, dir *Dir, run Run, reporter Reporter) error {
	result, err := e.simulateRun(ctx, dir.Grid, run)
	if ctx.Err() != nil && (err != nil || result.Partial) {
		return ctx.Err()
	} else if err != nil {
		reporter.ReportFailure(run, err)
		return nil
	}
	r := newRecord(result)
	if err := r.save(dir.Path, dir.getRecordName(run)); err != nil {
		return fmt.Errorf("cannot save a run: %w", err)
	}
	reporter.ReportResult(run, r.getResults())
	return nil
}

// simulateRun loads and simulates the scenario of run. It converts a panic to an error.
func (e LocalExecutor) simulateRun(ctx context.Context, grid *Grid, run Run) (result world.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	scenario, err := grid.loadRunScenario(run)
	switch {
	case err != nil:
		return world.Result{}, err
	case e.Simulate != nil:
		return e.Simulate(ctx, scenario)
	}
	return scenario.Run(ctx, nil)
}
