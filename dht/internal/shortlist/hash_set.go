package shortlist

import (
	"math/bits"
	"slices"
)

// A hashSet indexes the distances of a [List], for the merges that no vector kernel
// covers. It uses linear probing, and stores each distance XOR the origin's, so that
// the origin, which is always present, is the empty slot.
type hashSet struct {
	slots []ID
	shift uint8
	count int32 // the length of the list when the set was last updated
}

func (s *hashSet) getHomeSlot(key ID) int { return int(key * 0x9e3779b1 >> (s.shift % 32)) }

// add inserts a key, and reports whether it was absent.
func (s *hashSet) add(key ID) bool {
	for i := s.getHomeSlot(key); key != 0 && s.slots[i] != key; i = (i + 1) & (len(s.slots) - 1) {
		if s.slots[i] == 0 {
			s.slots[i] = key
			return true
		}
	}
	return false
}

// rebuildIndex indexes the distances, with space for extraCount more.
func (s *hashSet) rebuildIndex(distances []ID, extraCount int) {
	sizeBits := max(bits.Len(uint(len(distances)+extraCount))+1, 8)
	s.slots = slices.Grow(s.slots[:0], 1<<sizeBits)[:1<<sizeBits]
	clear(s.slots)
	s.shift = uint8(32 - sizeBits)
	for _, distance := range distances {
		s.add(distance ^ distances[0])
	}
}

// appendMissing is kernel.AppendMissing for any number of contacts, which may
// repeat. distances[0] must be the origin's.
func (s *hashSet) appendMissing(distances, contacts []ID, target ID) (length int) {
	length = len(distances)
	if int(s.count) != length || 4*(length+len(contacts)) > 3*len(s.slots) {
		s.rebuildIndex(distances, len(contacts))
	}
	// Most contacts are in their home slot. The first pass drops those without a branch.
	origin := distances[0] ^ target
	distances = distances[:length+len(contacts)]
	end := length
	for _, id := range contacts {
		distances[end] = id ^ origin
		if s.slots[s.getHomeSlot(id^origin)] != id^origin {
			end++
		}
	}
	for _, key := range distances[length:end] {
		if s.add(key) {
			distances[length] = key ^ distances[0]
			length++
		}
	}
	s.count = int32(length)
	return length
}
