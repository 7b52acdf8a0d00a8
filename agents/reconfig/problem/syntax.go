package problem

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/dhtsim/dhtsim/setting"
)

// parseTree parses JSON or YAML into nodes that keep their line numbers and the
// source text of their scalars. Package setting is not used, because its size
// limits and per-key bookkeeping suit scenarios and not 50,000 resources.
func parseTree(name, text string) (*yaml.Node, error) {
	// A node takes 100 times the memory of its text, and each needs a delimiter.
	delimiterCount := 0
	for _, delimiter := range ",:-?[{" {
		delimiterCount += strings.Count(text, string(delimiter))
	}
	if delimiterCount > maxDelimiters {
		return nil, fmt.Errorf("%s has %d commas, colons, dashes and brackets, more than the limit of %d", name, delimiterCount, maxDelimiters)
	}
	// JSON is parsed separately, since YAML does not have its surrogate pairs.
	root, jsonErr := parseJSON(name, text)
	if jsonErr == nil {
		return root, nil
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case errors.Is(err, io.EOF), err == nil && isNull(second.Content[0]):
		return document.Content[0], nil
	case err == nil:
		return nil, fmt.Errorf("%s:%d: found a second YAML document, expected one per file", name, second.Line)
	case strings.EqualFold(filepath.Ext(name), ".json"), strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(text, `":`):
		return nil, jsonErr
	}
	return nil, wrapYAMLError(name, text, err)
}

// wrapYAMLError adds the file name, the line number and a hint to a syntax error.
func wrapYAMLError(name, text string, err error) error {
	loadErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: not valid YAML: %w", name, err)
	}
	line := min(max(loadErr.Mark.Line, 1), 1+strings.Count(strings.TrimRight(text, "\n"), "\n"))
	// The parser reports a no-break space after a key on the following line.
	if prefix, _, found := strings.Cut(text, ":\u00a0"); found {
		line = min(line, 1+strings.Count(prefix, "\n"))
	}
	return fmt.Errorf("%s:%d: not valid YAML: %s%s", name, line, loadErr.Message, setting.SyntaxErrorHint(text, line, loadErr.Message))
}

// A jsonParser converts JSON tokens into nodes.
type jsonParser struct {
	decoder      *jsontext.Decoder
	text         string
	offset, line int
}

func parseJSON(name, text string) (*yaml.Node, error) {
	// The decoder of mappings reports duplicate keys, in any letter case.
	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	value := jsontext.Value(text)
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](value.Compact(options...)); ok {
		line := 1 + strings.Count(text[:syntaxErr.ByteOffset], "\n")
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", name, line, syntaxErr.Err)
	}
	parser := jsonParser{decoder: jsontext.NewDecoder(strings.NewReader(text), options...), text: text, line: 1}
	return parser.parseValue(), nil
}

// parseValue returns the next value, or nil at the end of an object or array.
func (p *jsonParser) parseValue() *yaml.Node {
	token, _ := p.decoder.ReadToken() // parseJSON has validated the text
	end := int(p.decoder.InputOffset())
	p.line += strings.Count(p.text[p.offset:end], "\n")
	p.offset = end
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line}
	switch token.Kind() {
	case '}', ']':
		return nil
	case '{':
		node.Kind = yaml.MappingNode
	case '[':
		node.Kind = yaml.SequenceNode
	case 'n':
		node.Tag = "!!null"
	}
	if node.Kind == yaml.ScalarNode {
		node.Value = token.String()
		return node
	}
	for child := p.parseValue(); child != nil; child = p.parseValue() {
		node.Content = append(node.Content, child)
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Tag == "!!null" }
