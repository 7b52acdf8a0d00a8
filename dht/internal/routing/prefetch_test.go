package routing

import (
	"testing"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
)

// An offline node has the zero Table. With the build tag purego a prefetch is a load,
// so a wrong address panics.
func TestPrefetch_AcceptsZeroTable(t *testing.T) {
	table := new(Table)
	table.PrefetchClosest(1)
	address := table.GetBucketAddress(1)
	kernel.Prefetch(address, nil, nil)
	if !kernel.PrefetchNeverFaults && address != nil {
		t.Errorf("GetBucketAddress returned %p, expected nil", address)
	}
}
