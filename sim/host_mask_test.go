package sim_test

import (
	"math"
	"testing"

	"github.com/dhtsim/dhtsim/sim"
)

func TestSampleHostMask_IsExactAndNested(t *testing.T) {
	const hosts = 333
	smaller := make([]bool, hosts)
	for percent := range 101 {
		fraction := float64(percent) / 100
		marked := sim.SampleHostMask(1, "test", hosts, fraction)
		count := 0
		for host, in := range marked {
			if in {
				count++
			} else if smaller[host] {
				t.Fatalf("host %d left the subset at %d%%", host, percent)
			}
		}
		if expected := int(math.Round(fraction * hosts)); count != expected {
			t.Fatalf("%d%% marks %d hosts, expected %d", percent, count, expected)
		}
		smaller = marked
	}
}

func TestSampleHostMask_IsUniform(t *testing.T) {
	const seeds, fraction = 10_000, 0.3
	var counts [10]float64
	for seed := range uint64(seeds) {
		for host, in := range sim.SampleHostMask(seed, "test", len(counts), fraction) {
			if in {
				counts[host]++
			}
		}
	}
	for host, count := range counts {
		if math.Abs(count-seeds*fraction) > 4*math.Sqrt(seeds*fraction*(1-fraction)) {
			t.Errorf("host %d was marked %v times, expected about %v", host, count, seeds*fraction)
		}
	}
}
