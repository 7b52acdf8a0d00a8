// Package store is the container for a node's replicas: a multimap that is sorted
// by ID, with a hash index for point lookups.
package store

import (
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
	"github.com/dhtsim/dhtsim/dht/internal/keyspace"
)

// ID is the key of a [Map].
type ID = keyspace.ID

// A Map maps each ID to any number of entries. The zero value is empty.
type Map[Entry any] struct {
	ids         []ID // sorted, parallel to entries
	searchCount int  // binary searches since the last modification
	entries     []Entry
	// index is an open-addressing hash table whose length is a power of two. A
	// modification empties it, and it is rebuilt once searches have cost as much.
	index []indexSlot
}

// An indexSlot is the range of entries of one ID. It is free if count is 0.
type indexSlot struct {
	id           ID
	first, count uint16
}

// IDs returns the ID of each entry, in ascending order. It must not be modified.
func (m *Map[Entry]) IDs() []ID { return m.ids }

// Entries returns all entries, in ascending order of ID.
func (m *Map[Entry]) Entries() []Entry { return m.entries }

func (m *Map[Entry]) getHomeSlot(id ID) int {
	return int(bits.RotateLeft32(uint32(id)*0x9e3779b1, 16)) & (len(m.index) - 1)
}

// Get returns the entries of an ID, newest first.
func (m *Map[Entry]) Get(id ID) []Entry {
	if len(m.index) == 0 {
		return m.getWithoutIndex(id)
	}
	for i := m.getHomeSlot(id); ; i = (i + 1) & (len(m.index) - 1) {
		if slot := m.index[i]; slot.id == id || slot.count == 0 {
			return m.entries[slot.first : slot.first+slot.count]
		}
	}
}

func (m *Map[Entry]) getWithoutIndex(id ID) []Entry {
	if len(m.entries) == 0 {
		return nil
	}
	m.searchCount++
	if m.searchCount > 4+len(m.ids)/16 && len(m.ids) <= math.MaxUint16/2 {
		m.rebuildIndex()
	}
	var cursor Cursor
	return m.Seek(&cursor, id)
}

func (m *Map[Entry]) rebuildIndex() {
	m.index = append(m.index, make([]indexSlot, 2<<bits.Len(uint(len(m.ids))))...)
	for position, id := range m.ids {
		i := m.getHomeSlot(id)
		for m.index[i].count != 0 && m.index[i].id != id {
			i = (i + 1) & (len(m.index) - 1)
		}
		if m.index[i].count == 0 {
			m.index[i] = indexSlot{id: id, first: uint16(position)}
		}
		m.index[i].count++
	}
}

func (m *Map[Entry]) invalidateIndex() {
	m.index = m.index[:0]
	m.searchCount = 0
}

// maxLinearSeek is the number of IDs that Seek scans before it searches.
const maxLinearSeek = 16

// A Cursor is the position at which the previous [Map.Seek] ended. Any value is
// valid, also after the map has changed.
type Cursor int

// Seek is [Map.Get] for a sequence of IDs. It needs no search for an ID that is
// shortly after the previous one in the map.
func (m *Map[Entry]) Seek(cursor *Cursor, id ID) []Entry {
	ids := m.ids
	first := int(*cursor)
	if first == 0 || first > len(ids) || ids[first-1] >= id {
		first = keyspace.LowerBound(ids, id)
	}
	for limit := first + maxLinearSeek; first < len(ids) && ids[first] < id; first++ {
		if first == limit {
			first += keyspace.LowerBound(ids[first:], id)
			break
		}
	}
	end := first
	for end < len(ids) && ids[end] == id {
		end++
	}
	*cursor = Cursor(end)
	return m.entries[first:end]
}

// ScanNext returns the first of the few entries at the cursor that matches, with its
// ID, and moves the cursor past it. The entry is nil if none does.
func (m *Map[Entry]) ScanNext(cursor *Cursor, matches func(*Entry) bool) (ID, *Entry) {
	for i := int(*cursor); i < min(int(*cursor)+maxLinearSeek/2, len(m.entries)); i++ {
		if matches(&m.entries[i]) {
			*cursor = Cursor(i + 1)
			return m.ids[i], &m.entries[i]
		}
	}
	return 0, nil
}

// NewCursor returns a cursor for seeking about count IDs from id on, and prefetches their entries.
func (m *Map[Entry]) NewCursor(id ID, count int) Cursor {
	if len(m.ids) == 0 {
		return 0
	}
	first := min(keyspace.LowerBound(m.ids, id), len(m.ids)-1)
	kernel.PrefetchRange(unsafe.Pointer(&m.entries[first]), min(count, len(m.ids)-first)*int(unsafe.Sizeof(m.entries[0])))
	return Cursor(first)
}

// IsFull reports whether the next [Map.Insert] has to grow the map.
func (m *Map[Entry]) IsFull() bool { return len(m.entries) == cap(m.entries) }

// Insert adds an entry before the other entries of id.
func (m *Map[Entry]) Insert(id ID, entry Entry) {
	position := keyspace.LowerBound(m.ids, id)
	m.ids = slices.Insert(m.ids, position, id)
	m.entries = slices.Insert(m.entries, position, entry)
	m.invalidateIndex()
}

// Retain calls keep for each entry in order, and deletes those for which it returns false.
func (m *Map[Entry]) Retain(keep func(ID, *Entry) bool) {
	keptCount := 0
	for i, id := range m.ids {
		if !keep(id, &m.entries[i]) {
			continue
		}
		if keptCount < i {
			m.ids[keptCount] = id
			m.entries[keptCount] = m.entries[i]
		}
		keptCount++
	}
	if keptCount < len(m.ids) {
		clear(m.entries[keptCount:])
		m.ids = m.ids[:keptCount]
		m.entries = m.entries[:keptCount]
		m.invalidateIndex()
	}
}

// PrefetchIDs prefetches what [Map.NewCursor] searches, unless that is large.
func (m *Map[Entry]) PrefetchIDs() {
	const maxPrefetchedIDs = 512
	if len(m.ids) > 0 && len(m.ids) <= maxPrefetchedIDs {
		kernel.PrefetchRange(unsafe.Pointer(&m.ids[0]), len(m.ids)*int(unsafe.Sizeof(m.ids[0])))
	}
}

// GetSlotAddress returns the address that [Map.Get] reads first, for prefetching,
// or fallback if the map has no index.
func (m *Map[Entry]) GetSlotAddress(id ID, fallback unsafe.Pointer) unsafe.Pointer {
	if len(m.index) == 0 {
		return fallback
	}
	return unsafe.Pointer(&m.index[m.getHomeSlot(id)])
}

// GuessEntry returns the first entry of id if the index has it without a collision,
// and otherwise nil. It is for prefetching.
func (m *Map[Entry]) GuessEntry(id ID) *Entry {
	if len(m.index) == 0 {
		return nil
	}
	if slot := m.index[m.getHomeSlot(id)]; slot.id == id {
		return &m.entries[slot.first]
	}
	return nil
}
