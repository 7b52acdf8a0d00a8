package metric_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// interpolateQuantile computes what Prometheus's histogram_quantile does for classic buckets.
func interpolateQuantile(s metric.HistogramSnapshot, q float64) float64 {
	rank := q * float64(s.Count)
	var lowerBound, lowerCount float64
	for i, bound := range s.Bounds {
		count := float64(s.CumulativeCounts[i])
		if count >= rank {
			return lowerBound + (bound-lowerBound)*(rank-lowerCount)/(count-lowerCount)
		}
		lowerBound = bound
		lowerCount = count
	}
	return lowerBound
}

func TestHistogram_QuantilesMatchSortedObservations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	durationBounds := metric.NewGeometricBounds(0.001, 600)
	for name, c := range map[string]struct {
		bounds []float64
		scale  float64
		sample func() int64
	}{
		"log-uniform":  {durationBounds, 1e-6, func() int64 { return int64(1000 * math.Pow(6e5, random.Float64())) }},
		"round trips":  {durationBounds, 1e-6, func() int64 { return 200_000 * (1 + random.Int64N(5)) }},
		"whole counts": {metric.NewIntegerBounds(20), 1, func() int64 { return 1 + random.Int64N(20) }},
	} {
		var recorder metric.Recorder
		var distribution metric.Distribution
		recorder.WatchDistribution(&metric.Metric{Name: "sample", Kind: metric.Histogram, Bounds: c.bounds}, &distribution, c.scale)
		observations := make([]float64, 1001)
		for i := range observations {
			value := c.sample()
			distribution.Add(value)
			observations[i] = float64(value) * c.scale
		}
		slices.Sort(observations)
		snapshot := recorder.SnapshotHistograms()[0]
		quantiles := recorder.ReadQuantiles()[0].Values
		for i := range metric.QuantileCount {
			q := (float64(i) + 0.5) / metric.QuantileCount
			expected := observations[int(math.Ceil(q*float64(len(observations))))-1]
			if interpolated := interpolateQuantile(snapshot, q); !(math.Abs(interpolated/expected-1) <= 0.05 && math.Abs(quantiles[i]/expected-1) <= 0.0005) {
				t.Errorf("%s: quantile %v is %v, and %v from the buckets; expected %v", name, q, quantiles[i], interpolated, expected)
			}
		}
	}
}
