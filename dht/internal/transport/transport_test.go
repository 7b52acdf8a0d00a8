package transport

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

func TestDirectory_MatchesBuiltInMap(t *testing.T) {
	random := sim.NewStream(1, "test", 0)
	d := newDirectory(20)
	endpoints := map[Address]*Endpoint{}
	for range 5000 {
		address := Address(random.IntN(20)-10) << 22 // colliding, and wrapping around the table
		expected, bound := endpoints[address]
		if got := d.findEntry(address).endpoint; got != expected {
			t.Fatalf("%v is at %v, expected %v", address, got, expected)
		}
		if bound {
			d.removeAddress(address)
			delete(endpoints, address)
		} else {
			endpoints[address] = new(Endpoint)
			d.addAddress(address, endpoints[address])
		}
	}
}

// Host 0 sends a request with a timeout of 10 s, and host 1 has the address 101.
func TestRequest_EndsInExactlyOneOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		rtt      time.Duration
		to       Address
		restart  bool
		expected []string
	}{
		"in time":         {2 * time.Second, 101, false, []string{"request at 1, 1s", "reply at 0, 2s"}},
		"at the deadline": {10 * time.Second, 101, false, []string{"request at 1, 5s", "reply at 0, 10s"}},
		"unknown address": {2 * time.Second, 7, false, []string{"timeout at 0, 10s"}},
		"late reply":      {12 * time.Second, 101, false, []string{"request at 1, 6s", "timeout at 0, 10s"}},
		"late request":    {30 * time.Second, 101, false, []string{"timeout at 0, 10s", "request at 1, 15s"}},
		"restart":         {2 * time.Second, 101, true, []string{"request at 1, 1s", "orphaned at 0, 2s"}},
	} {
		engine := sim.NewEngine(0, time.Hour)
		transport := New(engine, network.New(network.Config{Latency: network.Constant(c.rtt)}, 1, 2), 2)
		var endpoints [2]Endpoint
		for host := range endpoints {
			endpoints[host] = transport.NewEndpoint(host)
			transport.Bind(&endpoints[host], Address(100+host))
			endpoints[host].SetOnline(true)
		}
		var envelope Envelope
		var got []string
		SetHandler(&envelope, sim.HandlerFunc(func() {
			receiver, _ := GetNextDelivery(&envelope)
			delivery := transport.Receive(&envelope)
			if delivery != Dropped {
				got = append(got, fmt.Sprintf("%s at %d, %v", []string{"request", "reply", "timeout", "orphaned"}[delivery], receiver.Host(), engine.Now()))
			}
			if delivery == Request {
				transport.SendReply(&envelope, 100)
			}
		}))
		transport.SendRequest(&envelope, &endpoints[0], c.to, 100, 10*time.Second)
		if c.restart {
			endpoints[0].SetOnline(false)
			endpoints[0].SetOnline(true)
		}
		if engine.Run(sim.Never, math.MaxInt); !slices.Equal(got, c.expected) || IsInFlight(&envelope) {
			t.Errorf("%s: got %q, expected %q", name, got, c.expected)
		}
	}
}
