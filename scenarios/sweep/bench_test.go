package sweep

import (
	"context"
	"runtime/debug"
	"testing"
)

// benchmarkGCPercent approximates the collection frequency of `dhtsim sweep`.
const benchmarkGCPercent = 1000

// BenchmarkSweep minus BenchmarkBareRuns is the overhead of 1,000 runs.
func BenchmarkSweep(b *testing.B) {
	for name, plan := range map[string]struct {
		variations string
		seeds      int
	}{"10x100": {"network.loss=0:0.009:0.001", 100}, "1000x1": {"network.loss=0:0.00999:0.00001", 1}} {
		b.Run(name, func(b *testing.B) {
			defer debug.SetGCPercent(debug.SetGCPercent(benchmarkGCPercent))
			for b.Loop() {
				runAndGather(b, openTestDir(b, b.TempDir(), newTestGrid(b, tinyScenario, plan.seeds, nil, plan.variations)), 1)
			}
		})
	}
}

func BenchmarkBareRuns(b *testing.B) {
	scenario, err := newTestGrid(b, tinyScenario, 1, nil).loadRunScenario(Run{0, 1})
	if err != nil {
		b.Fatal(err)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(benchmarkGCPercent))
	for b.Loop() {
		for range 1000 {
			if _, err := scenario.Run(context.Background(), nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}
