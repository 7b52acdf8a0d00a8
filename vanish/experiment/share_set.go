package experiment

import (
	"math/bits"

	"github.com/dhtsim/dhtsim/vanish"
)

// A shareSet is a bit set of the share indices of one object.
type shareSet [(vanish.MaxShares + 63) / 64]uint64

func (s *shareSet) addIndex(index int) { s[index/64] |= 1 << (index % 64) }

func (s *shareSet) hasIndex(index int) bool { return s[index/64]>>(index%64)&1 == 1 }

func (s *shareSet) countIndices() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}
