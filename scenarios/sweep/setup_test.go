package sweep

import (
	"testing"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/setting"
)

const tinyScenario = `
duration: 1m
network: {nodes: 10}
dht: {profile: kademlia}
workload: {lookups: {count: 3}}
`

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newTestGrid(t testing.TB, yaml string, seeds int, sets []string, assignments ...string) *Grid {
	t.Helper()
	var overrides []setting.Override
	for _, set := range sets {
		overrides = append(overrides, must(setting.ParseOverride(set, set))(t))
	}
	var variations []setting.Variation
	for _, v := range assignments {
		variations = append(variations, must(setting.ParseVariation(v, v))(t))
	}
	return must(NewGrid(must(scenarios.Parse("tiny.yaml", []byte(yaml)))(t), overrides, variations, seeds))(t)
}

func openTestDir(t testing.TB, dir string, g *Grid) *Dir {
	t.Helper()
	return must(OpenOrCreate(dir, g))(t)
}

// runAndGather runs a sweep with maxJobs concurrent runs, and returns its results and
// the number of runs that it executed.
func runAndGather(t testing.TB, d *Dir, maxJobs int) (*report.Sweep, int) {
	t.Helper()
	outcome := must(d.Run(t.Context(), Options{Executor: LocalExecutor{MaxJobs: maxJobs}}))(t)
	if len(outcome.Failures) > 0 {
		t.Fatal(outcome.Failures)
	}
	return outcome.Results, outcome.ExecutedCount
}
