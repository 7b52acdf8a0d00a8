package transport

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/network"
)

// A queueFixture has online hosts whose address is 100 plus their index.
type queueFixture struct {
	engine    *sim.Engine
	links     *network.Network
	transport Transport
	endpoints []Endpoint
	source    sim.EventSource
}

func newQueueFixture(config network.Config, hostCount int) *queueFixture {
	f := &queueFixture{engine: sim.NewEngine(0, sim.Never), links: network.New(config, 1, hostCount), source: sim.NewEventSource(hostCount)}
	f.transport = New(f.engine, f.links, hostCount)
	f.endpoints = make([]Endpoint, hostCount)
	for host := range f.endpoints {
		f.endpoints[host] = f.transport.NewEndpoint(host)
		f.transport.Bind(&f.endpoints[host], Address(100+host))
		f.endpoints[host].SetOnline(true)
	}
	return f
}

// An exchange is a request with its reply, and the time of each of its deliveries.
type exchange struct {
	at, timeout, replyDelay  time.Duration
	from, to                 int
	requestBytes, replyBytes int
	deliveries               [Dropped][]time.Duration
}

func (f *queueFixture) runExchanges(exchanges []exchange) {
	for i := range exchanges {
		x := &exchanges[i]
		envelope := new(Envelope)
		SetHandler(envelope, sim.HandlerFunc(func() {
			delivery := f.transport.Receive(envelope)
			if delivery != Dropped {
				x.deliveries[delivery] = append(x.deliveries[delivery], f.engine.Now())
			}
			if delivery == Request {
				DelayReply(envelope, x.replyDelay)
				f.transport.SendReply(envelope, x.replyBytes)
			}
		}))
		f.engine.ScheduleEvent(&sim.Event{Handler: sim.HandlerFunc(func() {
			f.transport.SendRequest(envelope, &f.endpoints[x.from], Address(100+x.to), x.requestBytes, x.timeout)
		})}, x.at, &f.source)
	}
	f.engine.Run(sim.Never, math.MaxInt)
}

const megabyteRate = 8_000_000 // 1000 bytes take 1 ms

// runPoissonTraffic sends requests of 1000 bytes through one upload or download queue,
// with the given utilization. The replies have no bytes.
func runPoissonTraffic(bandwidth network.Bandwidth, utilization float64, count int) (*queueFixture, []exchange) {
	f := newQueueFixture(network.Config{Latency: network.Uniform(10*time.Millisecond, 400*time.Millisecond), Bandwidth: &bandwidth}, 20)
	random := sim.NewStream(1, "arrivals", 0)
	exchanges := make([]exchange, count)
	at := time.Duration(0)
	for i := range exchanges {
		at += time.Duration(random.Exp() / utilization * float64(time.Millisecond))
		exchanges[i] = exchange{at: at, timeout: time.Minute, requestBytes: 1000, to: 1 + random.IntN(19)}
		if bandwidth.Down > 0 {
			exchanges[i].from = exchanges[i].to
			exchanges[i].to = 0
		}
	}
	f.runExchanges(exchanges)
	return f, exchanges
}

var limitedDirections = []network.Bandwidth{{Up: megabyteRate, MaxWait: time.Second}, {Down: megabyteRate, MaxWait: time.Second}}

// The Pollaczek-Khinchine formula gives a mean wait of ρ / (2 (1 - ρ)) service times.
// The senders' delays differ, so the download queue fails this if it acts in order of sending.
func TestQueue_MeanWaitMatchesMD1(t *testing.T) {
	for _, bandwidth := range limitedDirections {
		for _, utilization := range []float64{0.3, 0.7} {
			f, exchanges := runPoissonTraffic(bandwidth, utilization, 100_000)
			var total time.Duration
			for _, x := range exchanges {
				total += x.deliveries[Request][0] - x.at - f.links.Delay(x.from, x.to) - time.Millisecond
			}
			actual := 1000 * total.Seconds() / float64(len(exchanges))
			if expected := utilization / (2 * (1 - utilization)); !(math.Abs(actual/expected-1) < 0.05) {
				t.Errorf("%+v at utilization %g: mean wait %.3f ms, expected %.3f ms", bandwidth, utilization, actual, expected)
			}
		}
	}
}

