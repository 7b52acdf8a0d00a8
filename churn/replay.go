package churn

import (
	"sort"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// ReplayFrom returns the model that replays the trace, with time zero of the run at
// the trace time origin, which must not be negative. The seed has no effect on it.
func (t *Trace) ReplayFrom(origin time.Duration) Model { return replay{trace: t, origin: origin} }

// A replay is both the Model and the Schedule of a trace.
type replay struct {
	trace  *Trace
	origin time.Duration // trace time at time zero of the run
	start  time.Duration // run time at which the run starts
}

func (r replay) HostCount() int     { return len(r.trace.transitions) }
func (replay) KeepsNodeID(int) bool { return true }

func (r replay) NewSchedule(_ uint64, start time.Duration) Schedule {
	r.start = start
	return r
}

func (r replay) InitialState(host int) (bool, time.Duration) { return r.findState(host, r.start) }

func (r replay) NextTransition(host int, _ bool, now time.Duration) time.Duration {
	_, transition := r.findState(host, now)
	return transition
}

func (r replay) ResidualTransition(host int, online bool, now time.Duration) time.Duration {
	return r.NextTransition(host, online, now)
}

// findState returns the state of host at the run time now, and the run time of its
// next transition. Hosts that are not in the trace are always online.
func (r replay) findState(host int, now time.Duration) (online bool, transition time.Duration) {
	if host >= r.HostCount() {
		return true, sim.Never
	}
	transitions := r.trace.transitions[host]
	pastCount := sort.Search(len(transitions), func(i int) bool { return transitions[i]-r.origin > now })
	if pastCount == len(transitions) {
		return pastCount%2 == 1, sim.Never
	}
	return pastCount%2 == 1, transitions[pastCount] - r.origin
}
