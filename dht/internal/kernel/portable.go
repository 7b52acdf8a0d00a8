package kernel

import (
	"slices"

	"github.com/dhtsim/dhtsim/dht/internal/keyspace"
)

func findPortable(ids *Window, count, sortedCount int, id ID) int {
	return FindInSlice(ids[:count], sortedCount, id)
}

// FindInSlice is [Find] for any number of IDs.
func FindInSlice(ids []ID, sortedCount int, id ID) int {
	if index := keyspace.LowerBound(ids[:sortedCount], id); index < sortedCount && ids[index] == id {
		return index
	}
	if index := slices.Index(ids[sortedCount:], id); index >= 0 {
		return sortedCount + index
	}
	return -1
}

func copyClosestPortable(out, sorted *Window, count, length int, target ID) {
	keyspace.AppendClosest(out[:0], sorted[:length], target, count)
}

func sortPortable(ids []ID) { slices.Sort(ids) }

func appendMissingPortable(set, ids []ID, mask ID) (length int) {
	for _, id := range ids {
		if !slices.Contains(set, id^mask) {
			set = append(set, id^mask)
		}
	}
	return len(set)
}

func findMinPortable(ids []ID) int {
	// Four independent minima keep the loop from waiting for one comparison at a time.
	a := ids[0]
	b := ids[0]
	c := ids[0]
	d := ids[0]
	rest := ids
	for ; len(rest) >= 4; rest = rest[4:] {
		a = min(a, rest[0])
		b = min(b, rest[1])
		c = min(c, rest[2])
		d = min(d, rest[3])
	}
	for _, id := range rest {
		a = min(a, id)
	}
	// The minimum is usually among the latest IDs.
	smallest := min(a, b, c, d)
	index := len(ids) - 1
	for ids[index] != smallest {
		index--
	}
	return index
}

func countLessPortable(ids []ID, flags []uint8, mask uint8, bound ID) (count int) {
	flags = flags[:len(ids)]
	for i, id := range ids {
		count -= keyspace.LessMask(id, bound) & keyspace.LessMask(0, ID(flags[i]&mask))
	}
	return count
}
