package setting

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// SuggestName returns the error suffix "; did you mean NAME?" with the name nearest to
// word by edit distance, or "" if none is near.
func SuggestName(word string, names []string) string {
	if name := findNearestName(word, names); name != "" {
		return "; did you mean " + name + "?"
	}
	return ""
}

func findNearestName(word string, names []string) string {
	word = strings.ToLower(word)
	best := ""
	bestDistance := max(2, len(word)/3) + 1
	for _, name := range names {
		distance := levenshtein.ComputeDistance(word, strings.ToLower(name))
		if len(word) >= 4 && strings.Contains(name, word) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(word) {
			best = name
			bestDistance = distance
		}
	}
	return best
}

// formatMisspellingHint returns an error suffix that names a given key similar to the
// missing key, or "".
func (s *Section) formatMisspellingHint(key string) string {
	if near := findNearestName(key, s.Keys()); near != "" && !strings.EqualFold(near, key) {
		return fmt.Sprintf("; is %q misspelt?", near)
	}
	return ""
}

// An unknownKeyChecker diagnoses the keys of a document that were not read.
type unknownKeyChecker struct {
	document *Document
	read     func(*Section)
	explored bool // read has been called with other documents
}

// checkSection returns an error for the first unknown key in or below s. It adds the keys
// that are declared but were not read to the decoder's effects.
func (u *unknownKeyChecker) checkSection(s *Section) error {
	for _, given := range s.given.children {
		isKnown := func() bool {
			return slices.ContainsFunc(s.knownKeys, func(key string) bool { return strings.EqualFold(key, given.key) })
		}
		if s.resolved.findIndex(given.key) >= 0 || given.kind == nullNode && isKnown() {
			continue
		}
		u.explored = true
		path := joinPath(s.path, given.key)
		reason := u.explainExcludingEnum(s, given)
		if reason == "" && (isKnown() || !strings.Contains(given.key, ".") && u.isDeclared(path)) {
			reason = "has no effect with the other keys here; " + formatRemovalHint(given, path)
		}
		switch {
		case reason == "":
			return given.position.errorf(path, "unknown key%s", s.formatUnknownKeyHint(given))
		case given.kind != nullNode:
			s.decoder.effects.addError(path, given, reason, true)
		}
	}
	for _, sub := range s.sections {
		if err := u.checkSection(sub); err != nil {
			return err
		}
	}
	return nil
}

// isDeclared reports whether read declares path for any document. A positive
// answer is cached, since every point of a sweep repeats the query.
func (u *unknownKeyChecker) isDeclared(path string) bool {
	cache := &u.document.cache.declaredPaths
	_, found := cache.Load(path)
	if !found && containsPath(DescribeKeys(u.read), path) {
		cache.Store(path, nil)
		return true
	}
	return found
}

// explainExcludingEnum returns which enumeration of s prevents given from being read, or
// "".
func (u *unknownKeyChecker) explainExcludingEnum(s *Section, given *node) string {
	path := joinPath(s.path, given.key)
	for _, c := range s.enums {
		readingOptions := slices.DeleteFunc(slices.Clone(c.options), func(option string) bool {
			return !containsPath(listDeclaredKeys(u.document.withScalar(joinPath(s.path, c.key), option), u.read), path)
		})
		selected := s.resolved.findChild(c.key).text
		if len(readingOptions) == 0 || slices.Contains(readingOptions, selected) {
			continue
		}
		hint := formatRemovalHint(given, path)
		if s.given.findChild(c.key) == nil {
			hint = "give the " + c.key + " too"
		}
		return fmt.Sprintf("%s %s does not read this key (it is for %s); %s", c.key, selected, strings.Join(readingOptions, ", "), hint)
	}
	return ""
}

func formatRemovalHint(given *node, path string) string {
	if given.position.line == 0 || strings.Contains(path, "[") { // --set cannot address a list item
		return "remove it"
	}
	return "remove it, or pass --set " + path + "=null"
}

// ListUndeclaredBlocks returns the dotted path of each block of d that is not among keys,
// although its parent is the top level or a declared block with declared keys.
func (d *Document) ListUndeclaredBlocks(keys []Key) []string {
	return d.root.appendUndeclaredBlocks(nil, "", keys)
}

func (n *node) appendUndeclaredBlocks(paths []string, parent string, keys []Key) []string {
	if !slices.ContainsFunc(keys, func(k Key) bool { block, _ := k.SplitPath(); return strings.EqualFold(block, parent) }) {
		return paths
	}
	for _, child := range n.children {
		switch path := joinPath(parent, child.key); {
		case child.kind != mappingNode:
		case containsPath(keys, path):
			paths = child.appendUndeclaredBlocks(paths, path, keys)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

func containsPath(keys []Key, path string) bool {
	return slices.ContainsFunc(keys, func(k Key) bool { return strings.EqualFold(k.Path, path) })
}

// formatUnknownKeyHint returns an error suffix with the likely cause of an unknown key.
func (s *Section) formatUnknownKeyHint(unknown *node) string {
	_, numeric := parseDecimal(strings.TrimRight(unknown.key, "%dhms"))
	switch suggestion := SuggestName(unknown.key, s.knownKeys); {
	case numeric:
		return "; a comma starts a new key, so write numbers as 0.05 and 10000"
	case strings.Contains(unknown.key, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case strings.Contains(unknown.key, ":"):
		return "; put a space after the colon"
	case strings.Contains(unknown.key, "."):
		return "; in YAML write a.b as a: {b: VALUE}"
	case suggestion != "":
		return suggestion
	case len(s.knownKeys) == 0:
		return "; this block takes none"
	}
	return "; the keys here are " + strings.Join(s.knownKeys, ", ")
}
