package scenarios

import (
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

const paceTickInterval = 20 * time.Millisecond

// WithPace returns a copy of the scenario whose runs advance by at most pace simulated
// seconds per second, after the warm-up. 0 means no limit. The results are unchanged.
func (s *Scenario) WithPace(pace float64) *Scenario {
	paced := *s
	paced.pace = pace
	return &paced
}

// A pacer ties simulated time to the wall clock.
type pacer struct {
	pace     float64
	duration time.Duration
	start    time.Time // wall clock at simulated time zero; unset until then
}

// getLimit returns the simulated time up to which the run may advance now.
func (p *pacer) getLimit() time.Duration {
	if p.pace <= 0 {
		return sim.Never
	}
	if p.start.IsZero() {
		return 0
	}
	if limit := float64(time.Since(p.start)) * p.pace; limit < float64(p.duration) {
		return time.Duration(limit)
	}
	return sim.Never
}

// waitForTick sleeps after the run has reached its limit.
func (p *pacer) waitForTick() {
	if p.start.IsZero() {
		p.start = time.Now()
	}
	time.Sleep(paceTickInterval)
}
