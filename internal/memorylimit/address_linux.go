package memorylimit

import (
	"fmt"
	"math"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

const (
	arenaBytes = 64 << 20 // the unit in which the runtime reserves address space
	chunkBytes = 4 << 20  // the unit in which it makes that space writable

	// With cgo, each thread maps a stack and reserves a malloc arena.
	stackBytes       = 8 << 20
	mallocArenaBytes = 64 << 20
)

// ReadAddressLimit returns the bytes that ulimit -v and -d leave to the Go runtime, or
// math.MaxInt64 if neither is set. The limits also count other mappings: before it has
// a heap, the process has reserved over 1 GiB of address space.
func ReadAddressLimit() int64 {
	return min(readResourceLimit(unix.RLIMIT_AS, 0, arenaBytes), readResourceLimit(unix.RLIMIT_DATA, 5, chunkBytes))
}

// estimateThreadBytes returns the part of the address limit that threads will take
// when they start.
func estimateThreadBytes() int64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil || limit.Cur >= math.MaxInt64 {
		return 0
	}
	return int64(runtime.GOMAXPROCS(0)+1) * (stackBytes + mallocArenaBytes)
}

// readResourceLimit returns the bytes that the runtime has mapped, plus those that it
// can still map in multiples of unitBytes. statmField is the index in /proc/self/statm
// of the usage that resource limits.
func readResourceLimit(resource, statmField int, unitBytes int64) int64 {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil || limit.Cur >= math.MaxInt64 {
		return math.MaxInt64
	}
	var pages [6]int64
	statm, _ := os.ReadFile("/proc/self/statm") // the scan fails too
	if _, err := fmt.Sscan(string(statm), &pages[0], &pages[1], &pages[2], &pages[3], &pages[4], &pages[5]); err != nil {
		return int64(limit.Cur)
	}
	freeBytes := max(0, int64(limit.Cur)-pages[statmField]*int64(os.Getpagesize())-2*stackBytes) // a thread that cannot start is fatal
	return readRuntimeMetric("/memory/classes/total:bytes") + freeBytes/unitBytes*unitBytes
}
