package shortlist

import (
	"unsafe"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
)

// Prefetch loads the candidates into the CPU cache. The list must have been reset.
func (l *List) Prefetch() {
	distances := unsafe.Pointer(unsafe.SliceData(l.distances))
	flags := unsafe.Pointer(unsafe.SliceData(l.flags))
	if l.index.count > 0 {
		kernel.PrefetchRange(unsafe.Pointer(&l.index.slots[0]), min(len(l.index.slots), 256)*int(unsafe.Sizeof(ID(0))))
	}
	// A merge appends to the end, which may be in the first three lines or beyond them.
	const idSize = int(unsafe.Sizeof(ID(0)))
	end := unsafe.Add(distances, min(max(len(l.distances)-8, 0), cap(l.distances)-32)*idSize)
	kernel.Prefetch(distances, end, flags)
}
