package setting

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

const day = 24 * time.Hour

// MaxDuration bounds every finite duration, so that sums of durations cannot overflow.
const MaxDuration = 3650 * day

// Duration reads a duration such as 90s, 1h30m, 5.4h or 7d, from minValue to min(maxValue,
// [MaxDuration]). If maxValue is [sim.Never], it also reads "never" as that.
func (s *Section) Duration(key string, defaultValue, minValue, maxValue time.Duration, help string) time.Duration {
	limit := min(maxValue, MaxDuration)
	declaration := Key{Type: TypeDuration, Pattern: durationPattern.String(), Help: help}
	if s.Has(key) {
		declaration.Allowed = "a duration with its unit (ms, s, m, h, d), from " + FormatDuration(minValue) + " to " + FormatDuration(limit)
		if maxValue == sim.Never {
			declaration.Allowed += ", or never"
			declaration.Pattern += "|^never$"
		}
	}
	return s.readScalar(key, defaultValue, declaration, func(text string) (time.Duration, bool) {
		if strings.EqualFold(text, "never") {
			return sim.Never, maxValue == sim.Never
		}
		d, ok := ParseDuration(text)
		return d, ok && minValue <= d && d <= limit
	}, FormatDuration)
}

var durationPattern = regexp.MustCompile(`^(0|((\d+\.?\d*|\.\d+) ?(ns|us|µs|ms|s|m|h|d) ?)+)$`)

// ParseDuration parses a duration with its unit, such as 90s, 1h30m or 7d.
func ParseDuration(text string) (time.Duration, bool) {
	if text = strings.ToLower(text); !durationPattern.MatchString(text) {
		return 0, false
	}
	text = strings.ReplaceAll(text, " ", "")
	days, rest, found := strings.Cut(text, "d")
	if !found {
		d, err := time.ParseDuration(text)
		return d, err == nil
	}
	// time.ParseDuration has no unit for days, so they are parsed as hours and scaled.
	hours, err := time.ParseDuration(days + "h")
	if err != nil || hours > MaxDuration/24 || strings.ContainsAny(days, "smh") {
		return 0, false
	}
	d, err := time.ParseDuration("0s" + rest)
	return 24*hours + d, err == nil && d <= MaxDuration
}

// FormatDuration formats d in scenario syntax: 200ms, 1h30m, 7d, never.
func FormatDuration(d time.Duration) string {
	switch {
	case d == sim.Never:
		return "never"
	case d > 3*day && d%day == 0:
		return fmt.Sprintf("%dd", d/day)
	case d != 0 && d%time.Hour == 0:
		return strings.TrimSuffix(d.String(), "0m0s")
	case d != 0 && d%time.Minute == 0:
		return strings.TrimSuffix(d.String(), "0s")
	}
	return d.String()
}
