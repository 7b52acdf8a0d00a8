package dht

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

func newEchoType(name string) *RequestType[string, string] {
	return &RequestType[string, string]{
		Name:         name,
		Class:        WorkloadTraffic,
		Timeout:      time.Second,
		RequestBytes: func(request string) int { return len(request) },
		ReplyBytes:   func(reply string) int { return len(reply) },
		Handle:       func(_ *Node, _ ID, request string) string { return request + request },
	}
}

func newIdlePair(t *testing.T, links network.Config) (net *testNet, requester, responder *Node) {
	net = newTestNet(t, disableMaintenance(Kademlia()), 2, links)
	return net, net.Node(0), net.Node(1)
}

func TestRequestType_ReachesTrafficEventsAndFingerprint(t *testing.T) {
	fingerprints := map[sim.Fingerprint]bool{0: true}
	for _, name := range []string{"echo", "other"} {
		net, requester, responder := newIdlePair(t, network.Config{})
		var names []string
		net.Observe(func(e Event) { names = append(names, e.Message.Name) })
		var got string
		newEchoType(name).Send(requester, responder.ID(), "abc", func(reply string, response Response) {
			if response.Outcome == Answered && response.RoundTrip == rtt {
				got = reply
			}
		})
		net.runFor(time.Minute)
		if got != "abcabc" || !slices.Equal(names, []string{name, name, name}) || net.traffic.Bytes[WorkloadTraffic] != 3+6+2*ipHeaderBytes {
			t.Errorf("reply %q, events %q, traffic %v", got, names, net.traffic)
		}
		fingerprints[net.engine.Fingerprint] = true
	}
	if len(fingerprints) != 3 {
		t.Errorf("the fingerprints are %v, expected a different one for each name", fingerprints)
	}
}

func TestRequestType_IsSubjectToLoss(t *testing.T) {
	const requestCount, loss = 4000, 0.2
	net, requester, responder := newIdlePair(t, network.Config{Loss: loss})
	var counts [3]float64
	for range requestCount {
		newEchoType("echo").Send(requester, responder.ID(), "a", func(reply string, response Response) {
			if (reply == "") == (response.Outcome == Answered) {
				t.Errorf("reply %q with the outcome %d", reply, response.Outcome)
			}
			counts[response.Outcome]++
		})
	}
	net.runFor(time.Second)
	// The standard deviation is 30.
	if expected := requestCount * (1 - loss) * (1 - loss); math.Abs(counts[Answered]-expected) > 120 || counts[Answered]+counts[Unanswered] != requestCount {
		t.Errorf("outcomes %v, expected about %v answered and the rest timed out", counts, expected)
	}
}

func TestAnswerHook_DropsOrDelaysReply(t *testing.T) {
	for name, c := range map[string]struct {
		drop         bool
		delay        time.Duration
		expected     Response
		messageCount uint64
	}{
		"dropped":          {true, 0, Response{Outcome: Unanswered}, 1},
		"delayed":          {false, 300 * time.Millisecond, Response{RoundTrip: rtt + 300*time.Millisecond}, 2},
		"delayed too long": {false, sim.Never, Response{Outcome: Unanswered}, 2},
	} {
		net, requester, responder := newIdlePair(t, network.Config{})
		responder.Attach(&Hooks{Answer: func(_ *Node, reply *Message) {
			reply.Drop = c.drop
			reply.Delay = c.delay
		}})
		var measured time.Duration
		requester.Attach(&Hooks{Receive: func(_ *Node, _ *Message, roundTrip time.Duration) { measured = roundTrip }})
		var got []Response
		newEchoType("echo").Send(requester, responder.ID(), "", func(_ string, response Response) { got = append(got, response) })
		net.runFor(2 * time.Hour)
		if len(got) != 1 || got[0].Outcome != c.expected.Outcome || got[0].RoundTrip != c.expected.RoundTrip || measured != c.expected.RoundTrip || net.countMessages() != c.messageCount {
			t.Errorf("%s: responses %v, measured %v, %d messages; expected %v", name, got, measured, net.countMessages(), c.expected)
		}
	}
}

