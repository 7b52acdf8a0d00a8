package churn

import (
	"math"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// Renewal returns the model in which each host alternates between independent online
// and offline periods, with enough hosts for a mean of nodeCount online. If offline is
// nil, a new node replaces each one that leaves. The mean of online must be positive.
// Long offline periods need many hosts, so check HostCount, which saturates at
// [math.MaxInt32], before creating a schedule.
func Renewal(nodeCount int, online, offline DurationDistribution) Model {
	return newRenewal(nodeCount, online, offline)
}

type renewal struct {
	hostCount       int
	online, offline DurationDistribution
	availability    float64 // the fraction of time for which a host is online
}

func newRenewal(nodeCount int, online, offline DurationDistribution) renewal {
	r := renewal{hostCount: nodeCount, online: online, offline: offline, availability: 1}
	if offline != nil {
		r.availability = float64(online.Mean()) / (float64(online.Mean()) + float64(offline.Mean()))
		r.hostCount = int(min(math.Round(float64(nodeCount)/r.availability), math.MaxInt32))
	}
	return r
}

func (r renewal) HostCount() int       { return r.hostCount }
func (r renewal) KeepsNodeID(int) bool { return r.offline != nil }

func (r renewal) NewSchedule(seed uint64, start time.Duration) Schedule {
	return &renewalSchedule{renewal: r, seed: seed, start: start, streams: make([]sim.Stream, 0, r.hostCount)}
}

func (r renewal) getDistribution(online bool) DurationDistribution {
	if online {
		return r.online
	}
	return r.offline
}

type renewalSchedule struct {
	renewal
	seed      uint64
	start     time.Duration
	streams   []sim.Stream
	firstHost int // the host of streams[0]
}

func (r *renewalSchedule) getStream(host int) *sim.Stream {
	for len(r.streams) <= host-r.firstHost {
		r.streams = append(r.streams, sim.NewStream(r.seed, "churn", r.firstHost+len(r.streams)))
	}
	return &r.streams[host-r.firstHost]
}

func (r *renewalSchedule) InitialState(host int) (bool, time.Duration) {
	online := r.getStream(host).Float64() < r.availability
	return online, r.ResidualTransition(host, online, r.start)
}

func (r *renewalSchedule) NextTransition(host int, online bool, now time.Duration) time.Duration {
	if distribution := r.getDistribution(online); distribution != nil {
		return addPeriod(now, distribution.sampleLength(r.getStream(host)))
	}
	return now
}

func (r *renewalSchedule) ResidualTransition(host int, online bool, now time.Duration) time.Duration {
	if distribution := r.getDistribution(online); distribution != nil {
		return addPeriod(now, distribution.sampleResidual(r.getStream(host)))
	}
	return sim.Never
}

// addPeriod returns now + nanoseconds, saturating at sim.Never. It rounds the period
// to at least 1 ms, in integer milliseconds, since its last bits differ between processors.
func addPeriod(now time.Duration, nanoseconds float64) time.Duration {
	milliseconds := max(1, math.Round(nanoseconds/float64(time.Millisecond)))
	if limit := (sim.Never - max(now, 0)).Milliseconds(); milliseconds < float64(limit) {
		return now + time.Duration(milliseconds)*time.Millisecond
	}
	return sim.Never
}
