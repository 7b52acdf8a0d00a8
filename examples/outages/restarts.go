package main

import (
	"iter"
	"time"

	"github.com/dhtsim/dhtsim/churn"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// restarts is a [churn.Model] in which each host repeats a fixed cycle, at a random phase.
type restarts struct {
	hostCount        int
	uptime, downtime time.Duration
}

func readRestarts(s *setting.Section, nodeCount int) churn.Model {
	return restarts{
		hostCount: nodeCount,
		uptime:    s.Duration("uptime", time.Hour, time.Second, 24*time.Hour, "Length of a session."),
		downtime:  s.Duration("downtime", time.Minute, time.Second, 24*time.Hour, "Time between two sessions."),
	}
}

func (r restarts) HostCount() int     { return r.hostCount }
func (restarts) KeepsNodeID(int) bool { return true }

func (r restarts) NewSchedule(seed uint64, start time.Duration) churn.Schedule {
	return restartSchedule{restarts: r, seed: seed, start: start}
}

func (r restarts) getPeriod(online bool) time.Duration {
	if online {
		return r.uptime
	}
	return r.downtime
}

type restartSchedule struct {
	restarts
	seed  uint64
	start time.Duration
}

// samplePhase returns the state of host at the start, and how long it has been in that
// state. It depends only on the seed and the host.
func (s restartSchedule) samplePhase(host int) (online bool, age time.Duration) {
	random := sim.NewStream(s.seed, "restart phase", host)
	phase := time.Duration(random.Float64() * float64(s.uptime+s.downtime))
	if phase < s.uptime {
		return true, phase
	}
	return false, phase - s.uptime
}

func (s restartSchedule) InitialState(host int) (bool, time.Duration) {
	online, age := s.samplePhase(host)
	return online, s.start + s.getPeriod(online) - age
}

func (s restartSchedule) NextTransition(_ int, online bool, now time.Duration) time.Duration {
	return now + s.getPeriod(online)
}

func (s restartSchedule) ResidualTransition(host int, online bool, now time.Duration) time.Duration {
	random := sim.NewStream(s.seed, "restart residual", host)
	return now + time.Duration(random.Float64()*float64(s.getPeriod(online)))
}

// PastTransitions gives the initial routing tables their stale contacts.
func (s restartSchedule) PastTransitions(host int) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		for online, ago := s.samplePhase(host); yield(ago); ago += s.getPeriod(online) {
			online = !online
		}
	}
}
