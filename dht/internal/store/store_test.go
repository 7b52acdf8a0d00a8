package store

import (
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

func TestMap_MatchesBuiltInMap(t *testing.T) {
	for seed := range uint64(30) {
		random := sim.NewStream(seed, "test", 0)
		idCount := 1 + random.IntN(200)
		drawID := func() ID { return ID(random.IntN(idCount)) << (seed % 24) }
		var m Map[int]
		var cursor Cursor
		expected := map[ID][]int{}
		for entry := range 300 {
			if random.IntN(40) == 0 {
				m.Retain(func(_ ID, e *int) bool { return *e%3 != entry%3 })
				for id := range expected {
					expected[id] = slices.DeleteFunc(expected[id], func(e int) bool { return e%3 == entry%3 })
				}
			} else {
				id := drawID()
				m.Insert(id, entry)
				expected[id] = slices.Insert(expected[id], 0, entry)
			}
			for range random.IntN(40) { // often enough to rebuild the index
				id := drawID()
				if got, sought := m.Get(id), m.Seek(&cursor, id); !slices.Equal(got, expected[id]) || !slices.Equal(sought, expected[id]) {
					t.Fatalf("seed %d, ID %v: Get gives %v, Seek %v, expected %v", seed, id, got, sought, expected[id])
				}
			}
		}
	}
}
