package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// A scale maps values to coordinates in [min, max].
type scale struct {
	metric.Axis
	min, max float64
	ticks    []plot.Tick
	grid     []float64 // for a discrete scale, grid[i] is the value at coordinate i
}

// isFinite reports whether |value| < 1e100, so that differences cannot overflow.
func isFinite(value float64) bool { return math.Abs(value) < 1e100 }

func (s scale) isDrawable(value float64) bool { return isFinite(value) && (!s.Log || value > 1e-100) }

func (s scale) transformValue(value float64) float64 {
	switch {
	case s.grid != nil:
		i, found := slices.BinarySearch(s.grid, value)
		if found || i == 0 || i == len(s.grid) {
			return float64(min(i, len(s.grid)-1))
		}
		return float64(i) - (s.grid[i]-value)/(s.grid[i]-s.grid[i-1])
	case s.Log:
		return math.Log10(value)
	}
	return value
}

// normalizeValue returns the position of value on the scale, clamped to [0, 1].
func (s scale) normalizeValue(value float64) float64 {
	return min(max((s.transformValue(value)-s.min)/(s.max-s.min), 0), 1)
}

// formatTitle returns the axis's label with its unit.
func (s scale) formatTitle() string {
	switch {
	case s.Unit == "ratio":
		return s.Label + " (%)"
	case strings.Contains(strings.ToLower(s.Label), s.Unit):
		return s.Label
	}
	return strings.TrimSpace(s.Label + " (" + s.Unit + ")")
}

// A boundsMode selects whether a scale ends at the extreme values or at the enclosing ticks.
type boundsMode uint8

const (
	dataBounds boundsMode = iota
	tickBounds
)

// newScale returns a scale that covers values, with approximately the given number of tick
// intervals.
func newScale(axis metric.Axis, values []float64, intervals float64, mode boundsMode) scale {
	s := scale{Axis: axis}
	values = slices.DeleteFunc(values, func(v float64) bool { return !s.isDrawable(v) })
	switch {
	case len(axis.Names) > 0:
		indexes := make([]float64, len(axis.Names))
		for i := range indexes {
			indexes[i] = float64(i)
		}
		return newGridScale(axis, indexes)
	case len(values) == 0:
		s.Log = false
		values = []float64{0, 1}
	}
	if s.Log {
		s.fitLog(values, mode)
	} else {
		s.fitLinear(values, intervals, mode)
	}
	return s
}

// newGridScale returns a discrete scale with equal width for each distinct value. values must
// not be empty.
func newGridScale(axis metric.Axis, values []float64) scale {
	slices.Sort(values)
	s := scale{Axis: axis, grid: slices.Compact(values)}
	s.Log = false
	s.min = -0.5
	s.max = float64(len(s.grid)) - 0.5
	for i, value := range s.grid {
		label := s.formatTick(value, value)
		if name := int(value); 0 <= name && name < len(axis.Names) {
			label = SanitizeText(axis.Names[name])
		}
		s.ticks = append(s.ticks, plot.Tick{Value: float64(i), Label: label})
	}
	if len(s.grid) > 12 && len(axis.Names) == 0 {
		s.keepRoundTicks()
	}
	return s
}

// keepRoundTicks removes the ticks whose values are not multiples of a round step, if at least
// three remain.
func (s *scale) keepRoundTicks() {
	step := s.roundUpStep((s.grid[len(s.grid)-1] - s.grid[0]) / 7)
	round := slices.DeleteFunc(slices.Clone(s.ticks), func(tick plot.Tick) bool {
		steps := metric.Round(s.grid[int(tick.Value)] / step)
		return steps != math.Trunc(steps)
	})
	if len(round) >= 3 {
		s.ticks = round
	}
}

func (s *scale) fitLinear(values []float64, intervals float64, mode boundsMode) {
	low, high := s.extendBounds(slices.Min(values), slices.Max(values))
	step := s.roundUpStep((high - low) / intervals)
	if s.Unit != "ratio" && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		step = max(step, 1)
	}
	first := metric.Round(low / step)
	last := metric.Round(high / step)
	if mode == tickBounds {
		first = math.Floor(first)
		last = math.Ceil(last)
	}
	s.min = first * step
	s.max = last * step
	for n := math.Ceil(first); n <= last; n++ {
		s.ticks = append(s.ticks, plot.Tick{Value: n * step, Label: s.formatTick(n*step, max(-s.min, s.max))})
	}
}

