package metric

import (
	"math"
	"slices"
)

// NewGeometricBounds returns bounds of three significant digits from first to at least
// last, each at most 5% above the previous one. That limits the error of Prometheus's
// histogram_quantile, which interpolates within a bucket, to 5%. first must be positive.
func NewGeometricBounds(first, last float64) []float64 {
	bounds := []float64{first}
	for bound := first; bound < last; {
		step := math.Pow10(int(math.Floor(math.Log10(1.05*bound))) - 2)
		bound = Round(math.Floor(1.05*bound/step) * step)
		bounds = append(bounds, bound)
	}
	return bounds
}

// NewIntegerBounds is [NewGeometricBounds] for the integers from 1 to last. A bound 4%
// below each integer keeps the interpolation near it.
func NewIntegerBounds(last int) (bounds []float64) {
	for n := 1.0; n <= float64(last); n++ {
		bounds = append(bounds, Round(0.96*n), n)
	}
	slices.Sort(bounds)
	return slices.Compact(bounds)
}

// A HistogramSnapshot is the state of a histogram at one time.
type HistogramSnapshot struct {
	*Metric
	CumulativeCounts []int64 // for each of the metric's bounds, the observations that do not exceed it
	Count            int64
	Sum              float64
}

type histogram struct {
	*Metric
	distribution *Distribution
	scale        float64
}

// WatchDistribution registers d as the metric m, of kind [Histogram]. An observation
// multiplied by scale is in the metric's unit.
func (r *Recorder) WatchDistribution(m *Metric, d *Distribution, scale float64) {
	r.histograms = append(r.histograms, histogram{m, d, scale})
	r.discardFuncs = append(r.discardFuncs, d.reset)
}

// SnapshotHistograms returns the current state of each histogram.
func (r *Recorder) SnapshotHistograms() []HistogramSnapshot {
	var snapshots []HistogramSnapshot
	for _, h := range r.histograms {
		snapshots = append(snapshots, h.takeSnapshot())
	}
	return snapshots
}

func (h histogram) takeSnapshot() HistogramSnapshot {
	s := HistogramSnapshot{h.Metric, make([]int64, len(h.Bounds)), h.distribution.count, Round(h.distribution.sum * h.scale)}
	for value, count := range h.distribution.Cumulative {
		// Rounding in the multiplication can exceed a bound that the value equals.
		const epsilon = 1e-12
		if i, _ := slices.BinarySearch(h.Bounds, float64(value)*h.scale*(1-epsilon)); i < len(h.Bounds) {
			s.CumulativeCounts[i] = count
		}
	}
	for i := 1; i < len(s.CumulativeCounts); i++ {
		s.CumulativeCounts[i] = max(s.CumulativeCounts[i], s.CumulativeCounts[i-1])
	}
	return s
}

// QuantileCount is the length of [Quantiles.Values].
const QuantileCount = 200

// Quantiles summarize the observations of a histogram.
type Quantiles struct {
	*Metric
	Values []float64 // element i is the quantile (i+0.5)/QuantileCount, in the metric's unit
}

// BuildLine returns the cumulative distribution, without a label.
func (q Quantiles) BuildLine() Line {
	line := Line{Style: Steps}
	for i, value := range q.Values {
		if i == 0 {
			line.AppendPoint(value, 0)
		}
		line.AppendPoint(value, float64(i+1)/QuantileCount)
	}
	return line
}

// ReadQuantiles returns the quantiles of each histogram that has observations.
func (r *Recorder) ReadQuantiles() (all []Quantiles) {
	for _, h := range r.histograms {
		var values []float64
		for value, count := range h.distribution.Cumulative {
			for int64(2*len(values)+1)*h.distribution.count <= 2*QuantileCount*count {
				values = append(values, float64(value)*h.scale)
			}
		}
		if values != nil {
			all = append(all, Quantiles{h.Metric, values})
		}
	}
	return all
}
