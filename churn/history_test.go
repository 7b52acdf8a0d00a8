package churn

import (
	"math"
	"slices"
	"testing"
	"time"
)

// Given an age above a, the residual life of a stationary renewal process exceeds
// r with probability R(a+r)/R(a), where R is the survival function of the residual.
func TestPastTransitions_AgeAndResidualHaveJointDistribution(t *testing.T) {
	const hostCount = 20_000
	for name, c := range map[string]struct {
		distribution DurationDistribution
		survival     func(hours float64) float64
	}{
		"exponential": {Exponential(3 * time.Hour), func(x float64) float64 { return math.Exp(-x / 3) }},
		"Weibull":     {Weibull(2*time.Hour, 0.5), func(x float64) float64 { return (1 + math.Sqrt(x)) * math.Exp(-math.Sqrt(x)) }},
		"Pareto":      {Pareto(time.Hour, 3), func(x float64) float64 { return math.Pow(1+x/2, -2) }},
	} {
		schedule := Renewal(hostCount, c.distribution, nil).NewSchedule(1, -time.Hour)
		var olderCount, bothCount float64
		for host := range hostCount {
			_, next := schedule.InitialState(host)
			for age := range schedule.PastTransitions(host) {
				if age > 2*time.Hour {
					olderCount++
				}
				if age > 2*time.Hour && next > 0 {
					bothCount++
				}
				break
			}
		}
		if math.Abs(olderCount/hostCount-c.survival(2)) > 0.014 || math.Abs(bothCount/hostCount-c.survival(3)) > 0.014 {
			t.Errorf("%s: P(age > 2 h) = %.3f and P(also residual > 1 h) = %.3f, expected %.3f and %.3f",
				name, olderCount/hostCount, bothCount/hostCount, c.survival(2), c.survival(3))
		}
	}
}

// The diurnal cycle has a period of 24 h, so the number of hosts online 18 h before
// the start equals that 6 h after it.
func TestPastTransitions_FollowDiurnalCycle(t *testing.T) {
	distribution := Exponential(4 * time.Hour)
	model := Daily(1000, distribution, distribution, 0.8, 3*time.Hour)
	schedule := model.NewSchedule(1, 0)
	var pastCount, futureCount float64
	for host := range model.HostCount() {
		online, next := schedule.InitialState(host)
		wasOnline := online
		for ago := range schedule.PastTransitions(host) {
			if ago > 18*time.Hour {
				break
			}
			wasOnline = !wasOnline
		}
		for next <= 6*time.Hour {
			online = !online
			next = schedule.NextTransition(host, online, next)
		}
		if wasOnline {
			pastCount++
		}
		if online {
			futureCount++
		}
	}
	if futureCount < 1500 || math.Abs(pastCount-futureCount) > 100 {
		t.Errorf("%g hosts online at -18 h and %g at 6 h, expected equal counts near the peak of 1,700", pastCount, futureCount)
	}
}

func TestPastTransitions_ReflectTraceAtItsFirstTime(t *testing.T) {
	trace := &Trace{transitions: [][]time.Duration{{10, 30, 70}}, first: 10, last: 100}
	actual := slices.Collect(trace.ReplayFrom(55).NewSchedule(1, -5).PastTransitions(0))
	if expected := []time.Duration{20, 60, 100}; !slices.Equal(actual, expected) {
		t.Errorf("past transitions = %v, expected %v", actual, expected)
	}
}
