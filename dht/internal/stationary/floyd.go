package stationary

import (
	"math/bits"
	"slices"

	"github.com/dhtsim/dhtsim/dht/internal/kernel"
	"github.com/dhtsim/dhtsim/sim"
)

// maxBitmapLimit is the largest range that sampleIndexes represents as a bitmap.
const maxBitmapLimit = 16 * 64

// sampleIndexes draws count distinct indexes below limit by Floyd's algorithm, and
// returns them in ascending order. It overwrites buffer.
func sampleIndexes(buffer []ID, count, limit int, random *sim.Stream) []ID {
	indexes := slices.Grow(buffer[:0], max(count, kernel.SortCapacity))[:count]
	if limit <= maxBitmapLimit {
		sampleWithBitmap(indexes, limit, random)
		return indexes
	}
	// In a large range, a draw rarely repeats. If one does, draw the same numbers again.
	initialRandom := *random
	for i := range indexes {
		indexes[i] = ID(random.IntN(limit - count + i + 1))
	}
	kernel.Sort(indexes)
	if isStrictlyAscending(indexes) {
		return indexes
	}
	for i := range indexes {
		if indexes[i] = ID(initialRandom.IntN(limit - count + i + 1)); slices.Contains(indexes[:i], indexes[i]) {
			indexes[i] = ID(limit - count + i)
		}
	}
	kernel.Sort(indexes)
	return indexes
}

func sampleWithBitmap(indexes []ID, limit int, random *sim.Stream) {
	const wordCount = maxBitmapLimit / 64
	var words [wordCount]uint64
	stream := *random // a copy stays in a register
	for top := uint(limit - len(indexes)); top < uint(limit); top++ {
		index := uint(stream.IntN(int(top) + 1))
		isTaken := words[index/64%wordCount] >> (index % 64) & 1
		words[index/64%wordCount] |= 1 << (index % 64)
		words[top/64%wordCount] |= isTaken << (top % 64)
	}
	*random = stream
	indexes = indexes[:0]
	for wordIndex, word := range words[:(limit+63)/64] {
		for ; word != 0; word &= word - 1 {
			indexes = append(indexes, ID(wordIndex*64+bits.TrailingZeros64(word)))
		}
	}
}

func isStrictlyAscending(ids []ID) bool {
	for i := 1; i < len(ids); i++ {
		if ids[i] <= ids[i-1] {
			return false
		}
	}
	return true
}
