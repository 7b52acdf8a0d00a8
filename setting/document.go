package setting

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A Document is a parsed settings file. It is immutable, and safe for concurrent use.
type Document struct {
	root  *node
	cache *documentCache // shared with derived documents
}

// Open reads and parses a YAML file.
func Open(path string) (*Document, error) {
	data, err := table.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse parses YAML. Errors refer to it by name, and its paths are relative to the
// directory of name.
func Parse(name string, data []byte) (*Document, error) {
	text, err := table.DecodeText(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	root, err := parseYAML(position{source: name, line: 1, directory: filepath.Dir(name)}, text)
	if err != nil {
		return nil, err
	}
	if root.kind != mappingNode {
		return nil, root.position.errorf("", "found %v, expected lines of KEY: VALUE", root)
	}
	return &Document{root: root, cache: new(documentCache)}, nil
}

// An Override replaces the entire value at a key. A null value removes the key.
type Override struct {
	path  []string
	value *node
}

// ParseOverride parses KEY=VALUE, where KEY is a dotted path and VALUE is YAML. Errors
// refer to it by source, such as "--set seed=3". Its paths are relative to the working
// directory.
func ParseOverride(source, assignment string) (Override, error) {
	origin := position{source: source}
	key, text, ok := strings.Cut(assignment, "=")
	path := strings.Split(strings.TrimSpace(key), ".")
	if !ok || slices.Contains(path, "") || len(path) > maxDepth {
		return Override{}, origin.errorf("", "expected KEY=VALUE, such as malice.drop.share=0.1")
	}
	value, err := parseYAML(origin, text)
	if err != nil {
		return Override{}, err
	}
	if value.kind == emptyNode {
		return Override{}, origin.errorf(key, "found no value; write null to remove a key, or {} for a block of defaults")
	}
	return Override{path, value}, nil
}

// Key returns the dotted path that the override replaces, in lower case.
func (o Override) Key() string { return strings.ToLower(strings.Join(o.path, ".")) }

// WithOverrides returns a copy of d with the overrides applied in order. Unchanged values
// are shared with d.
func (d *Document) WithOverrides(overrides ...Override) (*Document, error) {
	root := d.root
	for _, o := range overrides {
		var err error
		if root, err = o.applyTo(root, 0); err != nil {
			return nil, err
		}
	}
	return &Document{root: root, cache: d.cache}, nil
}

// WithoutKey returns a copy of d without the given top-level key.
func (d *Document) WithoutKey(key string) *Document {
	root := *d.root
	root.children = slices.DeleteFunc(slices.Clone(root.children), func(c *node) bool { return strings.EqualFold(c.key, key) })
	return &Document{root: &root, cache: d.cache}
}

// WithOnlyKey returns a copy of d with only the given top-level key.
func (d *Document) WithOnlyKey(key string) *Document {
	root := *d.root
	root.children = slices.DeleteFunc(slices.Clone(root.children), func(c *node) bool { return !strings.EqualFold(c.key, key) })
	return &Document{root: &root, cache: d.cache}
}

// MapScalars returns a copy of the document in which convert has replaced the text
// of each scalar. Its path argument is dotted, in lower case, and has no list indexes.
func (d *Document) MapScalars(convert func(path, text string) string) *Document {
	return &Document{root: d.root.mapScalars("", convert), cache: d.cache}
}

func (n *node) mapScalars(path string, convert func(path, text string) string) *node {
	mapped := *n
	if n.kind == scalarNode {
		mapped.text = convert(path, n.text)
	}
	mapped.children = nil
	for _, child := range n.children {
		mapped.children = append(mapped.children, child.mapScalars(joinPath(path, strings.ToLower(child.key)), convert))
	}
	return &mapped
}

// applyTo returns a copy of block, which is the value at o.path[:depth], with o applied.
func (o Override) applyTo(block *node, depth int) (*node, error) {
	if block.kind == scalarNode || block.kind == listNode {
		return nil, o.value.position.errorf(strings.Join(o.path[:depth], "."), "holds %v, which has no keys; set its entire value", block)
	}
	key := o.path[depth]
	isLast := depth == len(o.path)-1
	changed := *block
	changed.kind = mappingNode
	changed.children = slices.Clone(block.children)
	i := block.findIndex(key)
	old := block.findChild(key)
	value := new(*o.value)
	switch {
	case value.kind == nullNode && old == nil:
		// The null is kept, so that a misspelt key is reported as unknown.
	case value.kind == nullNode && isLast:
		changed.children = slices.Delete(changed.children, i, i+1)
		return &changed, nil
	case !isLast:
		if old == nil {
			old = &node{position: value.position}
		}
		var err error
		if value, err = o.applyTo(old, depth+1); err != nil {
			return nil, err
		}
	}
	value.key = key
	if i < 0 {
		changed.children = append(changed.children, value)
	} else {
		changed.children[i] = value
	}
	return &changed, nil
}

// Read is like [Document.Resolve], and also returns an error if a key is ineffective.
func (d *Document) Read(read func(*Section)) (*ResolvedConfig, error) {
	resolved, err := d.Resolve(read)
	if err != nil {
		return nil, err
	}
	return resolved, resolved.Effects.Check()
}

// Resolve calls read with the top-level section, and returns the resolved values
// or the first error. An unknown key is an error; the caller checks the result's
// Effects for ineffective ones. To diagnose an unread key, Resolve also calls read
// on modified documents, but the last call is always on d.
func (d *Document) Resolve(read func(*Section)) (*ResolvedConfig, error) {
	r := &decoder{cache: d.cache}
	top := r.decodeRoot(d.root, read)
	checker := unknownKeyChecker{document: d, read: read}
	if r.err == nil {
		r.err = checker.checkSection(top)
	}
	if r.err != nil {
		return nil, r.err
	}
	if checker.explored {
		(&decoder{cache: d.cache}).decodeRoot(d.root, read)
	}
	return &ResolvedConfig{Inputs: r.inputs, Effects: r.effects, root: top.resolved}, nil
}
