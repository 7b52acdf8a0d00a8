package routing

import (
	"unsafe"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
)

// canPrefetch reports whether the address of a bucket may be passed to [kernel.Prefetch].
// That function's nil check does not protect the zero Table: the compiler assumes that
// the result of unsafe.Add is not nil, and removes the check when it inlines the call.
func (t *Table) canPrefetch() bool { return kernel.PrefetchNeverFaults || t.rows.base != nil }

// GetBucketAddress returns the address of the bucket that covers id, for
// [kernel.Prefetch]. It reads no row, so it returns the first bucket for an ID that
// is not indexed. The table may be the zero Table.
func (t *Table) GetBucketAddress(id ID) unsafe.Pointer {
	if !t.canPrefetch() {
		return nil
	}
	row, column := t.getCell(id)
	index := int(t.index[row][column])
	isIndexedMask := (index+1)>>8 - 1
	return unsafe.Pointer(t.rows.getBucket(index & isIndexedMask))
}

// PrefetchClosest prefetches the buckets that [Table.SelectClosest] usually reads:
// that of the target, the own bucket and its sibling.
func (t *Table) PrefetchClosest(target ID) {
	if !t.canPrefetch() {
		return
	}
	first := unsafe.Pointer(t.rows.getBucket(int(t.nearIndexes[0])))
	second := unsafe.Pointer(t.rows.getBucket(int(t.nearIndexes[1])))
	kernel.Prefetch(first, second, second)
	kernel.Prefetch(t.GetBucketAddress(target), second, second)
}
