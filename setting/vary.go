package setting

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// MaxPoints limits the number of points of a sweep, and so the values of one key.
const MaxPoints = 100_000

// A Variation is a key with the values that it takes in a sweep.
type Variation struct {
	Key    string     // dotted, in lower case
	Values []Override // at least one; all distinct

	cache *documentCache // nil if the values come from a flag
}

// ParseVariation parses KEY=A,B,C, where each item is YAML or a range
// FROM:TO:STEP. Errors and paths are as for [ParseOverride].
func ParseVariation(source, assignment string) (Variation, error) {
	origin := position{source: source}
	key, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return Variation{}, origin.errorf("", "expected KEY=A,B,C or KEY=FROM:TO:STEP, such as malice.drop.share=0:0.3:0.1")
	}
	items, err := parseYAML(origin, "["+text+"\n]")
	if err != nil {
		return Variation{}, err
	}
	v, err := newVariation(key, items)
	if err != nil {
		return Variation{}, origin.errorf("", "%w", err)
	}
	return v, nil
}

// Variations reads a block whose keys are dotted paths, each with a list of values or a
// range. The paths are validated only when the values are applied.
func (s *Section) Variations(key, help string) []Variation {
	variations := s.ValueLists(key, help)
	points := 1
	for _, v := range variations {
		if len(v.Values) > MaxPoints/points {
			s.Section(key, help).Errorf(v.Key, "with these %d values the sweep is past the limit of %d points", len(v.Values), MaxPoints)
			return nil
		}
		points *= len(v.Values)
	}
	return variations
}

// ValueLists is like [Section.Variations], with no limit on the number of combinations.
func (s *Section) ValueLists(key, help string) []Variation {
	given := s.declareKey(key, Key{Default: "{}", Allowed: "a block of `KEY: [A, B]` or `KEY: FROM:TO:STEP`", Help: help})
	block := s.openSubsection(joinPath(s.path, key), given)
	s.recordValue(key, block.resolved)
	var variations []Variation
	valueCount := 0
	for _, path := range block.Keys() {
		items := block.given.findChild(path)
		v, err := newVariation(path, items)
		if err != nil {
			block.Errorf(path, "%w", err)
			return nil
		}
		if valueCount += len(v.Values); valueCount > 2*MaxPoints {
			block.Errorf(path, "the block has more than the limit of %d values", 2*MaxPoints)
			return nil
		}
		v.cache = s.decoder.cache
		variations = append(variations, v)
		block.recordValue(path, &node{kind: scalarNode, text: formatFlow(items, nil)})
	}
	return variations
}

func newVariation(key string, items *node) (Variation, error) {
	path := strings.Split(strings.ToLower(strings.TrimSpace(key)), ".")
	if slices.Contains(path, "") || len(path) > maxDepth {
		return Variation{}, errors.New("expected a dotted key, such as malice.drop.share")
	}
	given := items.children
	switch items.kind {
	case scalarNode:
		if !isRange(items) {
			return Variation{}, fmt.Errorf("found %v, expected a list such as [A, B] or a range FROM:TO:STEP", items)
		}
		given = []*node{items}
	case mappingNode:
		return Variation{}, errors.New("found a block of keys, expected a list of values; write the key with dots, such as malice.drop.share: [A, B]")
	}
	values, err := expandRanges(given)
	if err != nil {
		return Variation{}, err
	}
	v := Variation{Key: strings.Join(path, ".")}
	for _, value := range values {
		v.Values = append(v.Values, Override{path, value})
	}
	if len(given) == 1 { // the values of one range are distinct
		return v, nil
	}
	return v, checkDistinct(values)
}

func checkDistinct(values []*node) error {
	seen := map[string]bool{}
	for _, value := range values {
		canonical := formatCanonical(value)
		if seen[canonical] {
			return fmt.Errorf("the value %.60s is given twice", formatFlow(value, nil))
		}
		seen[canonical] = true
	}
	return nil
}

// formatCanonical returns the same text for values that differ only in notation, such as
// 0.1 and 10%.
func formatCanonical(value *node) string {
	text := formatFlow(value, nil)
	if q, ok := parseQuantity(text); ok {
		return q.formatCanonical()
	}
	return text
}

// CanonicalValue is like [Override.Value], but equal for quantities that differ only in
// notation, such as 0.1 and 10%.
func (o Override) CanonicalValue() string { return formatCanonical(o.value) }

// expandRanges replaces each range in items by its values.
func expandRanges(items []*node) ([]*node, error) {
	var values []*node
	for _, item := range items {
		switch {
		case item.kind == emptyNode:
			return nil, errors.New("a value is empty; write null to remove the key, or {} for a block of defaults")
		case isRange(item):
			steps, err := expandRange(item, MaxPoints-len(values))
			if err != nil {
				return nil, err
			}
			values = append(values, steps...)
		default:
			values = append(values, item)
		}
	}
	if len(values) == 0 {
		return nil, errors.New("found no values, expected at least one")
	}
	return values, nil
}

// FormatValues returns the values as one-line YAML for [ParseOverride]. A path that has
// already been loaded is made relative to the working directory.
func (v Variation) FormatValues() []string {
	loadedPaths := map[string]bool{}
	if v.cache != nil {
		for key := range v.cache.loads.Range {
			loadedPaths[key.(fileKey).path] = true
		}
	}
	texts := make([]string, len(v.Values))
	for i, o := range v.Values {
		texts[i] = formatFlow(o.value, loadedPaths)
	}
	return texts
}

// SetKey returns an override that assigns a scalar to a dotted key.
func SetKey(key, text string) Override {
	return Override{strings.Split(key, "."), &node{kind: scalarNode, text: text}}
}

// RemoveKey returns an override that removes a dotted key.
func RemoveKey(key string) Override { return Override{strings.Split(key, "."), &node{kind: nullNode}} }

// Value returns the override's value as YAML on one line.
func (o Override) Value() string { return formatFlow(o.value, nil) }

// plainValuePattern matches text that needs no quotes. It excludes the first characters of
// spreadsheet formulas.
var plainValuePattern = regexp.MustCompile(`^[\pL\pN_./]([\pL\pN_./% -]*[\pL\pN_./%])?$`)

// formatFlow formats n as one-line YAML. A scalar that names one of loadedPaths is
// prefixed with its directory.
func formatFlow(n *node, loadedPaths map[string]bool) string {
	var parts []string
	for _, c := range n.children {
		part := formatFlow(c, loadedPaths)
		if n.kind == mappingNode {
			part = quoteScalar(c.key) + ": " + part
		} else if c.kind == emptyNode {
			part = "{}" // an empty item is read as an empty block
		}
		parts = append(parts, part)
	}
	switch n.kind {
	case nullNode:
		return "null"
	case listNode:
		return "[" + strings.Join(parts, ", ") + "]"
	case emptyNode:
		return ""
	case mappingNode:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	text := n.text
	if path := n.position.directory + string(filepath.Separator) + text; loadedPaths[path] {
		text = path
	}
	if plainValuePattern.MatchString(text) && !strings.EqualFold(text, "null") && !strings.HasPrefix(text, "...") || decimalPattern.MatchString(text) {
		return text
	}
	return quoteScalar(text)
}
