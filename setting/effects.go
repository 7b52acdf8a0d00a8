package setting

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Effects has an entry for each lower-case dotted key that a document gives: nil
// if the key can affect the run, and otherwise the reason why it cannot. An
// ineffective key that has its default value has no entry.
type Effects map[string]*IneffectiveKeyError

// An IneffectiveKeyError reports a key whose value cannot affect the run.
type IneffectiveKeyError struct {
	Unread bool // the key was never read, as opposed to [Section.MarkIneffective]
	InFile bool // the entire value comes from a file, and no part from an override flag
	error
}

// Merge adds the entries of other, which describes another point of a sweep or
// another phase of a run. A key is effective if it is effective in either.
func (e Effects) Merge(other Effects) {
	for path, err := range other {
		if _, found := e[path]; !found || err == nil {
			e[path] = err
		}
	}
}

// Check returns the error of the first ineffective key in sorted order, or nil.
func (e Effects) Check() error {
	for _, path := range slices.Sorted(maps.Keys(e)) {
		if err := e[path]; err != nil {
			return err
		}
	}
	return nil
}

// MarkIneffective records that key, which has been read, cannot affect the run.
// The key "" stands for the block itself. The formatted reason completes the
// message "has no effect: ". The call does nothing to a key that is absent or has
// its default value, since a stored scenario lists every default.
//
// Unlike after [Section.Errorf], the run may still execute: in a sweep, the key
// may affect another point. The caller must return a result that can run.
func (s *Section) MarkIneffective(key, format string, args ...any) {
	path := joinPath(s.path, key)
	given := s.given
	if key != "" {
		given = given.findChild(key)
	}
	previous, found := s.decoder.effects[strings.ToLower(path)]
	switch {
	case !found || previous != nil || given == nil:
	case slices.Contains(s.defaultKeys, key):
		delete(s.decoder.effects, strings.ToLower(path))
	default:
		reason := "has no effect: " + fmt.Sprintf(format, args...) + "; " + formatRemovalHint(given, path)
		s.decoder.effects.addError(path, given, reason, false)
	}
}

// addKey records path as effective, unless it already has an entry.
func (e Effects) addKey(path string) {
	path = strings.ToLower(path)
	if _, found := e[path]; !found {
		e[path] = nil
	}
}

func (e Effects) addError(path string, given *node, reason string, unread bool) {
	e[strings.ToLower(path)] = &IneffectiveKeyError{Unread: unread, InFile: given.isFromFile(), error: given.position.errorf(path, "%s", reason)}
}

// isFromFile reports whether n and all its descendants were parsed from a file.
func (n *node) isFromFile() bool {
	return n.position.line > 0 && !slices.ContainsFunc(n.children, func(child *node) bool { return !child.isFromFile() })
}
