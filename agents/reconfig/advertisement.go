package reconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/dhtsim/dhtsim/dht"
)

// An advertisement lists the resources of one node. It has its own expiry time,
// since most DHT profiles store every value for hours.
type advertisement struct {
	Node      dht.ID
	Expires   time.Duration
	Resources []int // indexes into Problem.Resources
}

// headerBytes is the size of the node ID and the expiry time.
const headerBytes = 4 + 8

// encodeSigned returns the header, two bytes per resource, and a SHA-256 digest. The
// digest models the device's signature: no simulated attacker computes one.
func (a advertisement) encodeSigned() []byte {
	data := make([]byte, 0, headerBytes+2*len(a.Resources)+sha256.Size)
	data = binary.BigEndian.AppendUint32(data, uint32(a.Node))
	data = binary.BigEndian.AppendUint64(data, uint64(a.Expires))
	for _, r := range a.Resources {
		data = binary.BigEndian.AppendUint16(data, uint16(r))
	}
	digest := sha256.Sum256(data)
	return append(data, digest[:]...)
}

// decodeAdvertisement returns false if data is truncated or its digest is wrong.
func decodeAdvertisement(data []byte) (a advertisement, isValid bool) {
	end := len(data) - sha256.Size
	if end < headerBytes || sha256.Sum256(data[:end]) != [sha256.Size]byte(data[end:]) {
		return a, false
	}
	a.Node = dht.ID(binary.BigEndian.Uint32(data))
	a.Expires = time.Duration(binary.BigEndian.Uint64(data[4:]))
	a.Resources = make([]int, 0, (end-headerBytes)/2)
	for i := headerBytes; i < end; i += 2 {
		a.Resources = append(a.Resources, int(binary.BigEndian.Uint16(data[i:])))
	}
	return a, true
}
