package metric

import (
	"slices"
	"testing"
)

func TestRecorder_ExcludesWarmup(t *testing.T) {
	var (
		r            Recorder
		total        float64
		ratio        RatioAccumulator
		distribution Distribution
	)
	readTotal := func() float64 { return total }
	add := func(value int) {
		total += float64(value)
		ratio.Add(value, 10)
		distribution.Add(int64(value))
	}
	readValues := func() (values []float64) {
		for _, sample := range r.ReadAll() {
			values = append(values, sample.Value)
		}
		return values
	}
	r.BeginWarmup()
	r.Watch(&Metric{Kind: Gauge}, readTotal)
	r.Watch(&Metric{Kind: Counter}, readTotal)
	r.WatchQuotient(&Metric{}, func() float64 { return total * total }, readTotal)
	r.WatchRatio(&Metric{}, &ratio)
	r.WatchDistribution(&Metric{Kind: Histogram}, &distribution, 1)
	add(5)
	if values := readValues(); !slices.Equal(values, []float64{5, 0}) {
		t.Errorf("values during the warm-up = %v, expected the gauge, a counter of 0 and no quotient", values)
	}
	r.EndWarmup()
	add(2)
	if values := readValues(); !slices.Equal(values, []float64{7, 2, (49 - 25) / 2, 0.2}) || r.SnapshotHistograms()[0].Sum != 2 {
		t.Errorf("values = %v and histograms = %v, expected only the second observation to count", values, r.SnapshotHistograms())
	}
}
