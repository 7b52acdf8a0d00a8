package churn

import (
	"math"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

const day = 24 * time.Hour

// Daily is [Renewal] with a diurnal cycle. With c the cosine of the time since peak,
// offline periods elapse at the rate 1 + swing·c, and sessions at the rate
// 1 − swing·c. swing is in [0, 1].
func Daily(nodeCount int, online, offline DurationDistribution, swing float64, peak time.Duration) Model {
	r := newRenewal(nodeCount, online, offline)
	if swing == 0 {
		return r
	}
	meanCycle := online.Mean()
	if offline != nil {
		meanCycle += offline.Mean()
	}
	return daily{renewal: r, swing: swing, peak: peak, burnIn: 8 * min(meanCycle, 30*day)}
}

type daily struct {
	renewal
	swing  float64
	peak   time.Duration
	burnIn time.Duration // simulated before the start, as the periodic state has no closed form
}

func (d daily) NewSchedule(seed uint64, start time.Duration) Schedule {
	return dailySchedule{daily: d, unscaled: &renewalSchedule{renewal: d.renewal, seed: seed, start: start - d.burnIn}, start: start}
}

type dailySchedule struct {
	daily
	unscaled *renewalSchedule // gives the lengths of the periods at the rate 1
	start    time.Duration
}

func (d dailySchedule) InitialState(host int) (bool, time.Duration) {
	return d.simulateBurnIn(host, func(time.Duration) {})
}

// simulateBurnIn is InitialState, and calls visit for each transition up to the start.
func (d dailySchedule) simulateBurnIn(host int, visit func(transition time.Duration)) (bool, time.Duration) {
	online, transition := d.unscaled.InitialState(host)
	transition = d.scalePeriod(online, d.start-d.burnIn, transition)
	for transition <= d.start {
		visit(transition)
		online = !online || !d.KeepsNodeID(host)
		transition = d.NextTransition(host, online, transition)
	}
	return online, transition
}

func (d dailySchedule) NextTransition(host int, online bool, now time.Duration) time.Duration {
	return d.scalePeriod(online, now, d.unscaled.NextTransition(host, online, now))
}

func (d dailySchedule) ResidualTransition(host int, online bool, now time.Duration) time.Duration {
	return d.scalePeriod(online, now, d.unscaled.ResidualTransition(host, online, now))
}

// scalePeriod returns the end of a period that would last from now to end at the rate 1.
// It finds by bisection when the integral of the rate reaches that length.
func (d dailySchedule) scalePeriod(online bool, now, end time.Duration) time.Duration {
	if end == now || end > sim.Never/2 {
		return end
	}
	const radian = float64(day) / (2 * math.Pi)
	amplitude := d.swing * radian
	if online {
		amplitude = -amplitude
	}
	integrateSwing := func(t time.Duration) time.Duration {
		return time.Duration(amplitude * math.Sin(float64((t-d.peak)%day)/radian)).Round(time.Millisecond)
	}
	target := end + integrateSwing(now)
	low := max(now, end-day/2)
	high := end + day/2
	for high-low > time.Millisecond {
		if middle := low + ((high - low) / 2).Round(time.Millisecond); middle+integrateSwing(middle) < target {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
