package cli

import (
	"math"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/dhtsim/dhtsim/internal/memorylimit"
	"github.com/dhtsim/dhtsim/scenarios"
)

// enableHugePages advises the kernel to back the heap with huge pages, for a run with the
// given memory estimate. With small pages, random access to routing tables can spend a
// third of the time on TLB misses. Go has no setting for this, so a block is allocated,
// advised and freed untouched, for the run to reuse.
func enableHugePages(estimatedBytes int64) {
	const minBytes = 8 << 20
	if estimatedBytes < minBytes || memorylimit.ReadAddressLimit() != math.MaxInt64 {
		return
	}
	// The heap can double between garbage collections.
	block := make([]byte, max(0, min(2*estimatedBytes, scenarios.AvailableMemory()/4*3-memorylimit.ReadLiveHeap())))
	_ = unix.Madvise(block, unix.MADV_HUGEPAGE) // a failure affects only speed
	runtime.GC()
}
