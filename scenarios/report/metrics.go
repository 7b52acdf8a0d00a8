package report

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// compareOrders compares two values of Metric.Order or Figure.Order, where 0 sorts last.
func compareOrders(a, b int) int { return cmp.Compare(cmp.Or(a, math.MaxInt), cmp.Or(b, math.MaxInt)) }

func getTitle(m *metric.Metric) string {
	return cmp.Or(m.Title, humanizeName(strings.TrimSuffix(strings.TrimSuffix(m.Name, "_ratio"), "_total")))
}

func newMetricAxis(m *metric.Metric) metric.Axis {
	return metric.Axis{Label: getTitle(m), Unit: m.Unit}
}

// humanizeName converts a name such as churn.mean_session to "Churn mean session".
func humanizeName(name string) string {
	words := []rune(strings.NewReplacer("_", " ", ".", " ").Replace(name))
	if len(words) > 0 {
		words[0] = unicode.ToUpper(words[0])
	}
	return string(words)
}

var getBuiltinNames = sync.OnceValue(func() map[string]bool {
	isBuiltin := map[string]bool{}
	for _, kind := range append(scenarios.BuiltinKinds(), world.Kind{Metrics: world.Metrics}) {
		for _, m := range kind.Metrics {
			isBuiltin[m.Name] = true
		}
	}
	return isBuiltin
})

// isOwn reports whether an extension declares m. Reports show those metrics by default.
func isOwn(m *metric.Metric) bool { return !getBuiltinNames()[m.Name] }

func selectOwnMetrics(metrics []*metric.Metric) []*metric.Metric {
	return takeFirst(maxOwnMetrics, slices.DeleteFunc(slices.Clone(metrics), func(m *metric.Metric) bool { return !isOwn(m) }))
}

// rankMetrics returns the actors' gauges and extensions' counters, interleaved round-robin by actor, and the common
// metrics that declare an Order. Both are sorted by Order. Metrics belong to the same actor if
// their names share the first word.
func rankMetrics(metrics []*metric.Metric) (actors, common []*metric.Metric) {
	metrics = slices.Clone(metrics)
	slices.SortStableFunc(metrics, func(a, b *metric.Metric) int { return compareOrders(a.Order, b.Order) })
	rankInActor := map[*metric.Metric]int{}
	actorCounts := map[string]int{}
	for _, m := range metrics {
		switch actor, _, _ := strings.Cut(m.Name, "_"); {
		case slices.ContainsFunc(world.Metrics, func(other *metric.Metric) bool { return other.Name == m.Name }):
			if m.Order != 0 {
				common = append(common, m)
			}
		case m.Kind == metric.Gauge || isOwn(m):
			actors = append(actors, m)
			rankInActor[m] = actorCounts[actor]
			actorCounts[actor]++
		}
	}
	slices.SortStableFunc(actors, func(a, b *metric.Metric) int { return cmp.Compare(rankInActor[a], rankInActor[b]) })
	return actors, common
}

func takeFirst[T any](count int, list []T) []T { return list[:min(count, len(list))] }

// formatWithUnit formats value for a headline, such as 93.2%, 1.25 s or 41.2 million.
func formatWithUnit(value float64, unit string) string {
	return newNumberFormat(unit, []Estimate{{Mean: value}}).abbreviate(math.Abs(value)).formatValue(value)
}

// formatSignificant rounds value to count significant digits, but never beyond the integer
// part, and groups thousands.
func formatSignificant(value float64, count int) string {
	if math.Abs(value) < math.Pow10(count) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', count-1, 64), 64)
	} else {
		value = math.Round(value)
	}
	return groupThousands(metric.Format(value))
}

func groupThousands(number string) string {
	integerPart, _, _ := strings.Cut(number, ".")
	for i := len(integerPart) - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}

func getMetricNames(metrics []*metric.Metric) (names []string) {
	for _, m := range metrics {
		names = append(names, m.Name)
	}
	return names
}

// selectTimeUnit returns a unit for durations up to hours, and the number of those units per
// hour.
func selectTimeUnit(hours float64) (unit string, perHour float64) {
	switch {
	case hours <= 2.0/60:
		return "seconds", 3600
	case hours < 2:
		return "minutes", 60
	case hours > 6*24:
		return "days", 1.0 / 24
	}
	return "hours", 1
}