// extendBounds returns the axis range for values in [low, high]. It includes 0 unless Zoom is
// set.
func (s scale) extendBounds(low, high float64) (float64, float64) {
	isDegenerate := func() bool { return high-low <= max(1e-6*math.Abs(high), 1e-100) }
	if s.Zoom && !isDegenerate() {
		return low, high
	}
	low = min(low, 0)
	high = max(high, 0)
	// A ratio axis extends to 1, unless all values are at most 0.2.
	if isDegenerate() || s.Unit == "ratio" && high > 0.2 {
		high = max(high, 1)
	}
	return low, high
}

// roundUpStep returns the smallest round tick interval that is at least minStep.
func (s scale) roundUpStep(minStep float64) float64 {
	minStep = metric.Round(minStep)
	if s.Unit == "hours" && 2 < minStep && minStep <= 24 {
		steps := []float64{3, 4, 6, 12, 24}
		i, _ := slices.BinarySearch(steps, minStep)
		return steps[i]
	}
	power := math.Pow10(getExponent(minStep))
	for _, factor := range []float64{1, 2, 5} {
		if metric.Round(factor*power) >= minStep {
			return factor * power
		}
	}
	return 10 * power
}

// getExponent returns the decimal exponent of value, without the rounding error of math.Log10.
func getExponent(value float64) int {
	_, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', 8, 64), "e")
	n, _ := strconv.Atoi(exponent)
	return n
}

func (s *scale) fitLog(values []float64, mode boundsMode) {
	slices.Sort(values)
	values = slices.Compact(values)
	low := values[0]
	high := values[len(values)-1]
	if high < 1.01*low {
		low /= 2
		high *= 2
	}
	factors := []float64{1}
	if high/low < 200 {
		factors = []float64{1, 2, 5}
	}
	var tickValues []float64
	for n := getExponent(low); n <= getExponent(high)+1; n++ {
		for _, factor := range factors {
			tickValues = append(tickValues, metric.Round(factor*math.Pow10(n)))
		}
	}
	below, exact := slices.BinarySearch(tickValues, low)
	above, _ := slices.BinarySearch(tickValues, high)
	if !exact {
		below = max(below-1, 0)
	}
	tickValues = tickValues[below : above+1]
	if mode == dataBounds && s.Zoom && len(values) <= 8 { // use the values as ticks, such as 4, 8 and 16
		tickValues = values
	} else if mode == tickBounds || len(tickValues) < 4 {
		low = tickValues[0]
		high = tickValues[len(tickValues)-1]
	}
	s.min = s.transformValue(low)
	s.max = s.transformValue(high)
	for _, tickValue := range tickValues {
		largest := tickValue
		if 1e3 <= tickValue && tickValue < 1e4 && high >= 1e4 { // print 5k, not 5000, next to 10k
			largest = 1e4
		}
		if low <= tickValue && tickValue <= high {
			s.ticks = append(s.ticks, plot.Tick{Value: s.transformValue(tickValue), Label: s.formatTick(tickValue, largest)})
		}
	}
}

// formatTick formats value with the SI prefix of largest.
func (s scale) formatTick(value, largest float64) string {
	divisor, suffix, isFixedPoint := s.getSIPrefix(largest)
	switch {
	case value == 0:
		return "0"
	case isFixedPoint:
		return metric.Format(value/divisor) + suffix
	}
	return strconv.FormatFloat(value/divisor, 'g', 7, 64)
}

// getSIPrefix returns the divisor and suffix for values up to largest, and whether fixed-point
// notation is suitable.
func (s scale) getSIPrefix(largest float64) (divisor float64, suffix string, isFixedPoint bool) {
	if divisor = 1; s.Unit == "ratio" {
		divisor = 0.01
	}
	size := getExponent(largest / divisor)
	if 4 <= size && size < 15 {
		divisor *= math.Pow10(size / 3 * 3)
		suffix = " kMGT"[size/3 : size/3+1]
	}
	return divisor, suffix, -4 <= size && size < 15
}

// formatValue formats value with enough decimals to distinguish it from other values on the
// scale.
func (s scale) formatValue(value float64) string {
	largest := max(-s.min, s.max)
	span := s.max - s.min
	if s.Log {
		largest = value
		span = value
	}
	divisor, suffix, isFixedPoint := s.getSIPrefix(largest)
	if !isFixedPoint {
		return strconv.FormatFloat(value/divisor, 'g', 3, 64)
	}
	return strconv.FormatFloat(value/divisor, 'f', max(0, 2-getExponent(largest/divisor), 1-getExponent(span/divisor)), 64) + suffix
}
