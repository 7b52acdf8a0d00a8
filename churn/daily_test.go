package churn_test

import (
	"math"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/churn"
)

// With exponential periods of one mean 1/μ, the fraction online follows
// p' = μ(1 + a·cos ωt − 2p), so p = ½ + aμ(2μ·cos ωt + ω·sin ωt)/(4μ² + ω²).
func TestDaily_MatchesDifferentialEquation(t *testing.T) {
	const swing, peak, mu, omega = 0.6, 20.0, 1 / 4.0, 2 * math.Pi / 24
	period := churn.Exponential(4 * time.Hour)
	model := churn.Daily(2500, period, period, swing, peak*time.Hour)
	schedule := model.NewSchedule(1, 0)
	var online [30]int // by hour
	for host := range model.HostCount() {
		isOnline, transition := schedule.InitialState(host)
		for hour := range online {
			for transition <= time.Duration(hour)*time.Hour {
				isOnline = !isOnline
				transition = schedule.NextTransition(host, isOnline, transition)
			}
			if isOnline {
				online[hour]++
			}
		}
	}
	for hour, count := range online {
		sin, cos := math.Sincos(omega * (float64(hour) - peak))
		expected := 0.5 + swing*mu*(2*mu*cos+omega*sin)/(4*mu*mu+omega*omega)
		if actual := float64(count) / float64(model.HostCount()); math.Abs(actual-expected) > 4*math.Sqrt(0.25/float64(model.HostCount())) {
			t.Errorf("at %d h, %.3f are online, expected %.3f", hour, actual, expected)
		}
	}
}
