package problem

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/setting"
)

// A decoder extracts typed values from nodes. It stores the first error and then
// returns zero values, so that callers check for an error once.
type decoder struct {
	fileName   string
	mergeCount int
	// The last number with a decimal comma, and the last of the form 1.500.
	commaNumber, groupedNumber *yaml.Node
	err                        error
}

// errorf records an error at node's line. label names the value, such as `step "a": after`.
func (d *decoder) errorf(node *yaml.Node, label, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s:%d: %s: %s", d.fileName, node.Line, label, fmt.Sprintf(format, args...))
	}
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func describeNode(node *yaml.Node) string {
	switch {
	case node.Kind == yaml.MappingNode:
		return "a mapping"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case isNull(node):
		return "no value"
	}
	return fmt.Sprintf("%.60q", node.Value)
}

// decodeList returns the items of a list. A nil node is an empty list.
func (d *decoder) decodeList(node *yaml.Node, label string, maxItems int) []*yaml.Node {
	if node == nil || d.err != nil {
		return nil
	}
	switch node = resolveAlias(node); {
	case node.Kind != yaml.SequenceNode:
		d.errorf(node, label, "found %s, expected a list", describeNode(node))
	case len(node.Content) > maxItems:
		d.errorf(node, label, "found %d entries, more than the limit of %d", len(node.Content), maxItems)
	default:
		return node.Content
	}
	return nil
}

func (d *decoder) decodeString(node *yaml.Node, label string) string {
	node = resolveAlias(node)
	if node.Kind != yaml.ScalarNode || isNull(node) || node.Value == "" || len(node.Value) > maxStringBytes {
		d.errorf(node, label, "found %s, expected a string of 1 to %d bytes", describeNode(node), maxStringBytes)
	}
	return node.Value
}

// A mapping is a YAML mapping with a fixed set of case-insensitive keys.
type mapping struct {
	*decoder
	node   *yaml.Node
	label  string // its name in errors
	keys   []string
	values []*yaml.Node // parallel to keys
}

func (d *decoder) decodeMapping(node *yaml.Node, label string, keys ...string) mapping {
	m := mapping{d, resolveAlias(node), label, keys, make([]*yaml.Node, len(keys))}
	m.collectValues(m.node, 0)
	return m
}

// collectValues stores the values of node, and then those of the mappings that it
// merges with <<. The first value of a key has precedence.
func (m mapping) collectValues(node *yaml.Node, mergeDepth int) {
	if node.Kind != yaml.MappingNode {
		m.errorf(node, m.label, "found %s, expected the keys %s", describeNode(node), strings.Join(m.keys, ", "))
	}
	var seenMask uint // one bit per key
	var merged []*yaml.Node
	for i := 0; i < len(node.Content) && m.err == nil; i += 2 {
		key := node.Content[i]
		value := resolveAlias(node.Content[i+1])
		switch index := slices.Index(m.keys, strings.ToLower(key.Value)); {
		case key.Tag == "!!merge" && merged != nil:
			m.errorf(key, m.label, "duplicate key <<; write <<: [*a, *b]")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode && len(value.Content) > 0:
			merged = value.Content
		case key.Tag == "!!merge":
			merged = []*yaml.Node{value}
		case index < 0 && table.IsNumber(key.Value):
			m.errorf(key, m.label, "unknown key %s; a comma starts a new key, so write numbers as 0.5 and 1500", describeNode(key))
		case index < 0:
			hint := setting.SuggestName(fmt.Sprintf("%.60s", key.Value), m.keys)
			m.errorf(key, m.label, "unknown key %s%s", describeNode(key), cmp.Or(hint, "; expected one of "+strings.Join(m.keys, ", ")))
		case seenMask&(1<<index) != 0:
			m.errorf(key, m.label, "duplicate key %s", m.keys[index])
		default:
			seenMask |= 1 << index
			m.values[index] = cmp.Or(m.values[index], value)
		}
	}
	for _, source := range merged {
		m.mergeCount++
		if mergeDepth == maxMergeDepth || m.mergeCount > maxMerges {
			m.errorf(node, m.label, "merge keys nest deeper than %d levels, or number more than %d", maxMergeDepth, maxMerges)
		}
		if m.err == nil {
			m.collectValues(resolveAlias(source), mergeDepth+1)
		}
	}
}

// getOptional returns the value of key, or nil if it is absent or null.
func (m mapping) getOptional(key string) *yaml.Node {
	if node := m.values[slices.Index(m.keys, key)]; node != nil && !isNull(node) {
		return node
	}
	return nil
}

