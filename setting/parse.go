package setting

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/dhtsim/dhtsim/internal/table"
)

// MaxBytes limits the size of a document. Only a long list of events approaches it.
const MaxBytes = 8 << 20

// These limits bound the time to reject any input.
const (
	// With every alias expanded, a document may have baseValues keys and values, or one
	// for every three bytes up to maxValues.
	baseValues = 10_000
	maxValues  = 1_000_000

	maxBlockKeys = 1000
	maxDepth     = 32
	maxKeyBytes  = 200
)

var (
	insignificantTab = regexp.MustCompile(`(?m)^ *\t[ \t]*(#|$)`)
	versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)
	// Format version 1 accepts a:{b: 1} and {a: 1}#comment, which are not YAML.
	missingSpace  = regexp.MustCompile(`(\w:)([{[])|([]}])(#)`)
	surrogatePair = regexp.MustCompile(`(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}`)
)

// normalizeYAML rewrites what YAML 1.2 allows and the library rejects: a tab before a
// comment or the end of a line, the version directive, and JSON's surrogate pairs.
func normalizeYAML(text string) string {
	text = insignificantTab.ReplaceAllString(text, "$1")
	text = versionDirective.ReplaceAllString(text, "%YAML 1.1")
	return surrogatePair.ReplaceAllStringFunc(text, func(pair string) string {
		character, _ := jsontext.AppendUnquote(nil, `"`+strings.ToLower(pair)+`"`) // the pattern admits only valid pairs
		return string(character)
	})
}

// parseYAML parses text, which must hold at most one document. origin has line 1 for a
// file and line 0 for a flag.
func parseYAML(origin position, text string) (*node, error) {
	if len(text) > MaxBytes {
		return nil, origin.errorf("", "larger than the limit of %s", table.FormatSize(MaxBytes))
	}
	// The library has no such limit, and allocates every value before convertNode counts any.
	if strings.Count(text, ",")+strings.Count(text, "\n") > maxValues {
		return nil, origin.errorf("", "more than the limit of %d lines and commas", maxValues)
	}
	c := converter{origin: origin, maxValueCount: min(max(baseValues, len(text)/3), maxValues), rejectsComments: origin.line == 0 && !strings.Contains(text, "\n")}
	root := &node{kind: emptyNode, position: origin}
	decoder := yaml.NewDecoder(strings.NewReader(normalizeYAML(text)))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			if spaced := missingSpace.ReplaceAllString(text, "$1$3 $2$4"); spaced != text {
				return parseYAML(origin, spaced)
			}
			return nil, c.wrapSyntaxError(text, err)
		}
		converted, err := c.convertNode(document.Content[0], "", 0)
		switch {
		case err != nil:
			return nil, err
		case root.kind == emptyNode:
			root = converted
		case converted.kind != emptyNode:
			return nil, converted.position.errorf("", "a second YAML document starts here; a file may have only one")
		}
	}
}

// SyntaxErrorHint returns "; HINT" with the likely fix for a YAML syntax error with
// the given message at a line of text, or "" if there is none. Line 0 stands for a flag.
func SyntaxErrorHint(text string, line int, message string) string {
	lines := strings.Split(text, "\n")
	switch text := lines[min(max(line, 1), len(lines))-1]; {
	case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
		return "; indent with spaces, not tabs"
	case strings.HasPrefix(text, "```"):
		return "; remove the Markdown fence"
	case strings.Contains(text, "\u00a0"):
		return "; the line has a no-break space, so retype its spaces"
	case line > 0 && !strings.ContainsAny(text, ":{}[]"):
		return "; the line is not KEY: VALUE, so start it with # if it is a title or a note"
	case strings.Contains(message, "escape"), strings.Contains(message, "hexadecimal"):
		return "; put text with a backslash in single quotes"
	case line > 0 && strings.Contains(message, "not allowed in this context"):
		return "; check the indentation of this line and the previous one, and quote text that has a colon"
	}
	return ""
}

// A converter turns the YAML nodes of one source into nodes. It keeps scalars as
// text, since the library would read 010 as 8 and 10.7 as the integer 10.
type converter struct {
	origin          position
	rejectsComments bool // in a one-line flag, # is more likely part of the value
	valueCount      int
	maxValueCount   int
}

