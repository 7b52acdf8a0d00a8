package experiment_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

// highChurnScenario has few replicas and short sessions, so shares are replicated
// and lost in every probe interval.
const highChurnScenario = `
duration: 3h
network: {nodes: 60}
dht: {k: 4, replicas: 2, expiry: 2h, purge_lag: 30m}
churn: {mean_session: 1h}
malice: {drop: {share: 15%}}
workload:
  vanish: {objects: 40, threshold: 5, timeout: 2h, probe_every: 5m, probe: census}
`

// buildCheapOverrides returns overrides that reduce the cost of the built-in `paper`. With the
// census and one replica that is never forwarded, routing matters only for the puts at time
// zero. So churn starts after them, which needs no table maintenance.
// TestPaperScenario_SimilarityIsIndependentOfRouting verifies the equivalence.
func buildCheapOverrides(sessionHours float64) []string {
	return []string{
		"dht.upkeep=false", "dht.k=3", "workload.vanish.probe=census", "workload.vanish.objects=100",
		"churn.mean_session=3650d", fmt.Sprintf("events=[{at: 10s, set: {churn.mean_session: %vh}}]", sessionHours),
	}
}

// runPaperScenario runs the built-in `paper` with the given lists of overrides.
func runPaperScenario(t testing.TB, overrides ...[]string) scenariotest.Result {
	t.Helper()
	yaml, err := scenarios.ReadBuiltin("paper")
	if err != nil {
		t.Fatal(err)
	}
	return scenariotest.Run(t, string(yaml), slices.Concat(overrides...)...)
}

func startWorld(t *testing.T, yaml string, overrides ...string) *world.World {
	t.Helper()
	scenario, err := scenariotest.Load(yaml, overrides...)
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

// assertNear fails if actual is NaN, or differs from expected by more than tolerance.
func assertNear(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s is %.4f, expected %.4f ± %v", name, actual, expected, tolerance)
	}
}
