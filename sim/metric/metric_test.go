package metric_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

func Example() {
	hits := &metric.Metric{Name: "hits_ratio", Unit: "ratio", Help: "Gets that hit.", Use: metric.InResult | metric.InSeries}
	var recorder metric.Recorder
	var hitRatio metric.RatioAccumulator
	recorder.WatchRatio(hits, &hitRatio)

	hitRatio.Add(1, 1)
	recorder.AppendRow(time.Minute, 0)
	hitRatio.Add(0, 2)
	recorder.AppendRow(2*time.Minute, 0)

	series := recorder.Series()
	fmt.Println(series.Values(hits), recorder.Read(metric.InResult)[0].Value)
	// Output: [1 0] 0.333333333
}

func TestQuantile_MatchesSortedValues(t *testing.T) {
	random := sim.NewStream(1, "test", 0)
	var d metric.Distribution
	values := make([]int64, 5000)
	for i := range values {
		values[i] = int64(random.IntN(1 << (1 + i%30)))
		d.Add(values[i])
	}
	slices.Sort(values)
	for _, percent := range []int{1, 25, 50, 99, 100} {
		actual := d.Quantile(float64(percent) / 100)
		expected := float64(values[percent*50-1])
		if !(math.Abs(actual-expected) <= expected/2000) {
			t.Errorf("p%d is %v, expected %v", percent, actual, expected)
		}
	}
}

func TestRegisterDeferred_FillsRowsInAnyOrder(t *testing.T) {
	m := &metric.Metric{Name: "late", Use: metric.InSeries}
	var r metric.Recorder
	fill := r.RegisterDeferred(m)
	fill(0, 0.25) // before its row is sampled
	for row := range 3 {
		r.AppendRow(time.Duration(row), 0)
	}
	fill(1, 0.5) // after
	fill(3, 1)   // never sampled
	series := r.Series()
	if actual := fmt.Sprint(series.Values(m)); actual != "[0.25 0.5 NaN]" {
		t.Errorf("the column is %s", actual)
	}
}

func TestFormat_UsesNineDigitsAndNoExponent(t *testing.T) {
	for value, expected := range map[float64]string{41203312987654: "41203312987654", 2.0 / 3: "0.666666667", 1e-7: "0.0000001", math.NaN(): ""} {
		if actual := metric.Format(value); actual != expected {
			t.Errorf("%v is written %q, expected %q", value, actual, expected)
		}
	}
}

func TestDistribution_RoundsToFourDigits(t *testing.T) {
	for value, expected := range map[int64]float64{
		0: 0, 9999: 9999, 10_000: 10_000, 10_004: 10_000, 10_005: 10_010, 99_994: 99_990, 99_995: 100_000,
		100_049: 100_000, 100_050: 100_100, 123_456_789_012: 123_500_000_000,
	} {
		var d metric.Distribution
		if d.Add(value); d.Quantile(1) != expected {
			t.Errorf("%d counts as %v, expected %v", value, d.Quantile(1), expected)
		}
	}
}

func TestHistogram_BucketsIncludeUpperBounds(t *testing.T) {
	m := &metric.Metric{Name: "wait_seconds", Kind: metric.Histogram, Bounds: []float64{0.1, 0.3, 0.5, 0.7}}
	var r metric.Recorder
	var tenths metric.Distribution
	r.WatchDistribution(m, &tenths, 0.1)
	for _, value := range []int64{2, 3, 3, 7, 8} { // in floating point, 3 × 0.1 > 0.3
		tenths.Add(value)
	}
	if s := r.SnapshotHistograms()[0]; !slices.Equal(s.CumulativeCounts, []int64{0, 3, 3, 4}) || s.Count != 5 || s.Sum != 2.3 {
		t.Errorf("the histogram is %v, of %d that sum to %v", s.CumulativeCounts, s.Count, s.Sum)
	}
}

func BenchmarkDistributionAdd(b *testing.B) {
	random := sim.NewStream(1, "test", 0)
	var micros metric.Distribution
	for b.Loop() {
		micros.Add(int64(random.IntN(30_000_000)))
	}
}