// getPosition returns the position of a line of the source.
func (c *converter) getPosition(line int) position {
	p := c.origin
	if p.line > 0 {
		p.line = max(line, 1)
	}
	return p
}

func (c *converter) wrapSyntaxError(text string, err error) error {
	loadErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return c.origin.errorf("", "not valid YAML: %w", err)
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	line := min(max(loadErr.Mark.Line, 1), len(lines))
	switch {
	case strings.Contains(loadErr.Message, "expected ':'"):
		line = loadErr.ContextMark.Line
	case strings.Contains(loadErr.Message, "mapping values are not allowed"):
		// A line without ": " is parsed as the start of a scalar, which fails at the next key.
		for i := line - 2; i >= 0 && !strings.Contains(lines[i]+" ", ": "); i-- {
			if content := strings.TrimSpace(lines[i]); content != "" && content[0] != '#' && content != "---" {
				line = i + 1
			}
		}
	}
	p := c.getPosition(line)
	return p.errorf("", "not valid YAML: %s%s", loadErr.Message, SyntaxErrorHint(text, p.line, loadErr.Message))
}

func (c *converter) convertNode(source *yaml.Node, path string, depth int) (*node, error) {
	n := &node{position: c.getPosition(source.Line)}
	if source.Kind == yaml.AliasNode {
		source = source.Alias
	}
	c.valueCount++
	switch {
	case c.valueCount > c.maxValueCount:
		return nil, n.position.errorf(path, "more than the limit of %d values, with aliases written out", c.maxValueCount)
	case depth > maxDepth:
		return nil, n.position.errorf("", "nested deeper than the limit of %d levels", maxDepth)
	case c.rejectsComments && source.LineComment != "":
		return nil, n.position.errorf("", "YAML takes the rest after # for a comment; put double quotes around the value")
	case source.Style&yaml.TaggedStyle != 0 || source.Tag == "!!merge":
		return nil, n.position.errorf(path, "found %.60q, expected plain YAML without tags or merge keys", source.Tag)
	case source.Kind == yaml.MappingNode:
		return n, c.fillMapping(n, source, path, depth)
	case source.Kind == yaml.SequenceNode:
		return n, c.fillList(n, source, path, depth)
	case source.Tag != "!!null":
		n.kind = scalarNode
		n.text = source.Value
	case source.Value == "":
		n.kind = emptyNode
	}
	return n, nil
}

func (c *converter) fillList(n *node, source *yaml.Node, path string, depth int) error {
	n.kind = listNode
	for _, item := range source.Content {
		child, err := c.convertNode(item, path, depth+1)
		if err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	return nil
}

func (c *converter) fillMapping(n *node, source *yaml.Node, path string, depth int) error {
	n.kind = mappingNode
	if len(source.Content) > 2*maxBlockKeys {
		return n.position.errorf(path, "more than the limit of %d keys in one block", maxBlockKeys)
	}
	for i := 0; i < len(source.Content); i += 2 {
		keySource, valueSource := splitUnspacedPair(source, i)
		key, err := c.convertNode(keySource, path, depth+1)
		switch {
		case err != nil:
			return err
		case key.kind != scalarNode:
			return key.position.errorf(path, "found %v, expected a key", key)
		case len(key.text) > maxKeyBytes:
			return key.position.errorf("", "a key is longer than the limit of %d bytes", maxKeyBytes)
		case n.findIndex(key.text) >= 0:
			return key.position.errorf(joinPath(path, key.text), "given twice")
		}
		child, err := c.convertNode(valueSource, joinPath(path, key.text), depth+1)
		if err != nil {
			return err
		}
		child.key = key.text
		child.position = key.position
		n.children = append(n.children, child)
	}
	return nil
}

// splitUnspacedPair returns the key and value at index i of a mapping's content. It
// reads {a:1} as {a: 1}, where YAML has the key "a:1" with no value.
func splitUnspacedPair(source *yaml.Node, i int) (key, value *yaml.Node) {
	key = source.Content[i]
	value = source.Content[i+1]
	name, text, hasColon := strings.Cut(key.Value, ":")
	var document yaml.Node
	isUnspaced := hasColon && source.Style&yaml.FlowStyle != 0 && key.Style == 0 && value.Tag == "!!null" && value.Value == ""
	if !isUnspaced || yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return key, value
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: name, Line: key.Line}, document.Content[0]
}
