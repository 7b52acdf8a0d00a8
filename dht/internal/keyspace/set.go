package keyspace

import (
	"math/bits"
	"slices"
)

// A Set is a set of IDs that finds those closest to a target. The zero value is empty.
type Set struct {
	ids     []ID // sorted
	removed []ID // still in ids, so that a mass removal takes one pass
}

// NewSet returns the set of the given distinct IDs, and takes ownership of the slice.
func NewSet(ids []ID) Set {
	slices.Sort(ids)
	return Set{ids: ids}
}

// Add adds an ID that is not in the set.
func (s *Set) Add(id ID) {
	ids := s.Sorted()
	s.ids = slices.Insert(ids, LowerBound(ids, id), id)
}

// Remove removes an ID that is in the set.
func (s *Set) Remove(id ID) { s.removed = append(s.removed, id) }

// Closest appends the count IDs closest to target, unsorted.
func (s *Set) Closest(out []ID, target ID, count int) []ID {
	ids := s.Sorted()
	// Start at a subtree around the target that is expected to hold 2 × count IDs.
	for depth := bits.Len(uint(len(ids)/max(2*count, 1))) - 1; depth > 0; depth-- {
		suffix := ^PrefixMask(depth)
		from := interpolateLowerBound(ids, target&^suffix)
		to := len(ids)
		if last := target | suffix; last != ^ID(0) {
			to = interpolateLowerBound(ids, last+1)
		}
		if to-from >= count {
			return AppendClosest(out, ids[from:to], target, count)
		}
	}
	return AppendClosest(out, ids, target, count)
}

// interpolateLowerBound is [LowerBound] for a long list. On uniformly distributed
// IDs it reads a few cache lines where binary search reads a dozen.
func interpolateLowerBound(sorted []ID, id ID) int {
	index := 0
	probed := ID(0)
	for range 3 {
		index += int((int64(id) - int64(probed)) * int64(len(sorted)) >> Bits)
		index = min(max(index, 0), len(sorted)-1)
		probed = sorted[index]
	}
	from := index
	to := index
	for step := 4; from > 0 && sorted[from] >= id; step *= 2 {
		from = max(from-step, 0)
	}
	for step := 4; to < len(sorted) && sorted[to] < id; step *= 2 {
		to = min(to+step, len(sorted))
	}
	return from + LowerBound(sorted[from:to], id)
}

// Sorted returns the IDs in ascending order. The slice is valid until the set
// changes, and must not be modified.
func (s *Set) Sorted() []ID {
	if len(s.removed) == 0 {
		return s.ids
	}
	slices.Sort(s.removed)
	keptCount := LowerBound(s.ids, s.removed[0])
	rest := s.ids[keptCount+1:]
	for _, id := range s.removed[1:] {
		index := LowerBound(rest, id)
		keptCount += copy(s.ids[keptCount:], rest[:index])
		rest = rest[index+1:]
	}
	s.ids = append(s.ids[:keptCount], rest...)
	s.removed = s.removed[:0]
	return s.ids
}
