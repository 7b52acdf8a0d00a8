package world_test

import (
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim"
)

type startTimeRecorder struct{ startTime time.Duration }

func (r *startTimeRecorder) Start(w *world.World) { r.startTime = w.Now() }

func TestWarmup_DefersOnlyWorkloads(t *testing.T) {
	for _, c := range []struct {
		kind     world.Kind
		expected time.Duration
	}{
		{world.Kind{Key: "workload.custom"}, 0},
		{world.Kind{Key: "agents.custom", IsWorkload: true}, 0},
		{world.Kind{Key: "agents.custom"}, -time.Hour},
		{world.Kind{Key: "malice.custom"}, -time.Hour},
	} {
		actor := &startTimeRecorder{sim.Never}
		w, err := world.New(t.Context(), world.Config{
			Warmup: time.Hour, Duration: time.Second, Profile: dht.Kademlia(), Churn: churn.None(5),
			Actors: []world.ActorInstance{{Kind: c.kind, Actor: actor}},
		})
		if err != nil {
			t.Fatal(err)
		}
		for w.Step(sim.Never) {
		}
		if actor.startTime != c.expected {
			t.Errorf("%+v started at %v, expected %v", c.kind, actor.startTime, c.expected)
		}
	}
}

func TestWarmup_DoesNotAgeValues(t *testing.T) {
	result := scenariotest.Run(t, "{duration: 1h, warmup: 2h, network: {nodes: 40}, dht: {profile: mainline}, workload: {values: {count: 100, reput_every: never}}}")
	if ratio := result.Value("values_success_ratio"); ratio != 1 {
		t.Errorf("values_success_ratio = %g, expected 1", ratio)
	}
}

func TestWarmup_IsExcludedFromMetrics(t *testing.T) {
	result := scenariotest.Run(t, `
duration: 1h
warmup: 9h
network: {nodes: 100}
dht: {profile: kademlia, k: 4}
churn: {mean_session: 1h}
malice: {drop: {share: 20%, until: 30m}, hop: {sybils: 2, every: 10m}}`)
	// 100 departures are expected, with a standard deviation of 10.
	if count := result.Value("departures_total"); count < 60 || count > 140 {
		t.Errorf("departures_total = %g, expected about 100", count)
	}
	// Each Sybil hops every 10 minutes, and one of them at time zero too.
	for name, expected := range map[string]float64{"nodes_online_mean": 102, "hostile_online_ratio": 0.117647059, "sybil_hops_total": 13} {
		if value := result.Value(name); value != expected {
			t.Errorf("%s = %v, expected %v", name, value, expected)
		}
	}
}
