package explain

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// A Filter selects the events of a trace.
type Filter struct {
	From, Until time.Duration // inclusive
	Nodes       []int         // host indexes; empty selects all hosts and the global events
	Kinds       []string      // empty selects all kinds
	OperationID uint64        // unless 0, selects the messages of that operation
}

// ListEventKinds returns the names of all event kinds in a trace.
func ListEventKinds() (kinds []string) {
	for kind := range dht.EventKindCount {
		kinds = append(kinds, kind.String())
	}
	return append(kinds, world.GlobalEventKinds...)
}

// A Trace writes events as JSON Lines.
type Trace struct {
	filter       Filter
	kinds        [dht.EventKindCount]bool
	out          *bufio.Writer
	onWriteError func()
}

// NewTrace registers an observer that writes the events of w to out. It calls onWriteError if
// a write fails. The caller must call [Trace.Flush].
func NewTrace(w *world.World, out io.Writer, f Filter, onWriteError func()) (*Trace, error) {
	for _, kind := range f.Kinds {
		if all := ListEventKinds(); !slices.Contains(all, kind) {
			return nil, fmt.Errorf("--kind %s: the kinds are %s%s", kind, strings.Join(all, ", "), setting.SuggestName(kind, all))
		}
	}
	for _, host := range f.Nodes {
		if err := checkHost(w, host); err != nil {
			return nil, err
		}
	}
	t := &Trace{filter: f, onWriteError: onWriteError, out: bufio.NewWriterSize(out, 1<<16)}
	for kind := range dht.EventKindCount {
		t.kinds[kind] = t.includesKind(kind.String())
	}
	w.Net.Observe(t.writeNodeEvent)
	w.Observe(t.writeGlobalEvent)
	return t, nil
}

// Flush writes the buffered events, and returns the first write error.
func (t *Trace) Flush() error { return t.out.Flush() }

func (t *Trace) includesKind(kind string) bool {
	return len(t.filter.Kinds) == 0 || slices.Contains(t.filter.Kinds, kind)
}

func (t *Trace) includesTime(at time.Duration) bool {
	return t.filter.From <= at && at <= t.filter.Until
}

func (t *Trace) writeGlobalEvent(h world.GlobalEvent) {
	if t.includesTime(h.At) && t.includesKind(h.Kind) && len(t.filter.Nodes) == 0 && t.filter.OperationID == 0 {
		line, _ := jsontext.AppendQuote(t.beginLine(h.At, h.Kind).appendName("text"), h.Text) // invalid UTF-8 is replaced
		t.endLine(line)
	}
}

func (t *Trace) writeNodeEvent(e dht.Event) {
	if !t.kinds[e.Kind] || !t.includesTime(e.At) || len(t.filter.Nodes) > 0 && !slices.Contains(t.filter.Nodes, e.Node.Host()) {
		return
	}
	if t.filter.OperationID != 0 && e.OperationID != t.filter.OperationID {
		return
	}
	l := t.beginLine(e.At, e.Kind.String()).appendInt("node", e.Node.Host()).appendID("id", e.Node.ID())
	if m := e.Message; m != nil || e.Kind == dht.Evicted || e.Kind == dht.Stored || e.Kind == dht.Refused {
		l = l.appendID("peer", e.Peer)
	}
	if m := e.Message; m != nil {
		l, _ = jsontext.AppendQuote(l.appendName("rpc"), m.Name) // invalid UTF-8 is replaced
		if m.RPC == dht.FindNode || m.RPC == dht.FindValue {
			l = l.appendID("target", m.Target)
		}
		if e.Kind != dht.TimedOut {
			l = l.appendInt("contacts", len(m.Contacts)).appendInt("values", len(m.Values))
		}
	}
	if e.OperationID != 0 {
		l = strconv.AppendUint(l.appendName("operation"), e.OperationID, 10)
	}
	if e.Value != nil {
		l = l.appendHex("key", e.Value.Key[:])
	}
	if e.Kind == dht.Stored && e.Until != sim.Never {
		l = l.appendName("until_seconds").appendSeconds(e.Until)
	}
	t.endLine(l)
}

func (t *Trace) beginLine(at time.Duration, kind string) jsonLine {
	return jsonLine(append(t.out.AvailableBuffer(), `{"time_seconds":`...)).appendSeconds(at).appendString("kind", kind)
}

func (t *Trace) endLine(l jsonLine) {
	if _, err := t.out.Write(append(l, "}\n"...)); err != nil {
		t.onWriteError()
	}
}

// A jsonLine is an incomplete JSON object. A run has tens of millions of events, for which a
// general encoder would take several times as long as the simulation.
type jsonLine []byte

func (l jsonLine) appendName(name string) jsonLine {
	return append(append(append(l, `,"`...), name...), `":`...)
}

func (l jsonLine) appendInt(name string, n int) jsonLine {
	return strconv.AppendInt(l.appendName(name), int64(n), 10)
}

func (l jsonLine) appendString(name, value string) jsonLine {
	return append(append(append(l.appendName(name), '"'), value...), '"')
}

func (l jsonLine) appendHex(name string, data []byte) jsonLine {
	return append(hex.AppendEncode(append(l.appendName(name), '"'), data), '"')
}

func (l jsonLine) appendID(name string, id dht.ID) jsonLine {
	return l.appendHex(name, binary.BigEndian.AppendUint32(make([]byte, 0, 4), uint32(id)))
}

func (l jsonLine) appendSeconds(d time.Duration) jsonLine {
	return strconv.AppendFloat(l, float64(d)/1e9, 'f', -1, 64)
}
