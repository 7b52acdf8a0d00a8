package dht

import (
	"math"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim/network"
)

func TestLateRequest_TimesOutButIsHandled(t *testing.T) {
	p := disableMaintenance(Kademlia())
	for _, c := range []struct {
		rtt      time.Duration
		timeouts int
	}{{p.RequestTimeout, 0}, {p.RequestTimeout + time.Millisecond, 1}, {3 * p.RequestTimeout, 1}} {
		net := newTestNet(t, p, 2, network.Config{Latency: network.Constant(c.rtt)})
		l := net.runLookup(net.Node(0), 0)
		if l.duration != p.RequestTimeout || l.timeouts != c.timeouts || net.countMessages() != 2 {
			t.Errorf("rtt %v: took %v, with %d timeouts and %d messages", c.rtt, l.duration, l.timeouts, net.countMessages())
		}
	}
}

func TestLoss_TimesOutExpectedFractionOfRequests(t *testing.T) {
	const loss = 0.1
	net := newTestNet(t, disableMaintenance(Kademlia()), 200, network.Config{Loss: loss})
	timeouts := 0
	messages := 0
	for i := range 400 {
		l := net.runLookup(net.Node(i%200), ID(net.random.Uint64()))
		timeouts += l.timeouts
		messages += l.messages
	}
	// A request is answered with probability 0.9, and the reply arrives with 0.81.
	requests := float64(messages) / (2 - loss)
	if got := float64(timeouts) / requests; math.Abs(got-0.19) > 0.015 || uint64(messages) != net.countMessages() {
		t.Errorf("%.3f of requests timed out; lookups counted %d messages of %d", got, messages, net.countMessages())
	}
}

func TestTraffic_CountsBytesOfPutAndGet(t *testing.T) {
	net := newTestNet(t, disableMaintenance(Vuze2009()), 2, network.Config{})
	net.Node(0).Put(Key{1}, make([]byte, 48), LookupOptions{Class: WorkloadTraffic})
	net.runFor(time.Minute)
	net.Node(0).Get(Key{1}, LookupOptions{Class: ProbeTraffic})
	net.Node(0).Get(Key{2}, LookupOptions{Class: AttackerTraffic})
	net.runFor(time.Minute)
	expected := [TrafficClassCount]uint64{
		WorkloadTraffic: 71 + (59 + 2*9) + (95 + 48) + 28 + 4*ipHeaderBytes,
		ProbeTraffic:    65 + (55 + 48) + 2*ipHeaderBytes,
		AttackerTraffic: 65 + (49 + 2*9) + 2*ipHeaderBytes,
	}
	if net.traffic.Bytes != expected {
		t.Errorf("bytes by class are %v, expected %v", net.traffic.Bytes, expected)
	}
}
