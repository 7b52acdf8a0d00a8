package scenarios

import (
	"fmt"
	"sync"

	"github.com/dhtsim/dhtsim/internal/memorylimit"
)

// EstimateMemory returns the estimated peak memory of a run, in bytes.
func (s *Scenario) EstimateMemory() int64 { return s.memoryBytes }

// CheckMemory returns an error if the estimate exceeds [AvailableMemory].
func (s *Scenario) CheckMemory() error {
	const gibibyte = 1 << 30
	if available := AvailableMemory(); s.memoryBytes > available {
		return fmt.Errorf("%s needs about %.2f GiB of memory, and %.2f GiB are available; use fewer nodes or objects, or a larger machine",
			s.Name, float64(s.memoryBytes)/gibibyte, float64(available)/gibibyte)
	}
	return nil
}

// AvailableMemory returns the bytes that this process could use at the first call: the
// minimum of physical memory, the cgroup's limit, ulimit -v and -d, and GOMEMLIMIT.
func AvailableMemory() int64 { return readAvailableMemory() }

var readAvailableMemory = sync.OnceValue(memorylimit.EstimateAvailable)
