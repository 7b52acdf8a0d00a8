package metric

import "math"

// A Distribution is a histogram of integer observations, rounded to four significant
// digits so that its memory is independent of their number. Its zero value is empty.
type Distribution struct {
	counts []int64 // by bin
	count  int64
	sum    float64 // of the observations before rounding
	recent []int   // the bin of each observation in the current [Window]; nil without one
}

// Each value below exactBins has a bin of its own, and each further power of ten
// has binsPerDecade, one for each of 1000 to 9999.
const (
	exactBins     = 10_000
	binsPerDecade = 9_000
)

// Add counts one observation, which must not be negative.
func (d *Distribution) Add(value int64) {
	bin := computeBinIndex(value)
	if missing := bin + 1 - len(d.counts); missing > 0 {
		d.counts = append(d.counts, make([]int64, missing)...)
	}
	d.counts[bin]++
	d.count++
	d.sum += float64(value)
	if d.recent != nil {
		d.recent = append(d.recent, bin)
	}
}

func (d *Distribution) reset() { *d = Distribution{recent: d.recent[:0]} }

func computeBinIndex(value int64) int {
	if value < exactBins {
		return int(value)
	}
	firstBin := binsPerDecade
	for value >= 10*exactBins {
		value /= 10
		firstBin += binsPerDecade
	}
	return firstBin + int(value+5)/10
}

func computeBinValue(bin int) int64 {
	step := int64(1)
	for bin >= exactBins {
		bin -= binsPerDecade
		step *= 10
	}
	return int64(bin) * step
}

// Cumulative yields each distinct value in ascending order, with the number of
// observations that do not exceed it.
func (d *Distribution) Cumulative(yield func(value, count int64) bool) {
	total := int64(0)
	for bin, count := range d.counts {
		if total += count; count > 0 && !yield(computeBinValue(bin), total) {
			return
		}
	}
}

// Quantile returns the smallest value that at least the fraction q of the observations do
// not exceed, or NaN if there are none.
func (d *Distribution) Quantile(q float64) float64 {
	for value, count := range d.Cumulative {
		if Ratio(count, d.count) >= q {
			return float64(value)
		}
	}
	return math.NaN()
}

// WatchQuantile registers the quantile q of d as the source of m. An observation multiplied
// by scale is in the metric's unit.
func (r *Recorder) WatchQuantile(m *Metric, d *Distribution, q, scale float64) {
	r.Watch(m, func() float64 { return d.Quantile(q) * scale })
	r.sources[len(r.sources)-1].readRecent = func() float64 { return d.computeRecentQuantile(q) * scale }
	r.discardFuncs = append(r.discardFuncs, d.reset)
	r.distributions = append(r.distributions, d)
	if r.hasWindow {
		d.recent = []int{}
	}
}

// Line returns the cumulative distribution in at most 200 steps, up to the
// quantile 0.999, with the values multiplied by scale.
func (d *Distribution) Line(label string, scale float64) Line {
	line := Line{Label: label}
	lastFraction := 0.0
	for value, count := range d.Cumulative {
		if fraction := Ratio(count, d.count); fraction >= min(lastFraction+0.005, 0.999) && lastFraction < 0.999 {
			x := Round(float64(value) * scale)
			line.X = append(line.X, x, x)
			line.Y = append(line.Y, Round(lastFraction), Round(fraction))
			lastFraction = fraction
		}
	}
	return line
}
