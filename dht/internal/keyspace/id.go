// Package keyspace defines node IDs under the XOR metric, and searches in sorted
// lists of them.
package keyspace

import (
	"fmt"
	"math/bits"
)

// An ID is the leading 32 bits of a 160-bit node ID or key. The distance between
// two IDs is their XOR, and has the same type.
type ID uint32

// Bits is the width of an [ID].
const Bits = 32

// String returns the ID as eight hexadecimal digits.
func (id ID) String() string { return fmt.Sprintf("%08x", uint32(id)) }

// CommonPrefixLength returns the number of leading bits in which a and b are equal.
func CommonPrefixLength(a, b ID) int { return bits.LeadingZeros32(uint32(a ^ b)) }

// PrefixMask returns the ID whose first length bits are set.
func PrefixMask(length int) ID { return ^(^ID(0) >> length) }

// LessMask returns -1 if a < b and 0 otherwise. It replaces a branch that random
// IDs would mispredict half of the time.
func LessMask(a, b ID) int { return int((int64(a) - int64(b)) >> 63) }

// LowerBound returns the number of IDs in sorted that are less than id.
func LowerBound(sorted []ID, id ID) int {
	if len(sorted) == 0 {
		return 0
	}
	base := 0
	for n := len(sorted); n > 1; n -= n >> 1 {
		base += n >> 1 & LessMask(sorted[base+n>>1-1], id)
	}
	return base - LessMask(sorted[base], id)
}

// AppendClosest appends the count IDs in sorted that are closest to target. The
// IDs must be distinct. They are the leaves of a binary trie, so it splits them at
// the first bit in which they differ and takes the target's side first.
func AppendClosest(out, sorted []ID, target ID, count int) []ID {
	for 0 < count && count < len(sorted) {
		last := sorted[len(sorted)-1]
		bit := ID(1) << ((bits.Len32(uint32(sorted[0]^last)) - 1) % Bits)
		half := LowerBound(sorted, last&^(bit-1))
		near := sorted[:half]
		far := sorted[half:]
		if target&bit != 0 {
			near, far = far, near
		}
		sorted = near
		if len(near) < count {
			out = append(out, near...)
			sorted = far
			count -= len(near)
		}
	}
	return append(out, sorted[:min(count, len(sorted))]...)
}
