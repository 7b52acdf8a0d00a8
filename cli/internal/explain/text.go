package explain

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// FormatText returns the object's history as text.
func (o Object) FormatText() string {
	text := fmt.Sprintf("Object %d at %v: %d of its %d shares are on honest nodes, and %d rebuild its key.\n",
		o.Object, o.At, o.StoredCount, len(o.Shares), o.Threshold)
	text += fmt.Sprintf("Malicious nodes have seen %d of them.", o.CapturedCount)
	if time.Duration(o.CapturedAt) != sim.Never {
		text += fmt.Sprintf(" They could decrypt it from %v.", o.CapturedAt)
	}
	if time.Duration(o.FirstUnavailableAt) != sim.Never {
		text += fmt.Sprintf(" The first probe that failed to open it was at %v.", o.FirstUnavailableAt)
	}
	text += "\n"
	for i, s := range o.Shares {
		text += fmt.Sprintf("\nshare %d  %s\n", i, s.Key) + s.formatText()
	}
	return text + "\n* malicious\n"
}

func (s Share) formatText() (text string) {
	var holders, captures []string
	for _, p := range s.Holders {
		holders = append(holders, strconv.Itoa(p.Node)+getTextIf(p.Malicious, "*"))
	}
	const maxCaptures = 4
	for _, capture := range s.Captures[:min(maxCaptures, len(s.Captures))] {
		captures = append(captures, fmt.Sprintf("node %d at %v,", capture.Node, capture.At))
	}
	if omittedCount := len(s.Captures) - maxCaptures; omittedCount > 0 {
		captures = append(captures, fmt.Sprintf("and %d more", omittedCount))
	} else if last := len(captures) - 1; last >= 0 {
		captures[last] = strings.TrimSuffix(captures[last], ",")
	}
	text = formatField("on nodes", holders) + formatField("seen by", captures)
	switch {
	case s.Lost == nil:
	case time.Duration(s.Lost.At) == sim.Never:
		text += formatField("missing", strings.Fields(s.Lost.Reason))
	default:
		text += formatField("lost", strings.Fields(fmt.Sprintf("at %v: %s", s.Lost.At, s.Lost.Reason)))
	}
	return text
}

// FormatText returns the node's history as text.
func (n Node) FormatText() string {
	state := "online as " + n.ID
	if !n.Online {
		state = "offline"
	}
	text := fmt.Sprintf("Node %d at %v: %s%s%s.\n\n", n.Node, n.At, state, getTextIf(n.Malicious, ", malicious"), getTextIf(!n.Reachable, ", unreachable"))
	for _, s := range n.Sessions {
		span := fmt.Sprintf("%s from %v", s.ID, s.From)
		if s.Until != nil {
			span += fmt.Sprintf(" to %v", s.Until)
		}
		text += formatField("session", []string{span})
	}
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(n.Events)) {
		counts = append(counts, fmt.Sprintf("%s=%d", kind, n.Events[kind]))
	}
	if text += formatField("events", counts); !n.Online {
		return text
	}
	return text + n.formatRoutingTable() + n.formatStore()
}

func (n Node) formatRoutingTable() string {
	rows := ""
	total := 0
	for _, b := range n.Buckets {
		var contacts []string
		for _, c := range b.Contacts {
			contacts = append(contacts, fmt.Sprintf("%-10s", c.ID+getTextIf(c.Malicious, "*")+getTextIf(c.Stale, "?")))
		}
		rows += formatField(b.Prefix+"…", contacts)
		total += len(contacts)
	}
	return fmt.Sprintf("\nRouting table: %d contacts in %d buckets (* malicious, ? offline or unreachable)\n%s", total, len(n.Buckets), rows)
}

func (n Node) formatStore() string {
	text := fmt.Sprintf("\nStore: %d values\n", len(n.Values))
	for _, v := range n.Values {
		text += fmt.Sprintf("  %s  %d B from %s, %v to %v\n", v.Key, v.Bytes, v.Publisher, v.Created, v.Until)
	}
	return text
}

func getTextIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// formatField formats words after label, wrapped at 100 columns. It returns "" if words is
// empty.
func formatField(label string, words []string) (text string) {
	const width = 100
	for len(words) > 0 {
		line := fmt.Sprintf("  %-12s %s", label, words[0])
		for words = words[1:]; len(words) > 0 && len(line)+1+len(words[0]) <= width; words = words[1:] {
			line += " " + words[0]
		}
		text = text + strings.TrimRight(line, " ") + "\n"
		label = ""
	}
	return text
}
