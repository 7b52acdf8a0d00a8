package sweep

import (
	"fmt"
	"strconv"
	"strings"
)

// A Shard is part Index, from 1, of a sweep that is split into Count parts. The zero
// value stands for the entire sweep.
type Shard struct{ Index, Count int }

// ParseShard parses I/N.
func ParseShard(text string) (Shard, error) {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("--shard %.40s: expected I/N with I from 1 to N, such as 2/8", text)
	}
	return Shard{Index: index, Count: count}, nil
}

// GetShard returns which of count shards contains run. The assignment is round-robin,
// which balances cheap and expensive points.
func (g *Grid) GetShard(run Run, count int) Shard {
	return Shard{Index: (run.Point*g.SeedCount+run.Seed-1)%count + 1, Count: count}
}

// ListRuns returns the runs of shard, sorted by point and seed.
func (g *Grid) ListRuns(shard Shard) []Run {
	var runs []Run
	for p := range g.points {
		for seed := 1; seed <= g.SeedCount; seed++ {
			if run := (Run{Point: p, Seed: seed}); shard.Count == 0 || g.GetShard(run, shard.Count) == shard {
				runs = append(runs, run)
			}
		}
	}
	return runs
}
