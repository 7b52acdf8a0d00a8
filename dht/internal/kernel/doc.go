// Package kernel holds the vector kernels of the hot path.
//
// Each kernel has a portable version in Go, which defines its result, and an AVX2
// version in assembly. The assembly jumps to the portable version if the CPU lacks
// an instruction or a slice is outside its fast path. The build tag purego excludes the assembly.
//
// A fast path may read or write the spare capacity of a slice, never beyond it.
package kernel

import "github.com/dhtsim/dhtsim/dht/internal/keyspace"

// ID is the element type of the kernels.
type ID = keyspace.ID

const (
	// MaxVectorLength is the longest list of contacts that the fast paths accept.
	MaxVectorLength = 20
	// Padding is the spare capacity, in IDs, that the fast paths need after a list.
	Padding = 24
	// MaxFindLength is the longest list that [Find] accepts.
	MaxFindLength = 32
	// CacheLineSize is the unit of [Prefetch], in bytes.
	CacheLineSize = 64
	// SortCapacity is the capacity that the fast path of [Sort] needs.
	SortCapacity = 96
)

// A Window is a list of IDs followed by memory that a kernel may access.
type Window [2 * MaxVectorLength]ID
