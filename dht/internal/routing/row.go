package routing

import (
	"unsafe"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
)

// A Bucket is a leaf of the routing tree. It is the header of a row of the table's
// memory, and is followed there by the ID and then the [State] of each slot. The
// members take the first slots, sorted by ID, and the replacements those from k on.
// A bucket has replacements only if it has k members.
//
// A pointer to a Bucket is valid until the next [Table.Insert].
type Bucket struct {
	depth            uint8 // the length of the prefix that it covers
	size             uint8 // the number of members
	replacementCount uint8
	failingCount     uint8 // members with at least one failure
	// saturated is set if the bucket is closed, and its replacement cache is full and verified.
	// Only then is the cache a ring, whose oldest entry is at oldestReplacement.
	saturated         bool
	oldestReplacement uint8

	Queried    bool // a lookup has targeted the bucket since the last periodic refresh
	RefreshDue bool // the bucket is waiting for a refresh lookup
}

const (
	headerSize = int(unsafe.Sizeof(Bucket{}))
	idSize     = int(unsafe.Sizeof(ID(0)))
	stateSize  = int(unsafe.Sizeof(State(0)))
	// maxSlots bounds k plus the replacements.
	maxSlots = 512
	// tailPadding lets the kernels and the prefetcher read past the last row.
	tailPadding = max(headerSize+int(unsafe.Sizeof(kernel.Window{})), 3*kernel.CacheLineSize)
)

// rowStorage is a table's memory: capacity rows of equal size, so that a bucket
// takes two or three adjacent cache lines, followed by the prefix of each bucket.
// All pointer arithmetic of the package is in this file.
type rowStorage struct {
	base            unsafe.Pointer
	rowSize         uint16
	slotCount       uint16
	count, capacity int32
}

func newRowStorage(slotCount int) rowStorage {
	rowSize := (headerSize + slotCount*(idSize+stateSize) + idSize - 1) / idSize * idSize
	return rowStorage{rowSize: uint16(rowSize), slotCount: uint16(slotCount)}
}

// getAllocationSize returns the bytes that the given capacity needs.
func (r *rowStorage) getAllocationSize(capacity int) int {
	return capacity*int(r.rowSize) + max(capacity*idSize, tailPadding-int(r.rowSize))
}

// reserveRows reallocates the storage for capacity rows.
func (r *rowStorage) reserveRows(capacity int) {
	old := *r
	r.base = unsafe.Pointer(unsafe.SliceData(make([]ID, r.getAllocationSize(capacity)/idSize)))
	r.capacity = int32(capacity)
	if old.count > 0 {
		copy(r.getBytes(), old.getBytes())
		copy(r.getPrefixes(), old.getPrefixes())
	}
}

// insertRow adds an empty bucket at index. Tables are most of a run's memory, so the
// capacity grows by an eighth.
func (r *rowStorage) insertRow(index int, prefix ID, depth int) *Bucket {
	if r.count == r.capacity {
		r.reserveRows(int(r.count + 1 + r.count/8))
	}
	r.count++
	prefixes := r.getPrefixes()
	if index < len(prefixes)-1 {
		rows := r.getBytes()[index*int(r.rowSize):]
		copy(rows[r.rowSize:], rows)
		copy(prefixes[index+1:], prefixes[index:])
	}
	prefixes[index] = prefix
	bucket := r.getBucket(index)
	*bucket = Bucket{depth: uint8(depth)}
	return bucket
}

func (r *rowStorage) getBytes() []byte {
	return unsafe.Slice((*byte)(r.base), int(r.count)*int(r.rowSize))
}

func (r *rowStorage) getPrefixes() []ID {
	return unsafe.Slice((*ID)(unsafe.Add(r.base, int(r.capacity)*int(r.rowSize))), r.count)
}

func (r *rowStorage) getBucket(index int) *Bucket {
	return (*Bucket)(unsafe.Add(r.base, index*int(r.rowSize)))
}

// getIndex is the inverse of getBucket.
func (r *rowStorage) getIndex(b *Bucket) int {
	return int(uint32(uintptr(unsafe.Pointer(b))-uintptr(r.base)) / uint32(r.rowSize))
}

// getIDs returns the IDs of the first count slots.
func (b *Bucket) getIDs(count int) []ID {
	return (*[maxSlots]ID)(unsafe.Add(unsafe.Pointer(b), headerSize))[:count:count]
}

// getWindow returns the IDs of the first slots for a kernel.
func (b *Bucket) getWindow() *kernel.Window { return (*kernel.Window)(unsafe.Pointer(b.getID(0))) }

// getStates returns the states of the first count slots of b.
func (r *rowStorage) getStates(b *Bucket, count int) []State {
	return (*[maxSlots]State)(unsafe.Pointer(r.getState(b, 0)))[:count:count]
}

func (b *Bucket) getID(slot int) *ID {
	return (*ID)(unsafe.Add(unsafe.Pointer(b), headerSize+slot*idSize))
}

func (r *rowStorage) getState(b *Bucket, slot int) *State {
	return (*State)(unsafe.Add(unsafe.Pointer(b), headerSize+int(r.slotCount)*idSize+slot*stateSize))
}
