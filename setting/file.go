package setting

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dhtsim/dhtsim/internal/table"
)

// An Input is a data file that was read.
type Input struct {
	Name string // path of the copy, relative to the stored scenario: inputs/NAME
	Data []byte // must not be modified
}

// File reads a required key that names a data file, and returns the result of parse, or
// the zero value after an error.
//
// A document and those derived from it parse a file once for each key and variant, and
// share the result, which must not be modified. variant must encode every other input of
// parse, such as a unit.
func (s *Section) File[T any](key, variant, help string, parse func(name string, data []byte) (T, error)) T {
	var zero T
	path, ok := s.readPath(key, "the path of a file", help)
	if !ok {
		return zero
	}
	file, err := s.decoder.cache.loadFile(fileKey{path, joinPath(s.path, key), variant}, table.MaxStreamBytes, func(data []byte) (any, error) { return parse(path, data) })
	if err != nil {
		s.Errorf(key, "%w", err)
		return zero
	}
	s.recordValue(key, &node{kind: scalarNode, text: quoteScalar(s.decoder.addInput(filepath.Base(path), file.data))})
	return file.parsed.(T)
}

// readPath reads a required key that names a path. ok is false after an error, and while
// keys are being described.
func (s *Section) readPath(key, allowed, help string) (path string, ok bool) {
	given := s.declareKey(key, Key{Type: TypePath, Allowed: allowed, Help: help})
	if given == nil || given.kind != scalarNode || given.text == "" {
		s.Errorf(key, "expected %s%s", allowed, s.formatMisspellingHint(key))
		return "", false
	}
	path = given.text
	if !filepath.IsAbs(path) && given.position.directory != "." && given.position.directory != "" {
		path = given.position.directory + string(filepath.Separator) + path // Join would resolve .. before symbolic links
	}
	return path, !s.decoder.describing
}

// addInput records a data file, and returns a name for its copy that is unique in any
// letter case.
func (r *decoder) addInput(base string, data []byte) string {
	name := "inputs/" + base
	hasName := func(in Input) bool { return strings.EqualFold(in.Name, name) }
	for n := 2; slices.ContainsFunc(r.inputs, hasName); n++ {
		name = fmt.Sprintf("inputs/%d-%s", n, base)
	}
	r.inputs = append(r.inputs, Input{name, data})
	return name
}

type fileKey struct{ path, key, variant string }

type parsedFile struct {
	data   []byte
	parsed any
}

// A documentCache holds what the documents derived from one source share.
type documentCache struct {
	loads         sync.Map // from fileKey to func() (parsedFile, error)
	declaredPaths sync.Map // set of dotted keys
}

// loadFile reads and parses a file once for each key.
func (c *documentCache) loadFile(key fileKey, maxBytes int, parse func([]byte) (any, error)) (parsedFile, error) {
	load, _ := c.loads.LoadOrStore(key, sync.OnceValues(func() (file parsedFile, err error) {
		if file.data, err = table.ReadFile(key.path, maxBytes); err == nil {
			file.parsed, err = parse(file.data)
		}
		return file, err
	}))
	return load.(func() (parsedFile, error))()
}
