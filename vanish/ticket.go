package vanish

import (
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/dhtsim/dhtsim/vanish/shamir"
)

const (
	// MaxShares is the maximum number of shares of a key.
	MaxShares = shamir.MaxShares

	// minKeySize prevents a brute-force search of the key from its digest.
	minKeySize = 16
	// maxKeySize bounds the memory that a collector allocates for a damaged ticket.
	maxKeySize = 1024
)

// These labels provide domain separation between the uses of the access key.
// Changing one makes every existing object unreadable.
const (
	locationsLabel = "vanish 1 locations"
	macLabel       = "vanish 1 share mac"
	digestLabel    = "vanish 1 key digest"
)

// A Location is the DHT key under which a share is stored.
type Location [20]byte

// A Share is an authenticated Shamir share of a key, to be stored only at Location.
type Share struct {
	Location Location
	Data     []byte
}

// A Ticket holds the data needed to locate, authenticate and combine a key's shares.
// It holds no part of the key.
type Ticket struct {
	AccessKey [32]byte // L
	Shares    int      // N
	Threshold int      // T
	KeySize   int      // in bytes
	KeyDigest [sha256.Size]byte
}

// SplitKey splits key into n shares, of which any threshold recover it. Share i must
// be stored at the ticket's location i. key must have 16 to 1,024 bytes and be
// unpredictable, because the ticket's digest allows testing candidates.
func SplitKey(random io.Reader, key []byte, n, threshold int) (Ticket, []Share, error) {
	t := Ticket{Shares: n, Threshold: threshold, KeySize: len(key)}
	if err := t.Validate(); err != nil {
		return Ticket{}, nil, err
	}
	if _, err := io.ReadFull(random, t.AccessKey[:]); err != nil {
		return Ticket{}, nil, fmt.Errorf("reading a random access key: %w", err)
	}
	t.KeyDigest = t.computeDigest(key)
	rawShares, err := shamir.Split(random, key, n, threshold)
	if err != nil {
		return Ticket{}, nil, err
	}
	return t, t.authenticateShares(rawShares), nil
}

// authenticateShares adds the tag and the location to each of the N rawShares, and
// overwrites rawShares.
func (t *Ticket) authenticateShares(rawShares []shamir.Share) []Share {
	mac := newShareMAC(t.deriveBytes(macLabel, macKeySize))
	size := t.KeySize + tagSize
	data := make([]byte, t.Shares*size)
	shares := make([]Share, t.Shares)
	for i, location := range t.Locations() {
		shares[i] = Share{location, mac.appendShare(data[i*size:][:0:size], i, rawShares[i].Y)}
		clear(rawShares[i].Y)
	}
	return shares
}

// Validate returns an error if Shares, Threshold or KeySize is out of range.
func (t *Ticket) Validate() error {
	if t.KeySize < minKeySize || t.KeySize > maxKeySize {
		return fmt.Errorf("the key has %d bytes, must have from %d to %d", t.KeySize, minKeySize, maxKeySize)
	}
	return shamir.Validate(t.Shares, t.Threshold)
}

// Locations returns the DHT keys of the shares by index, or nil if t is invalid.
func (t *Ticket) Locations() []Location {
	if t.Validate() != nil {
		return nil
	}
	const size = len(Location{})
	stream := t.deriveBytes(locationsLabel, t.Shares*size)
	locations := make([]Location, t.Shares)
	for i := range locations {
		locations[i] = Location(stream[i*size:])
	}
	return locations
}

// deriveBytes expands the access key to size bytes. HKDF allows 255 × 32 bytes, which
// is more than MaxShares locations need.
func (t *Ticket) deriveBytes(label string, size int) []byte {
	return must(hkdf.Expand(sha256.New, t.AccessKey[:], label, size))
}

func (t *Ticket) computeDigest(key []byte) [sha256.Size]byte {
	message := make([]byte, 0, 128) // on the stack for keys of ordinary size
	message = append(message, digestLabel...)
	message = append(message, t.AccessKey[:]...)
	return sha256.Sum256(append(message, key...))
}