// getRequired returns the value of key. If there is none, it records an error and
// returns a non-nil placeholder.
func (m mapping) getRequired(key string) *yaml.Node {
	node := m.getOptional(key)
	if node == nil {
		m.errorf(m.node, m.label, "%s is missing", key)
		return m.node
	}
	return node
}

func (m mapping) getString(key string) string {
	return m.decodeString(m.getRequired(key), m.label+": "+key)
}

// A numberRange is the closed interval of a number's valid values.
type numberRange struct {
	min, max    float64
	description string
}

// The maximum of 1e100 keeps every sum finite.
var (
	nonNegativeRange = numberRange{0, 1e100, "a number from 0 to 1e100"}
	positiveRange    = numberRange{math.SmallestNonzeroFloat64, 1e100, "a number above 0, up to 1e100"}
	securityRange    = numberRange{0, MaxSecurity, "a number of bits from 0 to 256"}
)

func (m mapping) getNumber(key string, valid numberRange) float64 {
	return m.parseNumber(m.getRequired(key), key, valid)
}

// getNumberOr returns fallback if key is absent. An empty value is an error, but an
// explicit null is accepted for an unlimited capacity, whose fallback is +Inf.
func (m mapping) getNumberOr(key string, fallback float64, valid numberRange) float64 {
	node := m.values[slices.Index(m.keys, key)]
	if node == nil || isNull(node) && node.Value != "" && math.IsInf(fallback, 1) {
		return fallback
	}
	return m.parseNumber(node, key, valid)
}

var groupedNumberPattern = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)

// parseNumber accepts a decimal comma and a trailing separator, as scenarios do.
func (m mapping) parseNumber(node *yaml.Node, key string, valid numberRange) float64 {
	if m.err != nil {
		return 0
	}
	text := strings.TrimRight(strings.TrimSpace(node.Value), ",;")
	if strings.Contains(text, ",") {
		m.commaNumber = node
		text = table.ReplaceDecimalComma(text)
	} else if groupedNumberPattern.MatchString(text) {
		m.groupedNumber = node
	}
	switch value, err := strconv.ParseFloat(text, 64); {
	case strings.Contains(text, ","):
		m.errorf(node, m.label+": "+key, "found %s, expected one number, with a decimal point and no thousands separator", describeNode(node))
	case err != nil || len(node.Value) > maxStringBytes || strings.Trim(text, "0123456789+-.eE") != "" || value < valid.min || value > valid.max:
		m.errorf(node, m.label+": "+key, "found %s, expected %s", describeNode(node), valid.description)
	case m.commaNumber != nil && m.groupedNumber != nil:
		m.errorf(node, m.label+": "+key, "%s on line %d may have a thousands separator, since %s on line %d has a decimal comma; use one decimal separator, and none for thousands",
			m.groupedNumber.Value, m.groupedNumber.Line, m.commaNumber.Value, m.commaNumber.Line)
	default:
		return math.Abs(value) // normalizes -0
	}
	return 0
}

// An idIndex maps the ids of one list to their indexes.
type idIndex struct {
	kind    string // such as "step"
	indexes map[string]int
	ids     []string
	lines   []int
}

func newIDIndex(kind string) *idIndex { return &idIndex{kind: kind, indexes: map[string]int{}} }

// decodeEntry decodes the list's next item, which has an id in addition to keys.
func (x *idIndex) decodeEntry(d *decoder, node *yaml.Node, keys ...string) (entry mapping, id string) {
	entry = d.decodeMapping(node, x.formatLabel(resolveAlias(node)), append([]string{"id"}, keys...)...)
	id = entry.getString("id")
	if first, exists := x.indexes[id]; exists {
		d.errorf(node, entry.label, "duplicate id, first used on line %d", x.lines[first])
	}
	x.indexes[id] = len(x.ids)
	x.ids = append(x.ids, id)
	x.lines = append(x.lines, node.Line)
	return entry, id
}

// formatLabel names the list's next item in errors: by its id, or else by its position.
func (x *idIndex) formatLabel(node *yaml.Node) string {
	for i := 1; i < len(node.Content); i += 2 {
		if id := node.Content[i].Value; strings.EqualFold(node.Content[i-1].Value, "id") && id != "" && len(id) <= maxStringBytes {
			return x.kind + " " + strconv.Quote(id)
		}
	}
	return x.kind + " " + strconv.Itoa(len(x.ids)+1)
}

// resolveID returns the index of the id in node.
func (x *idIndex) resolveID(d *decoder, node *yaml.Node, label string) int {
	id := d.decodeString(node, label)
	index, exists := x.indexes[id]
	if !exists && d.err == nil {
		d.errorf(node, label, "unknown %s %q%s", x.kind, id, setting.SuggestName(id, x.ids[:min(len(x.ids), MaxSteps)]))
	}
	return index
}
