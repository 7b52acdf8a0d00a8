package graph

import (
	"index/suffixarray"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// normalizeLabel folds letter case and whitespace, and removes single quotes and
// the space after a comma.
func normalizeLabel(label string) string {
	return strings.ReplaceAll(strings.ReplaceAll(table.NormalizeName(label), "'", ""), ", ", ",")
}

// A labelIndex finds the candidates for a pattern without a linear scan, which
// would take quadratic time for a table with one pattern per host.
type labelIndex struct {
	suffixes *suffixarray.Index // of all labels, each between two delimiters
	offsets  []int              // of the delimiter before each label
}

const labelDelimiter = "\x00"

func newLabelIndex(labels []string) *labelIndex {
	offsets := make([]int, len(labels))
	offset := 0
	for i, label := range labels {
		offsets[i] = offset
		offset += len(labelDelimiter) + len(label)
	}
	return &labelIndex{suffixarray.New([]byte(labelDelimiter + strings.Join(labels, labelDelimiter) + labelDelimiter)), offsets}
}

// findCandidates returns the index of the enclosing label for each occurrence of
// the least frequent of literals, the parts of a pattern between its wildcards.
func (x *labelIndex) findCandidates(literals []string) []int {
	literals = slices.Clone(literals)
	literals[0] = labelDelimiter + literals[0]
	literals[len(literals)-1] += labelDelimiter
	literals = slices.DeleteFunc(literals, func(literal string) bool { return literal == "" })
	for limit := 4; ; limit *= 4 {
		for _, literal := range literals {
			if found := x.suffixes.Lookup([]byte(literal), limit); len(found) < limit {
				for i, offset := range found {
					next, _ := slices.BinarySearch(x.offsets, offset+1)
					found[i] = next - 1 // the final delimiter maps to the last label
				}
				return found
			}
		}
	}
}

// matchesPattern reports whether label consists of literals, at least two, with
// arbitrary text between them.
func matchesPattern(label string, literals []string) bool {
	rest, ok := strings.CutPrefix(label, literals[0])
	for i := 1; ok && i < len(literals)-1; i++ {
		_, rest, ok = strings.Cut(rest, literals[i])
	}
	return ok && strings.HasSuffix(rest, literals[len(literals)-1])
}
