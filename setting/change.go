package setting

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Overrides reads a block whose keys are dotted paths, and returns one [Override] for
// each.
func (s *Section) Overrides(key, help string) []Override {
	given := s.declareKey(key, Key{Allowed: "a block of dotted keys and their values", Help: help})
	if given == nil {
		return nil
	}
	s.recordValue(key, cloneQuoted(given))
	if given.kind != mappingNode || len(given.children) == 0 {
		s.Errorf(key, "found %v, expected keys and their values, such as {churn.mean_session: 1h}", given)
		return nil
	}
	var overrides []Override
	for _, c := range given.children {
		path := strings.Split(c.key, ".")
		if c.kind == emptyNode || slices.Contains(path, "") || len(path) > maxDepth {
			s.Errorf(key, "found %q with %v, expected a dotted key and its value", c.key, c)
			return nil
		}
		overrides = append(overrides, Override{path, c})
	}
	return overrides
}

// A SetEvent holds the overrides that apply from a simulated time.
type SetEvent struct {
	At        time.Duration
	Overrides []Override
}

// WithSetEvents returns a copy of d with an item {at: TIME, set: OVERRIDES} for each event
// appended to the list at the top-level key.
func (d *Document) WithSetEvents(key string, events []SetEvent) (*Document, error) {
	list := &node{kind: listNode, position: d.root.position}
	if given := d.root.findChild(key); given != nil {
		list.children = slices.Clone(given.children)
	}
	for _, event := range events {
		at := &node{kind: scalarNode, key: "at", text: FormatDuration(event.At), position: list.position}
		set := &node{kind: mappingNode, key: "set", position: list.position}
		for _, o := range event.Overrides {
			value := *o.value
			value.key = o.Key()
			set.children = append(set.children, &value)
		}
		list.children = append(list.children, &node{kind: mappingNode, children: []*node{at, set}, position: list.position})
	}
	return d.WithOverrides(Override{[]string{key}, list})
}

// cloneQuoted returns a deep copy of n whose scalars are in stored form.
func cloneQuoted(n *node) *node {
	c := &node{kind: n.kind, key: n.key, text: quoteScalar(n.text)}
	if _, isNumber := parseDecimal(strings.TrimRight(n.text, "%dhms")); isNumber {
		c.text = n.text
	}
	if n.kind == nullNode {
		c.kind = scalarNode
		c.text = "null"
	}
	for _, child := range n.children {
		c.children = append(c.children, cloneQuoted(child))
	}
	return c
}

// SetError records err, which must include its own position, unless an error is already
// recorded.
func (s *Section) SetError(err error) {
	if s.decoder.err == nil {
		s.decoder.err = err
	}
}

// HasError reports whether reading has failed, or only describes the keys. A read function
// may then skip expensive validation.
func (s *Section) HasError() bool { return s.decoder.err != nil || s.decoder.describing }

// DiffKeys returns the sorted dotted keys whose values differ between r and other,
// including keys that only one of them has.
func (r *ResolvedConfig) DiffKeys(other *ResolvedConfig) []string {
	keys := appendDiffKeys(nil, "", r.root, other.root)
	slices.Sort(keys)
	return keys
}

// appendDiffKeys appends the keys at or below path whose values differ between a and b.
func appendDiffKeys(keys []string, path string, a, b *node) []string {
	if a.kind == scalarNode && b.kind == scalarNode && a.text != b.text {
		return append(keys, path)
	}
	if a.kind == mappingNode && b.kind == mappingNode && slices.EqualFunc(a.children, b.children, func(x, y *node) bool { return x.key == y.key }) {
		for i, child := range a.children {
			if !equalNodes(child, b.children[i]) {
				keys = appendDiffKeys(keys, joinPath(path, child.key), child, b.children[i])
			}
		}
		return keys
	}
	values := map[string]string{}
	otherValues := map[string]string{}
	a.collectScalars(path, values)
	b.collectScalars(path, otherValues)
	all := maps.Clone(values)
	maps.Copy(all, otherValues)
	for key := range all {
		if values[key] != otherValues[key] {
			keys = append(keys, key)
		}
	}
	return keys
}

func equalNodes(a, b *node) bool {
	return a.kind == b.kind && a.key == b.key && a.text == b.text && slices.EqualFunc(a.children, b.children, equalNodes)
}

// collectScalars adds the text of each scalar below n to values, by dotted path.
func (n *node) collectScalars(path string, values map[string]string) {
	if n.kind == scalarNode {
		values[path] += n.text + "\n" // the items of a list share a path
	}
	for _, c := range n.children {
		c.collectScalars(joinPath(path, c.key), values)
	}
}

// CountOrFraction reads an integer from 0 to maxCount, or a fraction of total, which
// it rounds to the nearest integer. 1 is a count; 100% and 1.0 are fractions.
func (s *Section) CountOrFraction(key string, total, maxCount int, help string) int {
	parse := func(text string) (int, bool) {
		if count, ok := parseCount(text); ok {
			return count, 0 <= count && count <= maxCount
		}
		exact, ok := parseFraction(text)
		if !ok {
			return 0, false
		}
		fraction, _ := exact.Float64()
		return int(math.Round(fraction * float64(total))), true
	}
	declaration := Key{Allowed: "an integer from 0 to " + strconv.Itoa(maxCount) + ", or a fraction such as 0.3 or 30%", Help: help}
	// The text is stored as written, so that a fraction follows a changed total.
	text := s.readScalar(key, "0", declaration, func(text string) (string, bool) {
		_, ok := parse(text)
		return text, ok
	}, func(text string) string { return text })
	count, _ := parse(text)
	return count
}
