package sim

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"
)

type firing struct {
	at             time.Duration
	source, serial int
}

func compareFirings(a, b firing) int {
	return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.source, b.source), cmp.Compare(a.serial, b.serial))
}

// The reference is a sorted slice of the pending firings.
func TestEngine_FiresInSortedOrder(t *testing.T) {
	for seed := range uint64(60) {
		random := NewStream(seed, "test", 0)
		engine := NewEngine(-time.Hour, []time.Duration{Never, 0}[seed%2])
		sources := []EventSource{NewEventSource(0), NewEventSource(1), NewEventSource(2)}
		// The delays range from zero to two months, with many ties, or are dense at one scale.
		scale := []int{0, 12, 23, 27, 33}[seed%5]
		drawDelay := func() time.Duration {
			if scale == 0 || random.IntN(20) == 0 {
				return time.Duration(random.IntN(4)) << random.IntN(52)
			}
			return time.Duration(random.IntN(1 << scale))
		}
		var pending []firing
		serial := 0
		var schedule func(count int)
		schedule = func(count int) {
			for range count {
				f := firing{engine.Now() + drawDelay(), random.IntN(len(sources)), serial}
				serial++
				event := &Event{Handler: HandlerFunc(func() {
					if f != pending[0] || engine.Now() != f.at {
						t.Fatalf("seed %d: fired %v at %v, expected %v", seed, f, engine.Now(), pending[0])
					}
					pending = pending[1:]
					if serial < 3000 {
						schedule(1 + random.IntN(200)/199*300) // rarely a burst
					}
				})}
				engine.ScheduleEvent(event, f.at, &sources[f.source])
				if random.IntN(20) == 0 {
					event.Cancel()
					continue
				}
				index, _ := slices.BinarySearchFunc(pending, f, compareFirings)
				pending = slices.Insert(pending, index, f)
			}
		}
		schedule(10)
		for range 40 { // pausing, and scheduling between steps, must not affect the order
			until := engine.Now() + time.Duration(1)<<random.IntN(45)
			if !engine.Run(until, 60) && len(pending) > 0 && pending[0].at <= until {
				t.Fatalf("seed %d: %v is still pending at %v", seed, pending[0], until)
			}
			schedule(random.IntN(1 << random.IntN(8)))
		}
		engine.Run(Never, math.MaxInt)
		if len(pending) > 0 {
			t.Fatalf("seed %d: %d of %d events did not fire", seed, len(pending), serial)
		}
	}
}

// A queue that advances to a distant timer while it searches for the next event
// must insert every earlier event into its sorted tier.
func TestEngine_EventsScheduledBetweenStepsAreAppendedUnsorted(t *testing.T) {
	engine := NewEngine(0, Never)
	source := NewEventSource(0)
	random := NewStream(1, "test", 0)
	engine.ScheduleTimer(&Event{}, time.Hour, &source)
	engine.Run(time.Minute, 1)
	for range 8000 {
		engine.ScheduleEvent(&Event{}, engine.Now()+time.Duration(random.IntN(int(time.Second))), &source)
	}
	if sorted := len(engine.queue.ready) + len(engine.queue.overflow); sorted > 2*maxInsertionLength {
		t.Errorf("%d of 8000 events were sorted on insertion", sorted)
	}
}

// Regression test for tinyos-main#419, where a no-op event reordered a heap.
func TestEngine_UnrelatedEventsKeepOrderOfSimultaneousOnes(t *testing.T) {
	getOrder := func(noOpCount int) (fired []int) {
		engine := NewEngine(0, time.Hour)
		random := NewStream(1, "test", 0)
		noOpSource := NewEventSource(77)
		for i := range 50 {
			source := NewEventSource(i * 37 % 50)
			engine.ScheduleEvent(&Event{Handler: HandlerFunc(func() { fired = append(fired, i*37%50) })}, time.Second, &source)
			for range noOpCount {
				engine.ScheduleEvent(&Event{Handler: HandlerFunc(func() {})}, time.Duration(random.IntN(3))*time.Second, &noOpSource)
			}
		}
		engine.Run(Never, math.MaxInt)
		return fired
	}
	if order := getOrder(0); len(order) != 50 || !slices.IsSorted(order) || !slices.Equal(order, getOrder(3)) {
		t.Errorf("order without no-ops %v, with no-ops %v", order, getOrder(3))
	}
}

func TestEngine_TimersRescheduleCancelAndStopAtEnd(t *testing.T) {
	engine := NewEngine(0, time.Minute)
	source := NewEventSource(0)
	var fired []time.Duration
	newEvent := func() *Event { return &Event{Handler: HandlerFunc(func() { fired = append(fired, engine.Now()) })} }
	rescheduled := newEvent()
	cancelled := newEvent()
	engine.ScheduleTimer(rescheduled, time.Second, &source)
	engine.ScheduleTimer(rescheduled, 5*time.Second, &source)
	engine.ScheduleTimer(cancelled, 2*time.Second, &source)
	cancelled.Cancel()
	engine.ScheduleTimer(newEvent(), time.Minute, &source)
	engine.ScheduleTimer(newEvent(), time.Minute+1, &source)
	engine.ScheduleEvent(newEvent(), time.Hour, &source)
	if engine.Run(4*time.Second, 10) || engine.Now() != 4*time.Second || !rescheduled.Pending() {
		t.Errorf("time %v, pending %v; expected 4s and true", engine.Now(), rescheduled.Pending())
	}
	engine.Run(Never, 10)
	if expected := []time.Duration{5 * time.Second, time.Minute, time.Hour}; !slices.Equal(fired, expected) {
		t.Errorf("fired at %v, expected %v", fired, expected)
	}
}

func BenchmarkMillionTimers(b *testing.B) {
	engine := NewEngine(0, Never)
	source := NewEventSource(0)
	random := NewStream(1, "test", 0)
	events := make([]Event, 1_000_000)
	for i := range events {
		event := &events[i]
		event.Handler = HandlerFunc(func() {
			engine.ScheduleTimer(event, engine.Now()+time.Duration(random.IntN(int(time.Hour))), &source)
		})
		event.Handler.Fire()
	}
	for b.Loop() {
		engine.Run(Never, 1)
	}
}
