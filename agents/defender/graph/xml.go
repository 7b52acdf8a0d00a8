package graph

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// An xmlItem is an arc or a vertex of AttackGraph.xml.
type xmlItem struct {
	Src    string `xml:"src"`
	Dst    string `xml:"dst"`
	ID     string `xml:"id"`
	Fact   string `xml:"fact"`
	Metric string `xml:"metric"`
	Type   string `xml:"type"`
}

// A depthLimiter is an [xml.TokenReader] that fails beyond maxXMLDepth nested elements.
type depthLimiter struct {
	source *xml.Decoder
	depth  int
}

func (s *depthLimiter) Token() (xml.Token, error) {
	token, err := s.source.Token()
	switch token.(type) {
	case xml.StartElement:
		s.depth++
		if s.depth > maxXMLDepth {
			return nil, fmt.Errorf("elements may be nested at most %d deep", maxXMLDepth)
		}
	case xml.EndElement:
		s.depth--
	}
	return token, err
}

var (
	factElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<fact>.*?</fact>`) })
	// markup matches an entity reference, or a character that XML reserves.
	markup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#\d+|#x[[:xdigit:]]+);|[&<]`)
	})
)

// escapeLabels escapes & and < in the fact elements, which MulVAL writes verbatim.
func escapeLabels(text string) string {
	return factElement().ReplaceAllStringFunc(text, func(element string) string {
		label := element[len("<fact>") : len(element)-len("</fact>")]
		if !strings.ContainsAny(label, "&<") || strings.HasPrefix(label, "<![CDATA[") {
			return element
		}
		return "<fact>" + markup().ReplaceAllStringFunc(label, func(match string) string {
			if len(match) > 1 {
				return match
			}
			return html.EscapeString(match)
		}) + "</fact>"
	})
}

func (b *builder) readXML(name, text string) error {
	source := xml.NewDecoder(strings.NewReader(escapeLabels(text)))
	// text is already UTF-8, regardless of its encoding declaration.
	source.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	decoder := xml.NewTokenDecoder(&depthLimiter{source: source})
	getPosition := func() position {
		line, _ := source.InputPos()
		return position{name, line}
	}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return getPosition().errorf("%w", err)
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "arc" && start.Name.Local != "vertex" {
			continue
		}
		pos := getPosition()
		var item xmlItem
		if err := decoder.DecodeElement(&item, &start); err != nil {
			return getPosition().errorf("%w", err)
		}
		if start.Name.Local == "arc" {
			err = b.addArc(pos, item.Src, item.Dst)
		} else {
			err = b.readXMLVertex(pos, item)
		}
		if err != nil {
			return err
		}
	}
}

func (b *builder) readXMLVertex(pos position, item xmlItem) error {
	v := vertex{position: pos, label: strings.TrimSpace(item.Fact), metric: noMetric}
	var ok bool
	if v.id, ok = parseID(item.ID); !ok {
		return pos.errorf("found the id %.40q, expected an integer", item.ID)
	}
	if v.kind, ok = parseKind(item.Type); !ok {
		return pos.errorf("node %d: found the type %.40q, expected OR, AND or LEAF", v.id, item.Type)
	}
	// With -nm, MulVAL writes the quoted type in place of the metric.
	if metric := strings.TrimSpace(item.Metric); metric != "" && metric != `"`+v.kind.String()+`"` {
		var err error
		if v.metric, err = strconv.ParseFloat(metric, 64); err != nil || !(v.metric >= 0 && v.metric <= 1) {
			return pos.errorf("metric: found %.40q, expected a probability from 0 to 1", metric)
		}
	}
	return b.addVertex(v)
}
