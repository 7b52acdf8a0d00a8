package churn

import (
	"iter"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

func (none) PastTransitions(int) iter.Seq[time.Duration] {
	return slices.Values([]time.Duration(nil))
}

// PastTransitions uses that a stationary renewal process is reversible. The age
// of the period in progress is drawn conditional on its residual life.
func (r *renewalSchedule) PastTransitions(host int) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		online, next := r.newHostReplay(host).InitialState(host)
		random := sim.NewStream(r.seed, "churn history", host)
		ago := addPeriod(0, r.getDistribution(online).sampleAge(&random, float64(next)-float64(r.start)))
		for ago != sim.Never && yield(ago) {
			online = !online || !r.KeepsNodeID(host)
			ago = addPeriod(ago, r.getDistribution(online).sampleLength(&random))
		}
	}
}

// newHostReplay returns a schedule for one host that repeats its draws from the first.
func (r *renewalSchedule) newHostReplay(host int) *renewalSchedule {
	return &renewalSchedule{renewal: r.renewal, seed: r.seed, start: r.start, firstHost: host}
}

// PastTransitions repeats the simulation of InitialState.
func (d dailySchedule) PastTransitions(host int) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		replayed := d
		replayed.unscaled = d.unscaled.newHostReplay(host)
		var transitions []time.Duration
		replayed.simulateBurnIn(host, func(at time.Duration) { transitions = append(transitions, at) })
		for _, at := range slices.Backward(transitions) {
			if !yield(d.start - at) {
				return
			}
		}
		for ago := range d.unscaled.PastTransitions(host) {
			if ago > sim.Never-d.burnIn || !yield(d.burnIn+ago) {
				return
			}
		}
	}
}

// PastTransitions extends the trace before its first time by reflection, so
// that a run that starts there has a history too.
func (r replay) PastTransitions(host int) iter.Seq[time.Duration] {
	return func(yield func(time.Duration) bool) {
		now := r.origin + r.start
		first := r.trace.first
		transitions := r.trace.transitions[host]
		if len(transitions) > 0 && transitions[0] == first {
			transitions = transitions[1:] // the host was online when the trace began
		}
		for _, at := range slices.Backward(transitions) {
			if at <= now && !yield(now-at) {
				return
			}
		}
		for _, at := range transitions {
			if !yield((now - first) + (at - first)) {
				return
			}
		}
	}
}
