package tuner_test

import (
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim"
)

// smallScenario is a version of the built-in `tuner` that runs in milliseconds.
const smallScenario = `
duration: 16h
network: {nodes: 40}
dht: {profile: paper, upkeep: false, k: 4}
churn: {mean_session: 27.5h}
malice: {drop: {share: 5%}}
workload:
  vanish: {objects: 10, probe_every: 1h, probe: census}
agents:
  tuner: {batch: 5, batches: 6, batch_every: 1h, referee_objects: 20}
`

// cheapRouting reduces the cost of routing, which does not affect availability under
// the paper profile as long as puts reach the closest node.
var cheapRouting = []string{"dht={profile: paper, k: 6, refresh: 6h}", "workload.vanish.objects=0"}

func readBuiltin(t testing.TB, name string) string {
	t.Helper()
	yaml, err := scenarios.ReadBuiltin(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(yaml)
}

// runBuiltin runs a built-in scenario with cheapRouting and further overrides.
func runBuiltin(t testing.TB, name string, overrides ...string) scenariotest.Result {
	t.Helper()
	return scenariotest.Run(t, readBuiltin(t, name), slices.Concat(cheapRouting, overrides)...)
}

func startSmallScenario(t *testing.T, overrides ...string) *world.World {
	t.Helper()
	scenario, err := scenariotest.Load(smallScenario, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	w, err := scenario.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func stepUntil(w *world.World, until time.Duration) {
	for w.Step(until) {
		continue
	}
}

func getRecommendation(r scenariotest.Result) tuner.ShareParams {
	return tuner.ShareParams{Shares: int(r.Value("tuner_shares")), Threshold: int(r.Value("tuner_threshold"))}
}

func getBatchRows(r world.Result) [][]string { return r.Tables[len(r.Tables)-1].Rows }

func newLearnerStream(seed int) sim.Stream { return sim.NewStream(uint64(seed), "learner", 0) }

// assertRegretInNineOfTenSeeds fails unless measureRegret is at most maxRegret for
// at least nine of the seeds 1 to 10.
func assertRegretInNineOfTenSeeds(t *testing.T, maxRegret float64, measureRegret func(seed int) float64) {
	t.Helper()
	var regrets []float64
	for seed := 1; seed <= 10; seed++ {
		regrets = append(regrets, measureRegret(seed))
	}
	slices.Sort(regrets) // NaN sorts first
	if !(regrets[0] >= 0 && regrets[8] <= maxRegret) {
		t.Errorf("the regrets are %.4f, expected nine from 0 to %v", regrets, maxRegret)
	}
}
