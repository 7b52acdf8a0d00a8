package scenarios

import (
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/setting"
)

var timeUnits = map[string]time.Duration{
	"us": time.Microsecond, "ms": time.Millisecond, "s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
}

// A unitKey declares the key unit of a data file. Its default depends on the file.
type unitKey struct {
	defaultName string
	names       []string // keys of timeUnits
	help        string
}

// readGiven returns the unit, or 0 if the key is absent.
func (k unitKey) readGiven(s *setting.Section) time.Duration {
	if !s.Has("unit") {
		return 0
	}
	return timeUnits[s.Enum("unit", k.defaultName, k.names, k.help)]
}

// recordEffective stores the unit that the reader used in the resolved scenario, if
// the key can express it.
func (k unitKey) recordEffective(s *setting.Section, unit time.Duration) {
	if index := slices.IndexFunc(k.names, func(name string) bool { return timeUnits[name] == unit }); index >= 0 {
		s.Enum("unit", k.names[index], k.names, k.help)
	}
}

// readColumn returns the column reference at an optional key of a columns block, or "".
func readColumn(columns *setting.Section, key, help string) string {
	if !columns.Has(key) {
		return ""
	}
	return columns.Str(key, "", help)
}
