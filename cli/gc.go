package cli

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/dhtsim/dhtsim/internal/memorylimit"
	"github.com/dhtsim/dhtsim/scenarios"
)

const (
	// gcLimitPercent of the available memory is the runtime's soft limit. Without one,
	// garbage could double the size of a run that fits.
	gcLimitPercent = 90
	// A command is canceled when the live heap leaves less than a fifth of the hard limit,
	// and less than maxReserveBytes, so that it can still save its results.
	maxReserveBytes    = 512 << 20
	memoryPollInterval = 20 * time.Millisecond
)

// superviseMemory keeps the runtime's soft limit below the memory that is available.
// It cancels the returned context, with an error as its cause, if the live heap
// approaches the hard limit, as when a run needs more than its estimate.
func superviseMemory() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	scenarios.AvailableMemory() // caches its result before the soft limit changes
	initialSoftLimit := memorylimit.ReadSoftLimit()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(memoryPollInterval) {
			hardLimit := memorylimit.ReadHardLimit()
			if softLimit := min(initialSoftLimit, hardLimit) / 100 * gcLimitPercent; softLimit != memorylimit.ReadSoftLimit() {
				debug.SetMemoryLimit(softLimit)
			}
			if live := memorylimit.ReadLiveHeap(); live > hardLimit-min(hardLimit/5, maxReserveBytes) {
				cancel(fmt.Errorf("stopped for lack of memory, with %d MiB in use and %d MiB available; use fewer nodes or objects, or a larger machine",
					live>>20, hardLimit>>20))
			}
		}
	}()
	return ctx
}

// lowerGCPercent keeps the heap of a very large run close to its live size. Call it
// once the routing tables are built: from then on the allocation rate is low, so that
// frequent collections cost little.
func lowerGCPercent(scenario *scenarios.Scenario) {
	const minBytes, gcPercent = 4 << 30, 2
	if scenario.EstimateMemory() > minBytes {
		debug.SetGCPercent(gcPercent)
	}
}

// allocateBallast raises the heap size at which garbage is collected, until release is
// called. Otherwise a sweep of small runs would keep one core busy collecting. The
// ballast is never accessed, so it is not resident.
func allocateBallast() (release func()) {
	const bytesPerCore = 32 << 20
	ballast := make([]byte, min(bytesPerCore*int64(runtime.GOMAXPROCS(0)), scenarios.AvailableMemory()/16))
	return func() { runtime.KeepAlive(ballast) }
}
