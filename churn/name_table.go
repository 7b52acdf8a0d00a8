package churn

import (
	"hash/maphash"
	"math/bits"
)

// A nameTable maps names to node numbers. It is an open-addressing table that stores a
// 96-bit hash in place of each name, so a lookup takes one cache miss where a map takes
// three. With ten million names, the probability of any collision is below 10^-15.
type nameTable struct {
	seeds [2]maphash.Seed
	slots []nameSlot // the length is a power of two
	count int
	sink  uint32 // keeps the loads of prefetchNames from being optimized away
}

type nameSlot struct {
	hash        uint64
	check       uint32 // a second hash
	nodePlusOne uint32 // 0 in an empty slot
}

func newNameTable() *nameTable {
	return &nameTable{seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, slots: make([]nameSlot, 16)}
}

func (t *nameTable) hashName(name string) nameSlot {
	return nameSlot{hash: maphash.String(t.seeds[0], name), check: uint32(maphash.String(t.seeds[1], name))}
}

// findSlot returns the slot with the hashes of key, or the empty slot where it belongs.
// Probing starts at the high bits of the hash, so that growing visits slots in order.
func (t *nameTable) findSlot(key nameSlot) *nameSlot {
	mask := uint64(len(t.slots) - 1)
	for index := key.hash >> bits.LeadingZeros64(mask); ; index = (index + 1) & mask {
		if slot := &t.slots[index]; slot.hash == key.hash && slot.check == key.check || slot.nodePlusOne == 0 {
			return slot
		}
	}
}

// prefetchNames loads the first slot of each of at most nameBatchSize names. The loads
// are independent, so their cache misses overlap.
func (t *nameTable) prefetchNames(names []string) {
	var indexes [nameBatchSize]uint64
	for i, name := range names {
		indexes[i] = maphash.String(t.seeds[0], name) >> bits.LeadingZeros64(uint64(len(t.slots)-1))
	}
	for _, index := range indexes[:len(names)] {
		t.sink += t.slots[index].nodePlusOne
	}
}

func (t *nameTable) getNode(name string) (node uint32, ok bool) {
	slot := t.findSlot(t.hashName(name))
	return slot.nodePlusOne - 1, slot.nodePlusOne != 0
}

// addName maps a name that is not in the table to node.
func (t *nameTable) addName(name string, node uint32) {
	if t.count++; 4*t.count > 3*len(t.slots) {
		previous := t.slots
		t.slots = make([]nameSlot, 2*len(previous))
		for _, slot := range previous {
			if slot.nodePlusOne != 0 {
				*t.findSlot(slot) = slot
			}
		}
	}
	entry := t.hashName(name)
	entry.nodePlusOne = node + 1
	*t.findSlot(entry) = entry
}
