package sim

import (
	"math/bits"
	"slices"
	"time"
)

const (
	// maxInsertionSort is the longest slot that is sorted by insertion alone. It fits in one chunk.
	maxInsertionSort = 10
	// maxBinLength is the longest bin that is left to insertion sort.
	maxBinLength = 32
	maxBinBits   = 16
)

// A slotSorter sorts the entries of one slot, and keeps its buffer between calls.
type slotSorter struct{ binOffsets []int32 }

// appendSorted appends the entries of a non-empty slot to out, in order. start is
// the time of the queue's slot 0.
func (s *slotSorter) appendSorted(out []QueueEntry, list *entryList, start time.Duration) []QueueEntry {
	first := len(out)
	length := list.getLength()
	out = slices.Grow(out, length)[:first+length]
	sorted := out[first:]
	if length <= maxInsertionSort {
		for i, entry := range list.tail {
			insertSorted(sorted[:i+1], entry)
		}
		return out
	}
	if s.distributeEntries(sorted, list, start) > maxBinLength {
		slices.SortFunc(sorted, compareEntries)
		return out
	}
	for i := 1; i < len(sorted); i++ {
		if sorted[i].isBefore(&sorted[i-1]) {
			insertSorted(sorted[:i+1], sorted[i])
		}
	}
	return out
}

// distributeEntries copies the list to out by a counting sort on the leading bits of the
// time within the slot, with more bins than entries. It returns the length of the longest bin.
func (s *slotSorter) distributeEntries(out []QueueEntry, list *entryList, start time.Duration) (longestBin int32) {
	binBits := min(bits.Len(uint(len(out))), maxBinBits)
	shift := uint(slotBits-binBits) % 64
	s.binOffsets = append(s.binOffsets[:0], make([]int32, 1<<binBits)...)
	offsets := s.binOffsets
	getBin := func(entry *QueueEntry) *int32 { return &offsets[uint64(entry.at-start)%(1<<slotBits)>>shift] }
	for entries := range list.getChunks {
		for i := range entries {
			*getBin(&entries[i])++
		}
	}
	total := int32(0)
	for bin, count := range offsets {
		offsets[bin] = total
		total += count
		longestBin = max(longestBin, count)
	}
	for entries := range list.getChunks {
		for i := range entries {
			offset := getBin(&entries[i])
			out[*offset] = entries[i]
			*offset++
		}
	}
	return longestBin
}

func compareEntries(a, b QueueEntry) int {
	if a.isBefore(&b) {
		return -1
	}
	return 1
}

// insertSorted inserts entry among entries[:len(entries)-1], which are sorted, and
// overwrites the last element.
func insertSorted(entries []QueueEntry, entry QueueEntry) {
	i := len(entries) - 1
	for ; i > 0 && entry.isBefore(&entries[i-1]); i-- {
		entries[i] = entries[i-1]
	}
	entries[i] = entry
}
