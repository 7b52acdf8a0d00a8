// Package memorylimit reports how much memory the process may use. It changes no setting.
package memorylimit

import (
	"math"
	"runtime/metrics"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// ReadHardLimit returns the bytes that the Go runtime can obtain in all before the
// process is killed or an allocation fails. Under ulimit -v or -d, the result decreases
// as the process maps other memory, such as thread stacks.
func ReadHardLimit() int64 { return min(readPhysicalLimit(), ReadAddressLimit()) }

// EstimateAvailable returns the bytes that a run can expect to use: the minimum of the
// soft limit and of the hard limit after the runtime has started its threads.
func EstimateAvailable() int64 {
	addressLimit := ReadAddressLimit()
	addressLimit -= min(estimateThreadBytes(), addressLimit/2)
	return min(readPhysicalLimit(), addressLimit, ReadSoftLimit())
}

var readPhysicalLimit = sync.OnceValue(func() int64 {
	limit := uint64(math.MaxInt64)
	if total := memory.TotalMemory(); total > 0 {
		limit = min(limit, total)
	}
	if cgroupLimit, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, cgroupLimit)
	}
	return int64(limit)
})

// ReadSoftLimit returns the runtime's memory limit, which GOMEMLIMIT initializes.
func ReadSoftLimit() int64 { return readRuntimeMetric("/gc/gomemlimit:bytes") }

// ReadLiveHeap returns the bytes that the last garbage collection found reachable.
func ReadLiveHeap() int64 { return readRuntimeMetric("/gc/heap/live:bytes") }

func readRuntimeMetric(name string) int64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64())
}
