package routing

import (
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

func drawIDs(count int, random *sim.Stream) []ID {
	ids := make([]ID, count)
	for i := range ids {
		ids[i] = ID(random.Uint64())
	}
	return ids
}

// buildAndGrow returns the table that a Builder makes of ids, and the one that is offered them in order.
func buildAndGrow(t *testing.T, c Config, self ID, ids []ID) (built, grown *Table) {
	grown = newTable(c, self)
	for _, id := range ids {
		grown.offerContact(id, Verified)
	}
	built = new(Table)
	builder := Builder{Config: c, IDs: slices.Compact(slices.Sorted(slices.Values(ids))), Now: Verified}
	builder.Build(built, self, func(s Subtree) Contents {
		size := min(len(s.IDs), c.K)
		return Contents{s.IDs[:size], slices.Repeat([]State{Verified}, size), s.IDs[size:min(len(s.IDs), size+c.Replacements)]}
	})
	checkInvariants(t, built)
	checkInvariants(t, grown)
	return built, grown
}

// Vuze's split rule allows 8 + 4 + 2 + 1 full buckets for every four bits of depth,
// which is the minimum for a table that has been offered every node. Subtrees that
// were once the smallest add to that. An independent model of the rule gave 360 to
// 412 contacts of 1,000, and 635 to 972 of 10,000.
func TestVuzeTable_SizeMatchesIndependentModel(t *testing.T) {
	for _, c := range []struct{ nodeCount, minSize, maxSize int }{{1000, 360, 412}, {10_000, 635, 972}} {
		var grownSizes, builtSizes []int
		for seed := range uint64(21) {
			random := sim.NewStream(seed, "test", 0)
			ids := drawIDs(c.nodeCount, &random)
			built, grown := buildAndGrow(t, vuze, ids[0], ids)
			grownSizes = append(grownSizes, len(grown.listMembers()))
			builtSizes = append(builtSizes, len(built.listMembers()))
		}
		slices.Sort(grownSizes)
		slices.Sort(builtSizes)
		if grownSizes[10] < c.minSize || grownSizes[10] > c.maxSize || builtSizes[10] < c.minSize*97/100 || builtSizes[10] > grownSizes[10] {
			t.Errorf("%d nodes: grown tables hold %v, built tables %v", c.nodeCount, grownSizes, builtSizes)
		}
	}
}

// Without KeepNeighbours, the shape of a table is independent of the order of insertion.
func TestBuilder_MatchesShapeOfGrownTable(t *testing.T) {
	for seed := range uint64(50) {
		random := sim.NewStream(seed, "test", 0)
		config := Config{K: 1 + random.IntN(20), Replacements: 5, SplitBits: 1 + random.IntN(4)}
		ids := drawIDs(1+random.IntN(2000), &random)
		self := ids[0]
		built, grown := buildAndGrow(t, config, self, ids[seed%2:]) // an unreachable node is not listed
		if !slices.Equal(built.rows.getPrefixes(), grown.rows.getPrefixes()) || len(built.listMembers()) != len(grown.listMembers()) {
			t.Fatalf("seed %d: built %v, grown %v", seed, built.rows.getPrefixes(), grown.rows.getPrefixes())
		}
		if got, expected := built.CountCloserThanSelf(^self), len(built.listMembers())-1; got != expected {
			t.Fatalf("seed %d: the level counts add up to %d, expected %d", seed, got, expected)
		}
	}
}
