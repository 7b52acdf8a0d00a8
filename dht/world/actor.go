package world

import (
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Kind is a type of actor that a scenario can contain.
type Kind struct {
	Key     string // dotted path of its settings, such as "malice.drop"
	Help    string
	Metrics []*metric.Metric // that its actor registers with World.Metrics
	Tables  []*Table         // that its actor writes to World.Tables
	// Changeable lists the keys, below Key, that a set event may change. If there
	// are any, the actor must be a [Changer].
	Changeable []string
	// IsWorkload makes the actor start at time zero, as does a Key in the workload block.
	IsWorkload bool
	// Read reads the settings and returns an actor for one run. The configuration
	// has the Actors that were read before, and no Events yet. Read may validate the
	// settings against it, set its SampleEvery, increase its Duration and reserve Sybils.
	Read func(*setting.Section, *Config) Actor
}

func (k *Kind) startsAtTimeZero() bool { return k.IsWorkload || strings.HasPrefix(k.Key, "workload.") }

func (k *Kind) isAttack() bool { return strings.HasPrefix(k.Key, "malice.") }

// An Actor uses, attacks or tunes the DHT.
type Actor interface {
	// Start is called once, when the initial nodes are online: for a workload at
	// time zero, and for any other actor at the beginning of the warm-up.
	Start(*World)
}

// A Preparer is an [Actor] that contributes to the initial state of the network.
type Preparer interface {
	// Prepare is called before the initial routing tables are built, so it must not
	// start a lookup. It may append to [World.PublicKeys], and a Sybil that it brings
	// online is one of the initial nodes. Actors of the malice block are prepared last.
	Prepare(*World)
}

// A Changer is an [Actor] whose settings may change during a run.
type Changer interface {
	// Change receives an actor of the same kind that was read from the new settings
	// and is never started.
	Change(next Actor)
}

// A MemoryEstimator is an [Actor] that adds to the memory estimate of a run.
type MemoryEstimator interface {
	EstimateMemory(*Config) (bytes int64)
}

// An Illustrator is an [Actor] that adds figures to a run's results.
type Illustrator interface {
	Figures(*metric.Series) []metric.Figure
}

// A Warner is an [Actor] that adds warnings to a run's results.
type Warner interface {
	// Warnings returns complete sentences, for the terminal and the report.
	Warnings() []string
}

// An ActorInstance is an actor with its kind.
type ActorInstance struct {
	Kind  Kind
	Actor Actor
}

func (w *World) prepareActors() {
	for _, isAttack := range []bool{false, true} {
		for _, instance := range w.Config.Actors {
			if preparer, ok := instance.Actor.(Preparer); ok && instance.Kind.isAttack() == isAttack {
				preparer.Prepare(w)
			}
		}
	}
}

// startActors schedules the events and starts the actors. If there is a warm-up, it
// defers the workloads and all measurement to the first timer of time zero.
func (w *World) startActors() {
	hasWarmup := w.Config.Warmup > 0
	var deferred []Actor
	startActor := func(actor Actor) {
		actor.Start(w)
		w.startedActors = append(w.startedActors, actor)
	}
	if hasWarmup {
		w.Metrics.BeginWarmup()
		w.NewTimer(func() {
			w.controller.ResetTraffic() // for readers of Net.Traffic
			w.network.ResetLoad()
			w.Metrics.EndWarmup()
			for _, actor := range deferred {
				startActor(actor)
			}
			w.sampler.startSampling(w)
		}).Set(0)
	}
	w.scheduleEvents()
	for _, instance := range w.Config.Actors {
		if hasWarmup && instance.Kind.startsAtTimeZero() {
			deferred = append(deferred, instance.Actor)
		} else {
			startActor(instance.Actor)
		}
	}
	if !hasWarmup {
		w.sampler.startSampling(w)
	}
}

// A Timer calls a function at a simulated time. Timers that are due at one instant
// fire after the hosts' events, in order of creation.
type Timer struct {
	engine *sim.Engine
	source sim.EventSource
	event  sim.Event
}

// NewTimer returns a timer that is not scheduled.
func (w *World) NewTimer(callback func()) *Timer {
	w.lastSourceID++
	return &Timer{w.engine, sim.NewEventSource(w.lastSourceID), sim.Event{Handler: sim.HandlerFunc(callback)}}
}

// Set schedules or reschedules the timer. It does not fire if at is after Config.Duration.
func (t *Timer) Set(at time.Duration) { t.engine.ScheduleTimer(&t.event, at, &t.source) }
