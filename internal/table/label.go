package table

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// NormalizeName maps names to the same string if they differ only in letter case,
// Unicode normalization, invisible characters or a final period.
func NormalizeName(name string) string {
	visible := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
	return strings.TrimSuffix(visible, ".")
}

// IsSummaryLabel reports whether label names an aggregate of other rows, such as "Total".
func IsSummaryLabel(label string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, strings.TrimSuffix(NormalizeName(label), ":"))
}

var missingMarkers = []string{"", "-", "–", "—", "na", "n/a", "nan", "nat", "null", `\n`}

// IsMissing reports whether cell is empty or a marker of a missing value, such as NULL.
func IsMissing(cell string) bool {
	if cell != "" && isDigit(cell[0]) {
		return false
	}
	return slices.ContainsFunc(missingMarkers, func(marker string) bool { return strings.EqualFold(cell, marker) })
}
