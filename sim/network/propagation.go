package network

import (
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// A Message describes one request or reply to a [LinkModel].
type Message struct {
	From, To  int // hosts
	ByteCount int // with headers
	// Departure is when the message has left the sender's upload queue. It is negative
	// during a warm-up, and does not decrease for one sender.
	Departure time.Duration
	Delay     time.Duration // given by the latency model, with jitter
}

// A LinkModel decides the delay and the loss of each message between the sender's upload
// queue and the receiver's download queue. It belongs to one run, and may have state.
type LinkModel interface {
	// Transmit returns the one-way delay of m, or false if m is lost. It is not called for
	// a message that Config.Loss or a partition drops. random is the sender's stream, and
	// must be the only source of randomness. The delay is clamped to the range 1 µs to 24 h.
	Transmit(m Message, random *sim.Stream) (delay time.Duration, arrives bool)
}

const maxModelDelay = 24 * time.Hour

// Propagate returns the delay of one message between the access links of two hosts, or
// false if the message is lost. It requires [Network.HasQueues], and draws from the
// sender's streams, so call it once per message.
func (n *Network) Propagate(from, to, byteCount int, departure time.Duration) (time.Duration, bool) {
	if n.ShouldDrop(from, to) {
		return 0, false
	}
	delay := n.Delay(from, to)
	if n.jitter > 0 {
		amplitude := int64(float64(delay) * n.jitter)
		delay += time.Duration(n.jitterStreams[from].Uint64()%uint64(2*amplitude+1)) - time.Duration(amplitude)
	}
	arrives := true
	if n.linkModel != nil {
		message := Message{From: from, To: to, ByteCount: byteCount, Departure: departure, Delay: delay}
		delay, arrives = n.linkModel.Transmit(message, &n.linkModelStreams[from])
	}
	return min(max(delay, time.Microsecond), maxModelDelay), arrives
}
