package setting

import (
	"fmt"
	"slices"
	"strings"
)

type nodeKind uint8

const (
	nullNode  nodeKind = iota // null
	emptyNode                 // a key with no value
	scalarNode
	mappingNode
	listNode
)

// A node is a YAML value. It is immutable once parsed, so documents share it.
type node struct {
	kind     nodeKind
	key      string // in the parent mapping
	text     string // of a scalar, as written
	children []*node
	position position
}

// A position is the source location of a value.
type position struct {
	source    string // a file's name, or a flag with its argument
	line      int    // 0 for a flag
	directory string // base of relative paths
}

func (p position) errorf(key, format string, args ...any) error {
	prefix := p.source
	if p.line > 0 {
		prefix = fmt.Sprintf("%s:%d", prefix, p.line)
	}
	if key != "" {
		prefix += ": " + key
	}
	return fmt.Errorf("%s: %w", prefix, fmt.Errorf(format, args...))
}

// findIndex returns the index of the child with the given key, in any letter case, or -1.
func (n *node) findIndex(key string) int {
	return slices.IndexFunc(n.children, func(c *node) bool { return len(c.key) == len(key) && strings.EqualFold(c.key, key) })
}

// findChild returns the value at key, or nil if it is missing or null.
func (n *node) findChild(key string) *node {
	if i := n.findIndex(key); i >= 0 && n.children[i].kind != nullNode {
		return n.children[i]
	}
	return nil
}

// String describes the node, for "found …" in an error.
func (n *node) String() string {
	switch n.kind {
	case scalarNode:
		return fmt.Sprintf("%.60q", n.text)
	case mappingNode:
		return "a block of keys"
	case listNode:
		return "a list"
	default:
		return "no value"
	}
}

func joinPath(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
