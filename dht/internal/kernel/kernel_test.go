package kernel

import (
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

// forEachCase calls check with many seeded generators.
func forEachCase(check func(g *generator)) {
	for seed := range uint64(4000) {
		random := sim.NewStream(seed, "test", 0)
		check(&generator{Stream: random, centre: ID(random.Uint64()), spread: random.IntN(27)})
	}
}

// A generator draws IDs from a range that may be small enough for collisions.
type generator struct {
	sim.Stream
	centre ID
	spread int
}

func (g *generator) drawID() ID {
	if g.IntN(50) == 0 {
		return ID(g.IntN(2)) - 1 // the extreme values
	}
	return g.centre ^ ID(g.Uint64())>>g.spread
}

// drawIDs returns about count distinct IDs. Their spare capacity, which is usually
// enough for the fast paths, holds more IDs that a kernel must ignore.
func (g *generator) drawIDs(count int) []ID {
	var ids []ID
	for range count {
		if id := g.drawID(); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	length := len(ids)
	for range min(g.IntN(10), 1) * Padding {
		ids = append(ids, g.drawID())
	}
	return slices.Clip(ids)[:length]
}

// newWindow returns the IDs, followed by more that a kernel must ignore.
func (g *generator) newWindow(ids []ID) *Window {
	var window Window
	for i := copy(window[:], ids); i < len(window); i++ {
		window[i] = g.drawID()
	}
	return &window
}

// drawLength returns a length that is usually within the fast paths.
func (g *generator) drawLength() int {
	if g.IntN(10) == 0 {
		return g.IntN(300)
	}
	return g.IntN(MaxVectorLength + 3)
}

func TestFind_MatchesPortableAndLinearSearch(t *testing.T) {
	forEachCase(func(g *generator) {
		ids := g.drawIDs(g.IntN(MaxFindLength + 1))
		sortedCount := g.IntN(len(ids) + 1)
		slices.Sort(ids[:sortedCount])
		window := g.newWindow(ids)
		for _, id := range append(slices.Clone(window[:]), g.drawID()) {
			expected := slices.Index(ids, id)
			if got, portable := Find(window, len(ids), sortedCount, id), findPortable(window, len(ids), sortedCount, id); got != expected || portable != expected {
				t.Fatalf("%v in %v: got %d, portable %d, expected %d", id, ids, got, portable, expected)
			}
		}
	})
}

func TestCopyClosest_MatchesPortable(t *testing.T) {
	forEachCase(func(g *generator) {
		sorted := g.drawIDs(g.IntN(MaxVectorLength + 1))
		slices.Sort(sorted)
		count := g.IntN(len(sorted) + 1)
		target := g.drawID()
		var got, expected Window
		CopyClosest(&got, g.newWindow(sorted), count, len(sorted), target)
		if copyClosestPortable(&expected, g.newWindow(sorted), count, len(sorted), target); !slices.Equal(got[:count], expected[:count]) {
			t.Fatalf("closest to %v in %v: got %v, expected %v", target, sorted, got, expected)
		}
	})
}

func TestAppendMissing_MatchesPortableAndLinearSearch(t *testing.T) {
	forEachCase(func(g *generator) {
		set := g.drawIDs(g.IntN(1 << g.IntN(10)))
		mask := ID(g.IntN(4))
		distinct := g.drawIDs(g.drawLength())
		expected := slices.Clone(set)
		for _, id := range distinct {
			if !slices.Contains(set, id^mask) {
				expected = append(expected, id^mask)
			}
		}
		check := func(name string, appendMissing func(set, ids []ID, mask ID) int, ids []ID) {
			got := slices.Grow(set, len(ids))
			if got = got[:appendMissing(got, ids, mask)]; !slices.Equal(got, expected) {
				t.Fatalf("%s of %v to %v: got %v, expected %v", name, ids, set, got, expected)
			}
		}
		check("AppendMissing", AppendMissing, distinct)
		check("appendMissingPortable", appendMissingPortable, distinct)
	})
}

func TestSort_KeepsADuplicateDetectable(t *testing.T) {
	forEachCase(func(g *generator) {
		ids := slices.Grow(g.drawIDs(1+g.IntN(30)), SortCapacity)
		ids = slices.Insert(ids, g.IntN(len(ids)), ids[g.IntN(len(ids))])
		Sort(ids)
		if slices.IsSorted(ids) && len(slices.Compact(slices.Clone(ids))) == len(ids) {
			t.Fatalf("%v is strictly ascending", ids)
		}
	})
}

func TestSort_MatchesPortable(t *testing.T) {
	forEachCase(func(g *generator) {
		expected := g.drawIDs(g.IntN(40))
		got := slices.Grow(slices.Clone(expected), g.IntN(3)*SortCapacity)
		Sort(got)
		if sortPortable(expected); !slices.Equal(got, expected) {
			t.Fatalf("got %v, expected %v", got, expected)
		}
	})
}

func TestFindMin_MatchesPortableAndLinearSearch(t *testing.T) {
	forEachCase(func(g *generator) {
		ids := g.drawIDs(1 + g.IntN(100))
		expected := slices.Index(ids, slices.Min(ids))
		if got, portable := FindMin(ids), findMinPortable(ids); got != expected || portable != expected {
			t.Fatalf("%v: got %d, portable %d, expected %d", ids, got, portable, expected)
		}
	})
}

func TestCountLess_MatchesPortableAndCounting(t *testing.T) {
	forEachCase(func(g *generator) {
		ids := g.drawIDs(g.drawLength())
		flags := make([]uint8, cap(ids))
		for i := range flags {
			flags[i] = uint8(g.Uint64())
		}
		mask := uint8(g.IntN(8))
		bound := g.drawID()
		expected := 0
		for i, id := range ids {
			if id < bound && flags[i]&mask != 0 {
				expected++
			}
		}
		if got, portable := CountLess(ids, flags, mask, bound), countLessPortable(ids, flags, mask, bound); got != expected || portable != expected {
			t.Fatalf("below %v in %v: got %d, portable %d, expected %d", bound, ids, got, portable, expected)
		}
	})
}
