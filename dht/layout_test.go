package dht

import (
	"testing"
	"unsafe"
)

// The prefetcher relies on these types starting at a cache line.
func TestHotTypes_SizesAreMultiplesOfCacheLine(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the layout is tuned for 64-bit pointers")
	}
	for name, size := range map[string]uintptr{"Node": unsafe.Sizeof(Node{}), "packet": unsafe.Sizeof(packet{}), "payload": unsafe.Sizeof(payload{}), "Lookup": unsafe.Sizeof(Lookup{}), "Value": unsafe.Sizeof(Value{})} {
		if size%64 != 0 {
			t.Errorf("%s has %d bytes, expected a multiple of 64", name, size)
		}
	}
}
