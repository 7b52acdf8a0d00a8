package dht

import (
	"encoding/binary"
	"time"

	"github.com/dhtsim/dhtsim/dht/internal/transport"
)

// A packet is a request and, once that is handled, its reply. A burst of lookups
// keeps more packets in flight than the CPU cache holds, so a packet is only two
// cache lines, and gets a payload only if it needs one.
type packet struct {
	transport.Envelope
	packetHeader
	callback requestCallback // nil if nothing waits for the reply
	payload  *payload
	value    [1]*Value // if valueCount is 1
	keyTail  keyTail   // with keyFlag: the bytes of the key after target
}

// packetHeader is the part of a [packet] that is reset for each request.
type packetHeader struct {
	rpc            RPC
	class          TrafficClass
	path           uint8 // of the lookup
	flags          packetFlags
	candidateIndex int32 // of the responder in the shortlist of that path
	target         ID
	valueCount     int32
}

type packetFlags uint8

const (
	keyFlag        packetFlags = 1 << iota // a request of a get or a put
	directFlag                             // a Store from the publisher of its value
	restartedFlag                          // the requester has just joined
	obfuscatedFlag                         // the responder sees a decoy instead of the key
	markerFlag                             // the responder holds the value behind the decoy
	rewrittenFlag                          // a hook changed the contacts, so they may have duplicates
	droppedFlag                            // a hook dropped the reply
	timedFlag                              // payload.sentAt is set
)

// A payload holds the contacts of a packet, and its values if there are several.
type payload struct {
	values   []*Value
	contacts []ID
	buffer   [66]ID        // for contacts, with the spare capacity that SelectClosest needs for k = 20
	sentAt   time.Duration // of the request, for a Receive hook
}

// A requestCallback waits for the outcome of a request. Exactly one of its methods
// is called for each request.
type requestCallback interface {
	handleReply(p *packet)
	handleTimeout(p *packet)
	handleOrphaned(p *packet) // the requester's session ended first
}

func (p *packet) hasFlag(flag packetFlags) bool { return p.flags&flag != 0 }

func (p *packet) getKey() (key Key) {
	if p.hasFlag(keyFlag) {
		binary.BigEndian.PutUint32(key[:], uint32(p.target))
		*key.getTail() = p.keyTail
	}
	return key
}

func (p *packet) getContacts() []ID {
	if p.payload == nil {
		return nil
	}
	return p.payload.contacts
}

func (p *packet) getValues() []*Value {
	if p.valueCount > 1 {
		return p.payload.values
	}
	return p.value[:p.valueCount]
}

// A packetPool recycles packets and payloads.
type packetPool struct {
	packets  pool[packet]
	payloads pool[payload]
}

// getPacket returns a packet without a payload, whose header is undefined.
func (pp *packetPool) getPacket(callback requestCallback) *packet {
	p, isNew := pp.packets.get()
	if isNew {
		transport.SetHandler(&p.Envelope, p)
	}
	p.callback = callback
	return p
}

func (pp *packetPool) releasePacket(p *packet) {
	if p.payload != nil {
		pp.payloads.put(p.payload)
		p.payload = nil
	}
	pp.packets.put(p)
}

// getPayload returns the payload of p, and attaches one without contacts if it has none.
func (pp *packetPool) getPayload(p *packet) *payload {
	if p.payload == nil {
		attached, isNew := pp.payloads.get()
		if isNew {
			attached.contacts = attached.buffer[:]
		}
		attached.contacts = attached.contacts[:0]
		p.payload = attached
	}
	return p.payload
}

// setValues copies values into p.
func (pp *packetPool) setValues(p *packet, values []*Value) {
	p.valueCount = int32(len(values))
	if len(values) == 1 {
		p.value[0] = values[0]
	} else if len(values) > 1 {
		attached := pp.getPayload(p)
		attached.values = append(attached.values[:0], values...)
	}
}
