package workload_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/workload"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

const staticValuesScenario = `
duration: 1h
network: {nodes: 100, latency: {model: constant, rtt: 200ms}}
dht: {profile: paper, upkeep: false}
workload: {values: {count: 20, reput_every: never, get_every: 10m}}
`

// runWithEvents calls observe for each event of staticValuesScenario.
func runWithEvents(t *testing.T, observe func(*world.World, dht.Event), sets ...string) scenariotest.Result {
	return scenariotest.RunWithObserver(t, func(w *world.World) error {
		w.Net.Observe(func(e dht.Event) { observe(w, e) })
		return nil
	}, staticValuesScenario, sets...)
}

func TestValues_OnePublisherSpreadsPutsFromStart(t *testing.T) {
	publishers := map[dht.ID]bool{}
	putTimes := map[time.Duration]bool{}
	result := runWithEvents(t, func(_ *world.World, e dht.Event) {
		if e.Kind == dht.Stored {
			publishers[e.Value.Publisher] = true
			putTimes[e.Value.Created] = true
		}
	}, "workload.values={count: 20, publisher: one, start: 15m, spread: 20m, reput_every: never, get_every: 5m}")
	if len(publishers) != 1 || len(putTimes) != 20 || result.Value("values_success_ratio") != 1 {
		t.Errorf("%d publishers, %d put times and a success ratio of %g; expected 1, 20 and 1", len(publishers), len(putTimes), result.Value("values_success_ratio"))
	}
	for minute := 15; minute < 35; minute++ {
		if !putTimes[time.Duration(minute)*time.Minute] {
			t.Errorf("no value was put at %d min", minute)
		}
	}
}

func TestValues_GetsFollowZipfDistribution(t *testing.T) {
	lastGetTime := time.Duration(0)
	getCounts := map[dht.ID]float64{}
	var keys []dht.Key
	result := runWithEvents(t, func(w *world.World, e dht.Event) {
		if keys == nil {
			keys = workload.ListValueKeys(w)
		}
		// Gets start 500 ms apart, and take a few milliseconds.
		if e.Kind == dht.Sent && e.Message.RPC == dht.FindValue && w.Now()-lastGetTime > 250*time.Millisecond {
			lastGetTime = w.Now()
			getCounts[e.Message.Target]++
		}
	}, "workload.values.popularity=0.8", "workload.values.get_every=10s", "dht.replicas=1", "network.latency.rtt=1ms")
	harmonicSum := 0.0
	for rank := range 20 {
		harmonicSum += math.Pow(float64(rank+1), -0.8)
	}
	for index, key := range keys {
		expected := result.Value("values_gets_total") * math.Pow(float64(index+1), -0.8) / harmonicSum
		if actual := getCounts[key.ID()]; !(math.Abs(actual-expected) < 4*math.Sqrt(expected)) {
			t.Errorf("value %d was fetched %g times, expected %.0f", index, actual, expected)
		}
	}
	if len(keys) != 20 || !(result.Value("host_load_p99_ratio") > 1) {
		t.Errorf("%d keys and host_load_p99_ratio %g, expected 20 and more than 1", len(keys), result.Value("host_load_p99_ratio"))
	}
}

// The publisher sends 20 copies of 1 MiB through one upload queue. The lookup adds at most 3 s.
func TestValues_PutTimeFollowsUploadRate(t *testing.T) {
	for _, megabits := range []float64{1, 4} {
		result := scenariotest.Run(t, staticValuesScenario, "workload.values={count: 3, size: 1MiB, spread: 30m, reput_every: never, get_every: never}",
			"dht.replicas=20", "dht.store_timeout=5m", fmt.Sprintf("network.bandwidth={up: %gMbit, queue: 5m}", megabits))
		expected := 20 * 8 * float64(1<<20) / (megabits * 1e6)
		for _, name := range []string{"values_put_seconds_p50", "values_put_seconds_p90", "values_put_seconds_p99"} {
			if actual := result.Value(name); !(expected < actual && actual < expected+3) {
				t.Errorf("%g Mbit/s: %s is %g, expected %.1f plus the lookup", megabits, name, actual, expected)
			}
		}
	}
}

// Sessions are memoryless, so a holder is still online after t with probability e^(-t/mean).
func TestValues_HoldersOnlineDecayExponentially(t *testing.T) {
	result := scenariotest.Run(t, staticValuesScenario, "network.nodes=1000", "dht.replicas=20", "churn.mean_session=2h", "workload.values={count: 300, reput_every: never, get_every: never}")
	if actual, expected := result.Value("values_holders_online_ratio"), math.Exp(-0.5); !(math.Abs(actual-expected) < 0.06) {
		t.Errorf("values_holders_online_ratio is %g, expected %.3f", actual, expected)
	}
}
