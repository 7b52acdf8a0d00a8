package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A dimension maps the values of a varied key to coordinates on an axis.
type dimension struct {
	name        string
	index       int      // in Sweep.Keys
	values      []string // sorted by coordinate
	coordinates map[string]float64
	axis        metric.Axis
}

// buildDimensions returns one dimension per key, sorted by descending number of values. A
// categorical key counts as at most two values.
func (s *Sweep) buildDimensions() []dimension {
	var all []dimension
	for i, key := range s.Keys {
		all = append(all, newDimension(key, i))
	}
	getPriority := func(d dimension) int {
		if len(d.axis.Names) > 0 {
			return min(len(d.values), 2)
		}
		return len(d.values)
	}
	slices.SortStableFunc(all, func(a, b dimension) int { return cmp.Compare(getPriority(b), getPriority(a)) })
	return all
}

func newDimension(key Key, index int) dimension {
	label := humanizeName(strings.TrimPrefix(strings.TrimPrefix(key.Name, "workload."), "agents."))
	if rest, ok := strings.CutPrefix(label, "Dht "); ok {
		label = "DHT " + rest
	}
	d := dimension{name: key.Name, index: index, values: slices.Clone(key.Values), coordinates: map[string]float64{}}
	numbers, unit := parseQuantities(key)
	if d.axis = (metric.Axis{Label: label, Unit: unit, Zoom: true}); numbers == nil {
		d.axis.Names = key.Values
	}
	for i, value := range key.Values {
		if d.coordinates[value] = float64(i); numbers != nil {
			d.coordinates[value] = numbers[i]
		}
	}
	slices.SortFunc(d.values, func(a, b string) int { return cmp.Compare(d.coordinates[a], d.coordinates[b]) })
	slices.Sort(numbers)
	d.axis.Log = isGeometric(numbers)
	return d
}

// parseQuantities parses the values of key as distinct numbers with a common unit. It returns
// nil if that is impossible.
func parseQuantities(key Key) (numbers []float64, unit string) {
	if slices.Contains([]string{".share", ".loss", ".unreachable"}, path.Ext(key.Name)) {
		unit = "ratio"
	}
	var maxUnitless float64
	for _, text := range key.Values {
		magnitude, valueUnit, ok := setting.ParseQuantity(text)
		if !ok || valueUnit != "" && unit != "" && valueUnit != unit {
			return nil, ""
		}
		if valueUnit == "" {
			maxUnitless = max(maxUnitless, magnitude)
		}
		numbers = append(numbers, magnitude)
		unit = cmp.Or(unit, valueUnit)
	}
	// A count and a percentage, such as 7 and 70%, have no common scale.
	if unit != "" && maxUnitless > 1 || len(slices.Compact(slices.Sorted(slices.Values(numbers)))) < len(numbers) {
		return nil, ""
	}
	if unit == "hours" {
		var perHour float64
		unit, perHour = selectTimeUnit(slices.Max(numbers))
		for i := range numbers {
			numbers[i] = metric.Round(numbers[i] * perHour)
		}
	}
	return numbers, unit
}

// isGeometric reports whether ascending numbers are spaced like 4, 8, 16 and need a log axis.
func isGeometric(numbers []float64) bool {
	n := len(numbers)
	return n >= 3 && numbers[0] > 0 && numbers[n-1] >= 4*numbers[0] && metric.Round(numbers[n-1]-numbers[n-2]) >= metric.Round(2*(numbers[1]-numbers[0]))
}

// sampleValues returns at most count evenly spaced values, including the first and the last.
func (d dimension) sampleValues(count int) []string {
	if len(d.values) <= count {
		return d.values
	}
	var values []string
	for i := range count {
		values = append(values, d.values[i*(len(d.values)-1)/(count-1)])
	}
	return values
}

// A facet is the subset of points with one combination of values of some keys.
type facet struct {
	title  string
	points []Point
}

// splitIntoFacets groups points by the values of dimensions. The last dimension varies
// fastest.
func splitIntoFacets(points []Point, dimensions []dimension) []facet {
	if len(dimensions) == 0 {
		return []facet{{points: points}}
	}
	var all []facet
	groups := dimensions[0].groupPoints(points)
	for _, value := range dimensions[0].values {
		for _, f := range splitIntoFacets(groups[value], dimensions[1:]) {
			f.title = strings.TrimSuffix(dimensions[0].axis.Label+" = "+dimensions[0].formatLabel(value)+", "+f.title, ", ")
			all = append(all, f)
		}
	}
	return all
}

func (d dimension) groupPoints(points []Point) map[string][]Point {
	groups := map[string][]Point{}
	for _, p := range points {
		groups[p.Values[d.index]] = append(groups[p.Values[d.index]], p)
	}
	return groups
}

// formatLabel formats a ratio as a percentage, like the axes, and returns other values
// unchanged.
func (d dimension) formatLabel(value string) string {
	if d.axis.Unit == "ratio" {
		return metric.Format(100*d.coordinates[value]) + "%"
	}
	return value
}

func (d dimension) getCoordinate(p Point) float64 { return d.coordinates[p.Values[d.index]] }
