package keyspace

import (
	"cmp"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

// sortByDistance returns the count IDs closest to target, by sorting all of them.
func sortByDistance(ids []ID, target ID, count int) []ID {
	sorted := slices.SortedFunc(slices.Values(ids), func(a, b ID) int { return cmp.Compare(a^target, b^target) })
	return sorted[:min(count, len(sorted))]
}

func TestSet_MatchesSliceUnderAddAndRemove(t *testing.T) {
	random := sim.NewStream(1, "test", 0)
	var set Set
	var expected []ID
	for range 3000 {
		id := ID(random.IntN(40)) << 26
		if i := slices.Index(expected, id); i >= 0 {
			set.Remove(id)
			expected = slices.Delete(expected, i, i+1)
		} else {
			set.Add(id)
			expected = append(expected, id)
		}
		if random.IntN(5) == 0 && !slices.Equal(set.Sorted(), sortByDistance(expected, 0, len(expected))) {
			t.Fatalf("got %v, expected %v", set.Sorted(), expected)
		}
	}
}

func TestSetClosest_MatchesSorting(t *testing.T) {
	random := sim.NewStream(1, "test", 0)
	for _, skew := range []int{1, 4, 30} { // from uniform to clustered around one ID
		centre := ID(random.Uint64())
		drawID := func() ID { return centre ^ ID(random.Uint64())>>random.IntN(skew) }
		var ids []ID
		for range 2000 {
			ids = append(ids, drawID())
		}
		ids = slices.Compact(slices.Sorted(slices.Values(ids)))
		set := NewSet(ids)
		for _, target := range []ID{0, ^ID(0), ^centre, drawID(), drawID(), drawID(), ids[0], ids[len(ids)-1]} {
			for _, count := range []int{0, 1, 20, 300} {
				got := set.Closest(nil, target, count)
				if expected := sortByDistance(ids, target, count); len(got) != count || !slices.Equal(sortByDistance(got, target, count), expected) {
					t.Fatalf("skew %d, target %v: got %v, expected %v", skew, target, got, expected)
				}
			}
		}
	}
}