func TestQueue_SaturatedThroughputEqualsRate(t *testing.T) {
	for _, bandwidth := range limitedDirections {
		f, exchanges := runPoissonTraffic(bandwidth, 3, 36_000) // for 12 s
		measuredCount := 0
		timeoutCount := 0
		for _, x := range exchanges {
			timeoutCount += len(x.deliveries[Timeout])
			for _, at := range x.deliveries[Request] {
				if time.Second <= at && at < 11*time.Second {
					measuredCount++
				}
				if wait := at - x.at - f.links.Delay(x.from, x.to) - time.Millisecond; wait > bandwidth.MaxWait {
					t.Fatalf("%+v: a message waited for %v", bandwidth, wait)
				}
			}
		}
		if measuredCount < 9950 || measuredCount > 10_050 || uint64(timeoutCount) != f.links.CountQueueDrops() {
			t.Errorf("%+v: %d messages in 10 s, expected 10000; %d timeouts for %d drops", bandwidth, measuredCount, timeoutCount, f.links.CountQueueDrops())
		}
	}
}

func TestQueue_DelayedReplyDoesNotBlockEarlierReply(t *testing.T) {
	const ms = time.Millisecond
	f := newQueueFixture(network.Config{Latency: network.Constant(20 * ms), Bandwidth: &network.Bandwidth{Up: megabyteRate, Down: megabyteRate / 2, MaxWait: time.Second}}, 3)
	exchanges := []exchange{
		{from: 1, timeout: time.Minute, requestBytes: 1000, replyBytes: 2000, replyDelay: 500 * ms},
		{from: 2, timeout: time.Minute, requestBytes: 1000, replyBytes: 2000},
	}
	f.runExchanges(exchanges)
	// A request takes 1 + 10 + 2 ms, and the second waits for 2 ms. A reply takes 2 + 10 + 4 ms.
	for i, expected := range []time.Duration{(13 + 500 + 16) * ms, (15 + 16) * ms} {
		if actual := exchanges[i].deliveries[Reply]; !slices.Equal(actual, []time.Duration{expected}) {
			t.Errorf("reply %d arrives at %v, expected %v", i, actual, expected)
		}
	}
}

func TestQueue_EachRequestEndsOnceByItsDeadline(t *testing.T) {
	bandwidth := network.Bandwidth{Up: megabyteRate, Down: megabyteRate, MaxWait: 20 * time.Millisecond}
	f := newQueueFixture(network.Config{Latency: network.Constant(10 * time.Millisecond), Jitter: 1, Loss: 0.05, Unreachable: 0.25, Bandwidth: &bandwidth}, 4)
	random := sim.NewStream(1, "exchanges", 0)
	sampleMillis := func(limit int) time.Duration { return time.Duration(random.IntN(limit)) * time.Millisecond }
	exchanges := make([]exchange, 5000)
	for i := range exchanges {
		exchanges[i] = exchange{at: sampleMillis(5000), timeout: sampleMillis(100), replyDelay: sampleMillis(3) * 10,
			from: random.IntN(4), to: random.IntN(5), requestBytes: random.IntN(4000), replyBytes: random.IntN(4000)}
	}
	f.runExchanges(exchanges)
	replyCount := 0
	for _, x := range exchanges {
		replies := x.deliveries[Reply]
		replyCount += len(replies)
		isAnswered := len(replies) == 1 && replies[0] <= x.at+x.timeout && x.deliveries[Timeout] == nil
		if !isAnswered && (replies != nil || !slices.Equal(x.deliveries[Timeout], []time.Duration{x.at + x.timeout})) {
			t.Fatalf("%+v: expected one reply in time, or one timeout at the deadline", x)
		}
	}
	if replyCount == 0 || f.links.CountQueueDrops() == 0 {
		t.Errorf("%d replies and %d drops, expected some of each", replyCount, f.links.CountQueueDrops())
	}
}
