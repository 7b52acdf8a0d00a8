package metric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected values come from accumulators that are created anew for each interval.
func TestWindow_CoversOnlyLastInterval(t *testing.T) {
	metrics := []*Metric{{Name: "total", Kind: Counter}, {Name: "mean"}, {Name: "p50"}, {Name: "p99"}, {Name: "last"}}
	for _, opensFirst := range []bool{false, true} {
		var recorder Recorder
		var window *Window
		var mean RatioAccumulator
		var distribution Distribution
		var total, last float64
		if opensFirst {
			window = recorder.OpenWindow(metrics)
		}
		recorder.Watch(metrics[0], func() float64 { return total })
		recorder.WatchRatio(metrics[1], &mean)
		recorder.WatchQuantile(metrics[2], &distribution, 0.5, 1e-3)
		recorder.WatchQuantile(metrics[3], &distribution, 0.99, 1e-3)
		recorder.Watch(metrics[4], func() float64 { return last })
		if !opensFirst {
			window = recorder.OpenWindow(metrics)
		}
		recorder.BeginWarmup()
		total += 7
		mean.Add(1e9, 1)
		distribution.Add(1e9)
		recorder.EndWarmup()

		random := rand.New(rand.NewPCG(1, 2))
		for _, count := range []int{1, 100, 0, 2, 1001, 3} {
			var intervalMean RatioAccumulator
			var intervalDistribution Distribution
			for range count {
				value := random.IntN(1000 * count)
				total++
				last = float64(value)
				mean.Add(value, 1)
				intervalMean.Add(value, 1)
				distribution.Add(int64(value))
				intervalDistribution.Add(int64(value))
			}
			expected := []float64{float64(count), intervalMean.Value(), intervalDistribution.Quantile(0.5) / 1e3, intervalDistribution.Quantile(0.99) / 1e3, last}
			actual := window.Advance()
			if !slices.EqualFunc(actual, expected, func(a, e float64) bool { return a == Round(e) || math.IsNaN(a) && math.IsNaN(e) }) {
				t.Errorf("interval of %d observations: %v, expected %v", count, actual, expected)
			}
		}
	}
}