func TestStoreAtAndGetFrom_UseOnlyTheChosenPeer(t *testing.T) {
	net := newTestNet(t, disableMaintenance(Kademlia()), 100, network.Config{})
	client := net.Node(0)
	peer := net.Node(1)
	other := net.Node(2)
	var responses []Response
	record := func(response Response) { responses = append(responses, response) }
	client.StoreAt(peer.ID(), testKey, []byte("data"), 0, WorkloadTraffic, record)
	net.runFor(time.Minute)
	client.GetFrom(peer.ID(), testKey, WorkloadTraffic, record)
	client.GetFrom(other.ID(), testKey, WorkloadTraffic, record)
	net.runFor(time.Minute)
	slices.SortStableFunc(responses, func(a, b Response) int { return len(a.Contacts) - len(b.Contacts) })
	if len(responses) != 3 || len(responses[1].Values) != 1 || string(responses[1].Values[0].Data) != "data" || len(responses[2].Contacts) != 20 ||
		!slices.Equal(net.listHolders(testKey), []ID{peer.ID()}) || net.countMessages() != 6 {
		t.Errorf("responses %v, holders %v, %d messages", responses, net.listHolders(testKey), net.countMessages())
	}
}

func TestAddAndEvictContact_ChangeTheTable(t *testing.T) {
	_, n, peer := newIdlePair(t, network.Config{})
	if n.EvictContact(n.ID()) || !n.EvictContact(peer.ID()) || n.EvictContact(peer.ID()) || len(listContacts(n)) != 0 {
		t.Errorf("contacts after the eviction: %v", listContacts(n))
	}
	if !n.AddContact(42) || !slices.Equal(listContacts(n), []ID{42}) {
		t.Errorf("contacts after adding 42: %v", listContacts(n))
	}
}

func TestCallAfter_FiresOnlyWithinItsSession(t *testing.T) {
	net, n, _ := newIdlePair(t, network.Config{})
	var fired []time.Duration
	record := func() { fired = append(fired, net.engine.Now()) }
	n.CallAfter(time.Second, record)
	n.CallAfter(2*time.Second, record)()
	n.CallAfter(time.Hour, record)
	n.CallAfter(sim.Never, record)
	net.runFor(time.Minute)
	net.Leave(n)
	n.CallAfter(time.Second, record)
	net.Join(n)
	if net.runFor(2 * time.Hour); !slices.Equal(fired, []time.Duration{time.Second}) {
		t.Errorf("fired at %v, expected only at 1s", fired)
	}
}

func TestLookup_TellsItsPurpose(t *testing.T) {
	net := newTestNet(t, Kademlia(), 100, network.Config{})
	var purposes []Purpose
	n := net.Node(net.Hosts() - 1)
	n.Attach(&Hooks{Next: func(l *Lookup, _ []ID) int {
		purposes = append(purposes, l.Purpose)
		return 0
	}})
	net.joinAs(1)
	net.runFor(time.Minute)
	n.FindNode(2, LookupOptions{})
	n.Get(testKey, LookupOptions{})
	n.Put(testKey, nil, LookupOptions{})
	if expected := []Purpose{JoinLookup, RefreshLookup, FindNodeLookup, GetLookup, PutLookup}; !slices.Equal(slices.Compact(purposes), expected) {
		t.Errorf("purposes %v, expected %v", purposes, expected)
	}
}

func TestRequestToOwnID_TimeoutKeepsOwnIDInTable(t *testing.T) {
	net, n, _ := newIdlePair(t, network.Config{Loss: 1})
	for range net.profile.EvictAfter {
		n.Ping(n.ID(), WorkloadTraffic, nil)
	}
	net.runFor(time.Minute)
	if closest := n.Closest(nil, n.ID(), 1); !slices.Equal(closest, []ID{n.ID()}) {
		t.Errorf("the closest member is %v, expected the own ID %v", closest, n.ID())
	}
}

func TestRequestType_TimeoutIsAtMostAnHour(t *testing.T) {
	net, requester, responder := newIdlePair(t, network.Config{Loss: 1})
	echo := newEchoType("echo")
	echo.Timeout = sim.Never
	net.runFor(time.Second)
	var endedAt time.Duration
	echo.Send(requester, responder.ID(), "", func(string, Response) { endedAt = net.engine.Now() })
	net.runFor(2 * time.Hour)
	if expected := time.Hour + time.Second; endedAt != expected {
		t.Errorf("the request ended at %v, expected %v", endedAt, expected)
	}
}

func TestContacts_AllowsEvictionDuringIteration(t *testing.T) {
	n := newTestNet(t, disableMaintenance(Kademlia()), 100, network.Config{}).Node(0)
	for id := range n.Contacts() {
		n.EvictContact(id)
	}
	if remaining := listContacts(n); len(remaining) > 0 {
		t.Errorf("%d contacts remain, expected none", len(remaining))
	}
}
