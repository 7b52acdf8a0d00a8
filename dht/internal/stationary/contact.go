package stationary

import (
	"math"
	"slices"
)

// A contact packs a session's ID (the high 32 bits), its Absence in milliseconds,
// and whether it is unreachable (the low bit). Contacts thus sort by ID.
type contact uint64

func newContact(s Session) contact {
	return contact(s.ID)<<32 | contact(toMillis(s.Absence))<<1 | contact(toInt(!s.Reachable))
}

func (c contact) getID() ID           { return ID(c >> 32) }
func (c contact) getAbsence() int32   { return int32(uint32(c) >> 1) }
func (c contact) isUnreachable() bool { return c&1 != 0 }

// isAlive reports whether c would answer a request.
func (c contact) isAlive() bool { return uint32(c) == 0 }

// emptySlot is greater than every contact.
const emptySlot contact = math.MaxUint64

// A contactSet is a small sorted set of contacts from one subtree. Each is stored
// near the slot that is proportional to its ID, with empty slots in between, so an
// insertion moves few others.
type contactSet struct {
	slots    []contact
	capacity int
	depth    int // of the subtree
	size     int
}

// reset empties the set, for up to capacity contacts of a subtree of the given depth.
func (s *contactSet) reset(capacity, depth int) {
	*s = contactSet{slots: slices.Grow(s.slots[:0], 3*capacity+1)[:3*capacity+1], capacity: capacity, depth: depth}
	for i := range s.slots {
		s.slots[i] = emptySlot
	}
}

// findSlot returns the slot that holds c, or at which to insert it.
func (s *contactSet) findSlot(c contact) uint64 {
	slot := uint64(uint32(uint64(c.getID())<<(s.depth%64))) * uint64(2*s.capacity) >> 32
	for s.slots[slot] < c {
		slot++
	}
	return slot
}

func (s *contactSet) contains(c contact) bool { return s.slots[s.findSlot(c)] == c }

// add reports whether c was not yet in the set, which must not be full.
func (s *contactSet) add(c contact) bool {
	slot := s.findSlot(c)
	if s.slots[slot] == c {
		return false
	}
	s.size++
	for ; c != emptySlot; slot++ {
		s.slots[slot], c = c, s.slots[slot]
	}
	return true
}

// appendSorted appends the contacts in ascending order.
func (s *contactSet) appendSorted(out []contact) []contact {
	end := len(out)
	out = slices.Grow(out, s.size+1)[:end+s.size+1]
	for _, c := range s.slots {
		out[end] = c
		end += toInt(c != emptySlot)
	}
	return out[:end]
}
