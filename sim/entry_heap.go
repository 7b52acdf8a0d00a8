package sim

// An entryHeap is a binary min-heap of queue entries. It does not use
// container/heap, which would allocate for each entry.
type entryHeap []QueueEntry

func (h *entryHeap) push(entry QueueEntry) {
	*h = append(*h, entry)
	h.siftUp(len(*h)-1, entry)
}

// siftUp stores the entry at index, or at the ancestor of index where it belongs.
func (h entryHeap) siftUp(index int, entry QueueEntry) {
	for index > 0 && entry.isBefore(&h[(index-1)/2]) {
		h[index] = h[(index-1)/2]
		index = (index - 1) / 2
	}
	h[index] = entry
}

// pop removes and returns the earliest entry. The heap must not be empty.
func (h *entryHeap) pop() QueueEntry {
	entries := *h
	earliest := entries[0]
	last := len(entries) - 1
	index := 0
	for child := 1; child < last; child = 2*index + 1 {
		if child+1 < last && entries[child+1].isBefore(&entries[child]) {
			child++
		}
		entries[index] = entries[child]
		index = child
	}
	entries.siftUp(index, entries[last])
	*h = entries[:last]
	return earliest
}
