package graph

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// These limits bound the time and memory that a table of patterns takes.
const (
	maxVisitedLabels = 5_000_000 // summed over all queries of one Selector
	maxWildcards     = 16        // per pattern
)

// A Selector resolves the node references of one table. It is not safe for
// concurrent use.
type Selector struct {
	graph        *Graph
	labels       []string         // normalized
	nodesByName  map[string][]int // by normalized label and by vulnerability ID
	index        *labelIndex      // built for the first pattern
	visitedCount int
}

// NewSelector indexes the labels of g.
func NewSelector(g *Graph) *Selector {
	s := &Selector{graph: g, nodesByName: map[string][]int{}}
	for i, n := range g.Nodes {
		label := normalizeLabel(n.Label)
		s.labels = append(s.labels, label)
		s.nodesByName[label] = append(s.nodesByName[label], i)
		if n.Category() == Vulnerability {
			_, arguments := n.ParseFact()
			name := normalizeLabel(arguments[1])
			s.nodesByName[name] = append(s.nodesByName[name], i)
		}
	}
	return s
}

// SelectNodes returns the sorted indexes of the nodes that text lists. An item is a
// node ID, a vulnerability ID such as CVE-1999-0517, or a label in which * is a
// wildcard. Items are separated by semicolons, or by spaces and commas outside a
// label. An item that matches no node is an error.
func (s *Selector) SelectNodes(text string) ([]int, error) {
	if err := s.checkThousandsSeparator(text); err != nil {
		return nil, err
	}
	var nodes []int
	for _, part := range splitTopLevel(text, ";|") {
		items := splitTopLevel(part, " ,")
		if len(items) > 1 && s.isSingleLabel(part, items) {
			items = []string{part}
		}
		for _, item := range items {
			found := s.matchItem(item)
			if len(found) == 0 {
				return nil, s.newMatchError(item)
			}
			nodes = append(nodes, found...)
		}
	}
	if len(nodes) == 0 {
		return nil, errors.New("found nothing, expected ids, vulnerabilities or label patterns")
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

// isSingleLabel distinguishes a label that contains spaces from a list, in which
// each of items matches a node.
func (s *Selector) isSingleLabel(text string, items []string) bool {
	if strings.EqualFold(items[0], "RULE") {
		return true
	}
	return slices.ContainsFunc(items, func(item string) bool { return len(s.matchItem(item)) == 0 }) && len(s.matchItem(text)) > 0
}

// checkThousandsSeparator rejects text such as "1,234" if node 1234 exists.
func (s *Selector) checkThousandsSeparator(text string) error {
	offset := len(text) - len(",000")
	if offset < 1 || offset > 3 || text[offset] != ',' && text[offset] != '.' {
		return nil
	}
	digits := text[:offset] + text[offset+1:]
	if _, ok := parseID(digits); ok && len(s.matchItem(digits)) > 0 {
		return fmt.Errorf("found %q, where %q may be a thousands separator; write %s, or put a space between two ids", text, text[offset:offset+1], digits)
	}
	return nil
}

// newMatchError returns the reason for which matchItem found no node for item.
func (s *Selector) newMatchError(item string) error {
	switch {
	case s.visitedCount > maxVisitedLabels:
		return fmt.Errorf("the patterns up to this row visit more than %d labels in total; use fewer or narrower patterns", maxVisitedLabels)
	case strings.Count(item, "*") > maxWildcards:
		return fmt.Errorf("found %.80q, expected a pattern with at most %d wildcards", item, maxWildcards)
	}
	return fmt.Errorf("%.80q matches no node; expected an id, a vulnerability, or a complete label in which * is a wildcard", item)
}

// matchItem returns the nodes that item matches, or nil if a limit is exceeded.
// The caller must not modify the result.
func (s *Selector) matchItem(item string) (nodes []int) {
	id, isID := parseID(item)
	switch literals := strings.Split(normalizeLabel(item), "*"); {
	case s.visitedCount > maxVisitedLabels || len(literals)-1 > maxWildcards:
	case isID:
		if index, found := s.graph.FindIndex(id); found {
			nodes = []int{index}
		}
	case len(literals) == 1:
		nodes = s.nodesByName[literals[0]]
		s.visitedCount += len(nodes)
	default:
		if s.index == nil {
			s.index = newLabelIndex(s.labels)
		}
		nodes = s.index.findCandidates(literals)
		s.visitedCount += len(nodes)
		nodes = slices.DeleteFunc(nodes, func(node int) bool { return !matchesPattern(s.labels[node], literals) })
	}
	return nodes
}
