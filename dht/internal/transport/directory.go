package transport

import (
	"math/bits"

	"github.com/dhtsim/dhtsim/dht/internal/keyspace"
)

// A directory maps an address to its endpoint, as IP routing would. It is a hash table
// of fixed size with linear probing. The hash is the leading bits of the address,
// so the nodes on which a lookup converges share a few cache lines.
type directory struct {
	shift uint
	slots []directorySlot
}

type directorySlot struct {
	address  Address
	host     int32     // a copy, so that sending does not read the endpoint
	endpoint *Endpoint // nil in a free slot
}

func newDirectory(hostCount int) directory {
	sizeBits := uint(bits.Len(uint(hostCount + hostCount/2)))
	if sizeBits < 13 {
		sizeBits++ // a sparse table avoids mispredicted probes, and still fits in the cache
	}
	return directory{shift: keyspace.Bits - sizeBits, slots: make([]directorySlot, 1<<sizeBits)}
}

func (d *directory) getHomeSlot(address Address) int {
	return int(address >> (d.shift % keyspace.Bits))
}

// findSlot returns the slot that holds the address, or the free slot where it belongs.
func (d *directory) findSlot(address Address) int {
	i := d.getHomeSlot(address)
	for d.slots[i].address != address && d.slots[i].endpoint != nil {
		i = (i + 1) & (len(d.slots) - 1)
	}
	return i
}

// findEntry returns the entry of the address, whose endpoint is nil if it is unused.
func (d *directory) findEntry(address Address) *directorySlot { return &d.slots[d.findSlot(address)] }

// addAddress assigns an unused address to an endpoint.
func (d *directory) addAddress(address Address, e *Endpoint) {
	*d.findEntry(address) = directorySlot{address, e.host, e}
}

// removeAddress deletes an address by shifting back the entries that probed past it.
func (d *directory) removeAddress(address Address) {
	mask := len(d.slots) - 1
	gap := d.findSlot(address)
	for i := (gap + 1) & mask; d.slots[i].endpoint != nil; i = (i + 1) & mask {
		if (i-d.getHomeSlot(d.slots[i].address))&mask >= (i-gap)&mask {
			d.slots[gap] = d.slots[i]
			gap = i
		}
	}
	d.slots[gap] = directorySlot{}
}
