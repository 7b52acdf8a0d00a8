package metric

// A RatioAccumulator sums a numerator and a denominator, for a success rate or a mean. Its
// zero value is empty.
type RatioAccumulator struct{ numerator, denominator int64 }

// Add adds to the numerator and the denominator.
func (a *RatioAccumulator) Add(numerator, denominator int) {
	a.numerator += int64(numerator)
	a.denominator += int64(denominator)
}

// Value returns the quotient, or NaN if nothing was added.
func (a *RatioAccumulator) Value() float64 { return Ratio(a.numerator, a.denominator) }

// WatchRatio registers a as the source of m. The result holds the ratio over the entire
// run, and each row of the series the ratio since the previous row.
func (r *Recorder) WatchRatio(m *Metric, a *RatioAccumulator) {
	var previous RatioAccumulator
	r.WatchQuotient(m, func() float64 { return float64(a.numerator) }, func() float64 { return float64(a.denominator) })
	r.discardFuncs = append(r.discardFuncs, func() { previous = *a })
	r.sources[len(r.sources)-1].readRow = func() float64 {
		delta := RatioAccumulator{a.numerator - previous.numerator, a.denominator - previous.denominator}
		previous = *a
		return delta.Value()
	}
}
