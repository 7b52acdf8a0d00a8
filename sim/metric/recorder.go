package metric

import (
	"math"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// A Series is a table of metrics over time, with a row for each sample time.
type Series struct {
	Times        []time.Duration
	Fingerprints []sim.Fingerprint // the running value at each time
	Columns      []Column
}

// A Column holds one metric's values in a series. NaN means "no value".
type Column struct {
	*Metric
	Values []float64
}

// Values returns the metric's column, or nil if the series has none.
func (s *Series) Values(m *Metric) []float64 {
	for _, c := range s.Columns {
		if c.Metric == m {
			return c.Values
		}
	}
	return nil
}

// A Recorder collects the metrics of one run. Its zero value is ready to use.
type Recorder struct {
	sources    []source
	histograms []histogram
	series     Series

	isWarmingUp  bool
	discardFuncs []func() // called at the end of the warm-up

	hasWindow     bool
	distributions []*Distribution // of the quantile metrics
}

type source struct {
	*Metric
	read        func() float64
	readRow     func() float64 // returns the next row's value; nil for a deferred column
	columnIndex int            // in the series, if the metric is used there

	readNumerator, readDenominator func() float64 // nil unless the metric is a quotient
	readRecent                     func() float64 // over the current [Window]; nil unless the metric is a quantile
}

// Watch registers read as the source of m. read must not modify the run, and returns NaN
// while there is no value. Of a [Counter], the recorder reports the increase since the warm-up.
func (r *Recorder) Watch(m *Metric, read func() float64) {
	if m.Kind == Counter {
		read = r.excludeWarmup(read)
	}
	r.sources = append(r.sources, source{Metric: m, read: read, readRow: read, columnIndex: len(r.series.Columns)})
	if m.Use&InSeries != 0 {
		r.series.Columns = append(r.series.Columns, Column{Metric: m})
	}
}

// RegisterDeferred adds a column whose values take simulated time to measure. The caller
// passes each row's value to fill, before or after that row is appended.
func (r *Recorder) RegisterDeferred(m *Metric) (fill func(row int, value float64)) {
	latest := math.NaN()
	column := len(r.series.Columns)
	r.Watch(m, func() float64 { return latest })
	r.sources[len(r.sources)-1].readRow = nil
	return func(row int, value float64) {
		latest = value
		*r.series.Columns[column].ensureRow(row) = Round(value)
	}
}

// ensureRow extends the column with NaN to include row, and returns a pointer to its
// value.
func (c *Column) ensureRow(row int) *float64 {
	for len(c.Values) <= row {
		c.Values = append(c.Values, math.NaN())
	}
	return &c.Values[row]
}

// AppendRow samples the metrics into a new row of the series.
func (r *Recorder) AppendRow(at time.Duration, fingerprint sim.Fingerprint) {
	row := len(r.series.Times)
	r.series.Times = append(r.series.Times, at)
	r.series.Fingerprints = append(r.series.Fingerprints, fingerprint)
	for _, s := range r.sources {
		if s.Use&InSeries == 0 {
			continue
		}
		if cell := r.series.Columns[s.columnIndex].ensureRow(row); s.readRow != nil {
			*cell = Round(s.readRow())
		}
	}
}

// Series returns a copy of the rows sampled so far.
func (r *Recorder) Series() Series {
	s := Series{Times: slices.Clone(r.series.Times), Fingerprints: slices.Clone(r.series.Fingerprints)}
	for _, c := range r.series.Columns {
		s.Columns = append(s.Columns, Column{c.Metric, slices.Clone(c.Values[:len(s.Times)])})
	}
	return s
}

// Read returns the current value of each metric that has one of the given uses, in order
// of registration. It omits those that have no value.
func (r *Recorder) Read(use Use) []Sample {
	return r.readMatching(func(m *Metric) bool { return m.Use&use != 0 })
}

// ReadAll is [Recorder.Read] for every counter and gauge, whatever its use.
func (r *Recorder) ReadAll() []Sample {
	return r.readMatching(func(*Metric) bool { return true })
}

func (r *Recorder) readMatching(matches func(*Metric) bool) []Sample {
	var samples []Sample
	for _, s := range r.sources {
		if !matches(s.Metric) {
			continue
		}
		if value := s.read(); !math.IsNaN(value) {
			samples = append(samples, Sample{s.Metric, Round(value)})
		}
	}
	return samples
}
