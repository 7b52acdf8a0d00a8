package routing

import (
	"github.com/dhtsim/dhtsim/dht/internal/kernel"
	"github.com/dhtsim/dhtsim/dht/internal/keyspace"
)

// SelectClosest sets *out to the count members closest to target, unsorted. It
// reuses the memory of *out if that has the spare capacity that the kernels need.
//
// Each bucket covers a contiguous range of distances from the target, so the next
// closest bucket is the one that covers the first distance not yet visited.
func (t *Table) SelectClosest(out *[]ID, target ID, count int) {
	if required := count + len(kernel.Window{}); cap(*out) < required {
		*out = make([]ID, required)
	}
	selected := 0
	for distance := uint64(0); ; {
		b := t.FindBucket(target ^ ID(distance))
		window := (*kernel.Window)((*out)[selected : selected+len(kernel.Window{})])
		taken := min(count-selected, int(b.size))
		selected += taken
		distance += b.Width()
		if b.size <= kernel.MaxVectorLength {
			kernel.CopyClosest(window, b.getWindow(), taken, int(b.size), target)
		} else {
			keyspace.AppendClosest((*out)[:selected-taken], b.Members(), target, taken)
		}
		if selected == count || distance == 1<<keyspace.Bits {
			*out = (*out)[:selected]
			return
		}
	}
}

// GetStablePrefix returns a mask such that every ID that equals target in the masked
// bits has the same closest members. closest is a result of [Table.SelectClosest].
func (t *Table) GetStablePrefix(closest []ID, target ID) (mask ID) {
	maxDistance := ID(0)
	for _, id := range closest {
		maxDistance = max(maxDistance, id^target)
	}
	// Only the bits down to where the farthest of them diverges from an excluded
	// member can change the selection.
	farthest := maxDistance ^ target
	b := t.FindBucket(farthest)
	length := b.Depth()
	for _, id := range b.Members() {
		if id^target > maxDistance {
			length = max(length, keyspace.CommonPrefixLength(id, farthest)+1)
		}
	}
	return keyspace.PrefixMask(length)
}

// IsWithinClosest reports whether fewer than count members without failures are
// closer to target than id is.
func (t *Table) IsWithinClosest(count int, target, id ID) bool {
	last := t.FindBucket(id)
	for distance := uint64(0); count > 0; {
		b := t.FindBucket(target ^ ID(distance))
		healthyCount := int(b.size - b.failingCount)
		if b != last {
			count -= healthyCount
			distance += b.Width()
			continue
		}
		if healthyCount < count {
			return true
		}
		members := b.Members()
		for i, state := range t.rows.getStates(b, len(members)) {
			count += keyspace.LessMask(members[i]^target, id^target) & (state.getFailingCount() - 1)
		}
		break
	}
	return count > 0
}
