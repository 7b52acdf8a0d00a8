package metric

import (
	"math"
	"strconv"
)

// A Kind is the Prometheus type of a metric.
type Kind uint8

// The kinds of metric.
const (
	Gauge     Kind = iota // increases and decreases
	Counter               // only increases
	Histogram             // counts observations in buckets; it has no [Use]
)

// A Use selects where a metric is stored. Every metric is served to Prometheus.
type Use uint8

// The uses of a metric. They combine with |.
const (
	InResult Use = 1 << iota // its final value is in result.json
	InSeries                 // it is a column of series.csv
)

// A Metric is the declaration of one measured quantity.
type Metric struct {
	Name string // snake_case; a counter's ends in _total
	Kind Kind
	Unit string // in the plural, such as "messages"; "ratio" for a fraction
	Help string // one sentence
	Use  Use
	// Bounds are the upper bounds of a histogram's buckets, ascending, in its unit.
	// [NewGeometricBounds] and [NewIntegerBounds] return suitable ones.
	Bounds []float64

	Title     string     // for axes and headlines; by default, derived from Name
	Order     int        // reports sort by it, ascending from 1; 0 sorts last
	Better    Direction  // for a sweep's headlines and Pareto fronts; by default, neither
	Reference *Reference // drawn with the metric's curves in a sweep; may be nil
}

// A Direction says which values of a metric are better for the DHT's honest users.
type Direction string

// The directions of a metric. The zero value prefers neither.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// A Reference is the target curve of a metric, as a step function of time.
type Reference struct {
	Label string          `json:"label"`
	Steps []ReferenceStep `json:"steps"` // in order of time
}

// A ReferenceStep is the value of a [Reference] from one time until the next step.
type ReferenceStep struct {
	// FromKey is the dotted scenario key whose duration is the start time, or ""
	// for time zero. A step whose key is not in the scenario is skipped.
	FromKey string `json:"from_key,omitempty"`
	// UnlessKey, unless "", is a scenario key whose presence skips the step.
	UnlessKey string  `json:"unless_key,omitempty"`
	Value     float64 `json:"value"`
}

// A Sample is a metric's value at one time.
type Sample struct {
	*Metric
	Value float64
}

// Round rounds value to nine significant digits, which removes differences between
// processors in the last bits. Integers stay exact.
func Round(value float64) float64 {
	if value == math.Trunc(value) {
		return value
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 8, 64), 64)
	return rounded
}

// Format formats value for stored files: in decimal without an exponent, and as "" if it
// is NaN.
func Format(value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	return strconv.FormatFloat(Round(value), 'f', -1, 64)
}

// Ratio returns numerator/denominator. For 0/0 that is NaN, which means "no value".
func Ratio[N int | int64 | uint64](numerator, denominator N) float64 {
	return float64(numerator) / float64(denominator)
}
