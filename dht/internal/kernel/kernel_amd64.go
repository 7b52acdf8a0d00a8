//go:build !purego

package kernel

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// Vectorized reports whether the kernels use their assembly versions.
var Vectorized = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Find returns the index of id in ids[:count], or -1. Those IDs must be distinct
// and at most MaxFindLength, and the first sortedCount of them ascending.
//
//go:noescape
func Find(ids *Window, count, sortedCount int, id ID) int

// CopyClosest sets out[:count] to the result of keyspace.AppendClosest for
// sorted[:length]. It requires count <= length <= MaxVectorLength.
//
//go:noescape
func CopyClosest(out, sorted *Window, count, length int, target ID)

// AppendMissing appends id^mask to set for each of ids, unless set contains it,
// and returns the new length. The IDs must be distinct, and set must have the
// spare capacity for all of them.
//
//go:noescape
func AppendMissing(set, ids []ID, mask ID) (length int)

// FindMin returns the index of the smallest of ids, which must be distinct and not empty.
//
//go:noescape
func FindMin(ids []ID) int

// CountLess counts the IDs that are less than bound and whose element of flags
// has a bit of mask set.
//
//go:noescape
func CountLess(ids []ID, flags []uint8, mask uint8, bound ID) (count int)

// Sort sorts distinct IDs. If they are not distinct, the result is unspecified but
// not strictly ascending.
//
//go:noescape
func Sort(ids []ID)

// compressTable maps a mask of lanes to the permutation that moves them to the front.
var compressTable [256][8]uint8

func init() {
	for mask := range compressTable {
		for count, rest := 0, uint(mask); rest != 0; count, rest = count+1, rest&(rest-1) {
			compressTable[mask][count] = uint8(bits.TrailingZeros(rest))
		}
	}
}
