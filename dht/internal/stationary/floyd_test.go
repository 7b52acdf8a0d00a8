package stationary

import (
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

func TestSampleIndexes_MatchesTextbookFloyd(t *testing.T) {
	random := sim.NewStream(1, "test", 0)
	for range 3000 {
		count := 1 + random.IntN(40)
		limit := count + random.IntN(1<<random.IntN(16))
		referenceRandom := random
		var expected []ID
		for top := limit - count; top < limit; top++ {
			index := ID(referenceRandom.IntN(top + 1))
			if slices.Contains(expected, index) {
				index = ID(top)
			}
			expected = append(expected, index)
		}
		slices.Sort(expected)
		if got := sampleIndexes(nil, count, limit, &random); !slices.Equal(got, expected) || random != referenceRandom {
			t.Fatalf("%d of %d: got %v, expected %v", count, limit, got, expected)
		}
	}
}
