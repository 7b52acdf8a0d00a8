package sweep

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// An accumulator computes the mean and variance of a metric over seeds.
type accumulator struct {
	count        int
	hasNegative  bool
	first        float64
	sum          float64 // of value - first, so that equal values have a variance of exactly 0
	sumOfSquares float64 // of value - first
}

// add records value, unless it is NaN or infinite.
func (s *accumulator) add(value float64) {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return
	}
	if s.count++; s.count == 1 {
		s.first = value
	}
	s.hasNegative = s.hasNegative || value < 0
	d := value - s.first
	s.sum += d
	s.sumOfSquares += float64(d * d) // the conversion prevents a fused multiply-add
}

// computeEstimate returns the unrounded mean and, for two or more values, its confidence
// interval by Student's t.
func (s accumulator) computeEstimate() report.Estimate {
	n := float64(s.count)
	e := report.Estimate{Mean: s.first + s.sum/n, CI95: math.NaN(), RunCount: s.count, HasNegative: s.hasNegative}
	if s.count > 1 {
		variance := max(0, s.sumOfSquares-s.sum*s.sum/n) / (n - 1)
		e.CI95 = getStudentQuantile(s.count-1) * math.Sqrt(variance/n)
	}
	return e
}

var quantileCache sync.Map // degrees of freedom to the result of getStudentQuantile

// getStudentQuantile returns the 97.5% quantile of Student's t, rounded so that it is the same
// on every processor.
func getStudentQuantile(degreesOfFreedom int) float64 {
	t, cached := quantileCache.Load(degreesOfFreedom)
	if !cached {
		t = metric.Round(distuv.StudentsT{Sigma: 1, Nu: float64(degreesOfFreedom)}.Quantile(0.975))
		quantileCache.Store(degreesOfFreedom, t)
	}
	return t.(float64)
}

// A pointAccumulator aggregates the records of one point.
type pointAccumulator struct {
	runCount    int
	results     map[string]*accumulator
	differences map[string]*accumulator // from the first point's result for the same seed
	quantiles   map[string][]float64    // of all runs, concatenated
	seconds     []float64
	curves      map[string][]accumulator
}

func newPointAccumulator() *pointAccumulator {
	return &pointAccumulator{
		results: map[string]*accumulator{}, differences: map[string]*accumulator{},
		quantiles: map[string][]float64{}, curves: map[string][]accumulator{},
	}
}

// add records a run. baseline has the results that it is paired with, and may be nil.
func (t *pointAccumulator) add(r *record, baseline map[string]float64) {
	if t.runCount++; t.runCount == 1 {
		t.seconds = r.Seconds // the sample times do not depend on the seed
	}
	for _, m := range r.Results {
		addByName(t.results, m.Metric, m.Value)
		if paired, ok := baseline[m.Metric]; ok {
			addByName(t.differences, m.Metric, m.Value-paired)
		}
	}
	for _, q := range r.Quantiles {
		t.quantiles[q.Metric] = append(t.quantiles[q.Metric], q.Values...)
	}
	for _, c := range r.Series {
		if t.curves[c.Metric] == nil {
			t.curves[c.Metric] = make([]accumulator, len(t.seconds))
		}
		curve := t.curves[c.Metric]
		for row := range min(len(curve), len(c.Values)) {
			curve[row].add(c.Values[row])
		}
	}
}

func addByName(accumulators map[string]*accumulator, name string, value float64) {
	if accumulators[name] == nil {
		accumulators[name] = new(accumulator)
	}
	accumulators[name].add(value)
}

func computeRoundedEstimates(accumulators map[string]*accumulator) map[string]report.Estimate {
	estimates := make(map[string]report.Estimate, len(accumulators))
	for name, s := range accumulators {
		e := s.computeEstimate()
		e.Mean = metric.Round(e.Mean)
		e.CI95 = metric.Round(e.CI95)
		estimates[name] = e
	}
	return estimates
}

// poolQuantiles returns the quantiles of the mean of the runs' distributions, given the
// concatenated quantiles of the runs. It sorts values.
func poolQuantiles(values []float64) []float64 {
	slices.Sort(values)
	pooled := make([]float64, metric.QuantileCount)
	for i := range pooled {
		pooled[i] = values[(2*i+1)*len(values)/(2*metric.QuantileCount)]
	}
	return pooled
}

func (t *pointAccumulator) buildPoint(values []string) report.Point {
	p := report.Point{
		Values: values, RunCount: t.runCount, Results: computeRoundedEstimates(t.results), Differences: computeRoundedEstimates(t.differences),
		Seconds: t.seconds, Curves: map[string][]report.Estimate{}, Quantiles: map[string][]float64{},
	}
	for name, all := range t.quantiles {
		p.Quantiles[name] = poolQuantiles(all)
	}
	for name, samples := range t.curves {
		curve := make([]report.Estimate, len(samples))
		for row, s := range samples {
			curve[row] = s.computeEstimate()
		}
		p.Curves[name] = curve
	}
	return p
}
