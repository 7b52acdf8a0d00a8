package setting

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A ResolvedConfig holds the values read from a document, with defaults applied.
type ResolvedConfig struct {
	Inputs  []Input
	Effects Effects
	root    *node
}

// YAML returns every key that was read, defaults included. Stored beside the copies of
// Inputs, it loads to the same values.
func (r *ResolvedConfig) YAML() []byte {
	var out bytes.Buffer
	writeBlock(&out, r.root, "")
	return out.Bytes()
}

func writeBlock(out *bytes.Buffer, block *node, indent string) {
	for _, c := range block.children {
		if block.kind == listNode {
			out.WriteString(indent + "-")
		} else {
			out.WriteString(indent + quoteScalar(c.key) + ":")
		}
		switch {
		case c.kind == scalarNode:
			out.WriteString(" " + c.text + "\n")
		case len(c.children) > 0:
			out.WriteString("\n")
			writeBlock(out, c, indent+"  ")
		case c.kind == listNode:
			out.WriteString(" []\n")
		default:
			out.WriteString(" {}\n")
		}
	}
}

var (
	plainWordPattern = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	yamlKeywords     = []string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}
)

// quoteScalar formats text as a YAML scalar. Go's escape sequences are valid in YAML.
func quoteScalar(text string) string {
	if plainWordPattern.MatchString(text) && !slices.Contains(yamlKeywords, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD"))
}
