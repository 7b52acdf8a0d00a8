package churn

import (
	"iter"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// A Model describes how hosts join and leave. It is immutable.
type Model interface {
	// HostCount returns the number of hosts, online or not.
	HostCount() int
	// KeepsNodeID reports whether host rejoins under its ID. If not, a new node
	// starts on the host at the instant at which the previous one leaves.
	KeepsNodeID(host int) bool
	// NewSchedule returns the transitions of one run. start is the run's first
	// instant: 0, or negative with a warm-up.
	NewSchedule(seed uint64, start time.Duration) Schedule
}

// A Schedule gives the transitions of one run. For each host, call InitialState once
// and then NextTransition at each transition; the order among hosts has no effect.
// NextTransition and ResidualTransition also accept hosts at or above HostCount,
// which join during a run.
type Schedule interface {
	// InitialState returns the state of host at the start, and the time of its first
	// transition or [sim.Never].
	InitialState(host int) (online bool, transition time.Duration)
	// NextTransition returns the time of the next transition of a host that has just
	// entered the state online, or [sim.Never]. It is now if a new node replaces the
	// one that left.
	NextTransition(host int, online bool, now time.Duration) time.Duration
	// ResidualTransition is NextTransition for a host that has been in its state for
	// an unknown time, as when the schedule replaces another during a run.
	ResidualTransition(host int, online bool, now time.Duration) time.Duration
	// PastTransitions yields how long before the start each earlier transition of a
	// host below HostCount occurred, in ascending order. The sequence may be infinite.
	// It does not affect the result of any other method.
	PastTransitions(host int) iter.Seq[time.Duration]
}

// None returns the model in which nodeCount nodes are always online.
func None(nodeCount int) Model { return none(nodeCount) }

type none int

func (n none) HostCount() int                                          { return int(n) }
func (none) KeepsNodeID(int) bool                                      { return true }
func (n none) NewSchedule(uint64, time.Duration) Schedule              { return n }
func (none) InitialState(int) (bool, time.Duration)                    { return true, sim.Never }
func (none) NextTransition(int, bool, time.Duration) time.Duration     { return sim.Never }
func (none) ResidualTransition(int, bool, time.Duration) time.Duration { return sim.Never }
