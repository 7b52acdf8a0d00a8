package metric

import "math"

// BeginWarmup makes the recorder report nothing that is counted until [Recorder.EndWarmup]:
// counters read 0, and quotients have no value.
func (r *Recorder) BeginWarmup() { r.isWarmingUp = true }

// EndWarmup discards what has been counted so far by every counter, quotient, ratio and
// distribution. Their owners thus need not check whether the warm-up is over.
func (r *Recorder) EndWarmup() {
	r.isWarmingUp = false
	for _, discard := range r.discardFuncs {
		discard()
	}
}

// excludeWarmup returns a function that reads the increase of a running total since the
// end of the warm-up.
func (r *Recorder) excludeWarmup(readTotal func() float64) func() float64 {
	baseline := 0.0
	r.discardFuncs = append(r.discardFuncs, func() { baseline = readTotal() })
	return func() float64 {
		if r.isWarmingUp {
			return 0
		}
		return readTotal() - baseline
	}
}

// WatchQuotient registers the quotient of two running totals as the source of m. It has no
// value while the denominator is 0.
func (r *Recorder) WatchQuotient(m *Metric, readNumerator, readDenominator func() float64) {
	readNumerator = r.excludeWarmup(readNumerator)
	readDenominator = r.excludeWarmup(readDenominator)
	r.Watch(m, func() float64 {
		if denominator := readDenominator(); denominator != 0 {
			return readNumerator() / denominator
		}
		return math.NaN()
	})
	s := &r.sources[len(r.sources)-1]
	s.readNumerator = readNumerator
	s.readDenominator = readDenominator
}
