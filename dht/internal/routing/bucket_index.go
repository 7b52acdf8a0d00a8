package routing

import (
	"math"
	"math/bits"

	"github.com/dhtsim/dhtsim/dht/internal/keyspace"
)

const (
	// indexRows covers the depth of a table in a network of two million nodes.
	indexRows  = 18
	cellBits   = 3
	notIndexed = math.MaxUint8
)

// A bucketIndex finds a bucket without a search. It has a row for each level, which is
// the length of an ID's common prefix with the table's own ID, and the last row includes
// all deeper levels. The cellBits bits after the first differing bit select a cell, which
// holds the index of the bucket that covers all its IDs, or else notIndexed.
type bucketIndex [indexRows][1 << cellBits]uint8

// getCell returns the row and the column of the cell of id.
func (t *Table) getCell(id ID) (row, column uint) {
	length := uint(bits.Len32(uint32(id^t.self) | 1<<(keyspace.Bits-indexRows)))
	return keyspace.Bits - length, uint(id>>((length-1-cellBits)%keyspace.Bits)) % (1 << cellBits)
}

// FindBucket returns the bucket that covers id.
func (t *Table) FindBucket(id ID) *Bucket {
	row, column := t.getCell(id)
	index := int(t.index[row][column])
	if index == notIndexed {
		index = t.searchBucket(id)
	}
	return t.rows.getBucket(index)
}

// searchBucket returns the index of the bucket that covers id, by binary search.
func (t *Table) searchBucket(id ID) int {
	prefixes := t.rows.getPrefixes()
	index := keyspace.LowerBound(prefixes, id)
	if index == len(prefixes) || prefixes[index] > id {
		index--
	}
	return index
}

// rebuildIndex recomputes the index after the buckets have changed.
func (t *Table) rebuildIndex() {
	for row := range t.index {
		t.index[row] = getUniformRow(notIndexed)
	}
	prefixes := t.rows.getPrefixes()
	for index, prefix := range prefixes[:min(len(prefixes), notIndexed)] {
		depth := t.Bucket(index).Depth()
		level := keyspace.CommonPrefixLength(prefix, t.self)
		switch row, column := t.getCell(prefix); {
		case level >= depth: // the own bucket
			t.nearIndexes = [...]uint8{uint8(index), uint8(index)}
			if depth > 0 {
				t.nearIndexes[1] = uint8(index + 1 - 2*int(prefix>>(keyspace.Bits-depth)&1))
			}
			for row := depth; row < indexRows; row++ {
				t.index[row] = getUniformRow(uint8(index))
			}
		case row < indexRows-1 && depth <= level+1+cellBits:
			for offset := range uint(1) << (level + 1 + cellBits - depth) {
				t.index[row][column+offset] = uint8(index)
			}
		}
	}
}

// getUniformRow returns a row of the index in which every cell is value.
func getUniformRow(value uint8) [1 << cellBits]uint8 {
	return [...]uint8{value, value, value, value, value, value, value, value}
}
