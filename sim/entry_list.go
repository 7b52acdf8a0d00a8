package sim

// chunkLength makes a chunk 512 bytes.
const chunkLength = 21

type chunk struct {
	next    *chunk
	entries [chunkLength]QueueEntry
}

// A chunkPool is a free list of chunks. All lists of a queue share it, so memory
// follows the number of entries and not the largest burst of each slot.
type chunkPool struct{ free *chunk }

func (p *chunkPool) get() *chunk {
	c := p.free
	if c == nil {
		return new(chunk)
	}
	p.free = c.next
	return c
}

// An entryList is an append-only list of queue entries, stored in chunks. It
// keeps its first chunk when it is cleared. The zero value is empty.
type entryList struct {
	tail        []QueueEntry // the used entries of last
	first, last *chunk
	extraChunks int // after first
}

// tryAppend appends the entry unless that needs a new chunk.
func (l *entryList) tryAppend(entry QueueEntry) bool {
	if len(l.tail) == cap(l.tail) {
		return false
	}
	l.tail = append(l.tail, entry)
	return true
}

func (l *entryList) append(entry QueueEntry, pool *chunkPool) {
	for !l.tryAppend(entry) {
		c := pool.get()
		if l.first == nil {
			l.first = c
		} else {
			l.last.next = c
			l.extraChunks++
		}
		l.last = c
		l.tail = c.entries[:0]
	}
}

func (l *entryList) getLength() int { return l.extraChunks*chunkLength + len(l.tail) }

// getChunks yields the entries in order, a chunk at a time.
func (l *entryList) getChunks(yield func([]QueueEntry) bool) {
	for c := l.first; c != l.last; c = c.next {
		if !yield(c.entries[:]) {
			return
		}
	}
	yield(l.tail)
}

// clear empties the list, and releases all chunks but the first.
func (l *entryList) clear(pool *chunkPool) {
	if l.extraChunks > 0 {
		l.last.next = pool.free
		pool.free = l.first.next
		l.last = l.first
		l.tail = l.first.entries[:]
		l.extraChunks = 0
	}
	l.tail = l.tail[:0]
}
