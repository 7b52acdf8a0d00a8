package scenarios

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
)

func loadPaceScenario(t *testing.T) *Scenario {
	t.Helper()
	source, err := Parse("paced", []byte("{duration: 10m, warmup: 2m, network: {nodes: 30}, dht: {profile: kademlia}, workload: {lookups: {count: 100}}}"))
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := source.Scenario()
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func TestWithPace_FollowsWallClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		result, err := loadPaceScenario(t).WithPace(60).Run(t.Context(), func(w *world.World) {
			if min(w.Now(), w.Config.Duration) > 60*time.Since(start) {
				t.Fatalf("simulated %v in %v", w.Now(), time.Since(start))
			}
		})
		if elapsed := time.Since(start); err != nil || result.Partial || elapsed != 10*time.Second {
			t.Errorf("elapsed = %v, partial = %v, error %v; expected a complete run in 10s", elapsed, result.Partial, err)
		}
	})
}

func TestWithPace_InterruptedRunReplays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 4510*time.Millisecond)
		defer cancel()
		scenario := loadPaceScenario(t)
		stopped, err := scenario.WithPace(60).Run(ctx, nil)
		if err != nil || !stopped.Partial || stopped.Reached != 270*time.Second {
			t.Fatalf("reached %v, error %v; expected a partial result at 4m30s", stopped.Reached, err)
		}
		replayed, err := scenario.RunUntil(t.Context(), stopped.Reached, nil)
		if err != nil || replayed.Fingerprint != stopped.Fingerprint {
			t.Errorf("replay has fingerprint %v, error %v; expected %v", replayed.Fingerprint, err, stopped.Fingerprint)
		}
	})
}
