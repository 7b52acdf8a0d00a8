package tuner

import (
	"fmt"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// An (N, T) is feasible, or gives the requested lifetime, if its availability is at
// least minAvailability at the timeout and at most maxLateAvailability at getLateAge.
const (
	minAvailability     = 0.9
	maxLateAvailability = 0.1
)

// getLateAge returns the age by which objects should be unrecoverable.
func (s *SurvivalStats) getLateAge() time.Duration { return s.Timeout * 3 / 2 }

// getFeasibilityProbes returns the indices of the last probe up to the timeout, and of
// the first probe from getLateAge. s must have both.
func (s *SurvivalStats) getFeasibilityProbes() (timeoutProbe, lateProbe int) {
	return s.countProbesUntil(s.Timeout) - 1, s.countProbesUntil(s.getLateAge() - 1)
}

// ComputeMedianLifetime returns the age of the last probe before the availability of
// params falls below 1/2. The result is 0 if it is below that at the first probe
// from the release, and [sim.Never] if it is not at the last.
func (s *SurvivalStats) ComputeMedianLifetime(params ShareParams) time.Duration {
	first := s.countUnreleasedProbes()
	switch probe := slices.IndexFunc(s.ComputeAvailability(params)[first:], func(a float64) bool { return roundScore(a) < 0.5 }); probe {
	case -1:
		return sim.Never
	case 0:
		return 0
	default:
		return s.Ages[first+probe-1]
	}
}

// CountFeasible returns the number of candidates of p that give the requested
// lifetime: at least 90% of objects are recoverable at the timeout, and at most 10%
// at 1.5 times the timeout. s must have a probe up to the first age, and one from
// the second.
func (s *SurvivalStats) CountFeasible(p *Problem) (count int) {
	timeoutProbe, lateProbe := s.getFeasibilityProbes()
	for n := p.MinShares; n <= p.MaxShares; n++ {
		atTimeout := s.Found[timeoutProbe].subsampleShares(n).sumTails()
		late := s.Found[lateProbe].subsampleShares(n).sumTails()
		for t := 1; t <= n; t++ {
			if roundScore(atTimeout[t]/atTimeout[0]) >= minAvailability && roundScore(late[t]/late[0]) <= maxLateAvailability {
				count++
			}
		}
	}
	return count
}

// DescribeInfeasibility returns a warning that no candidate of p gives the requested
// lifetime, with the lifetime that selected gives. It returns "" if a candidate does.
func (s *SurvivalStats) DescribeInfeasibility(p *Problem, selected ShareParams) string {
	if s.CountFeasible(p) > 0 {
		return ""
	}
	format := setting.FormatDuration
	median := "more than " + format(s.Ages[len(s.Ages)-1])
	if lifetime := s.ComputeMedianLifetime(selected); lifetime == 0 {
		median = "less than " + format(s.Ages[s.countUnreleasedProbes()])
	} else if lifetime != sim.Never {
		median = format(lifetime)
	}
	timeoutProbe, lateProbe := s.getFeasibilityProbes()
	availability := s.ComputeAvailability(selected)
	return fmt.Sprintf("No (N, T) with N from %d to %d gives a lifetime of %s, which requires at least %.0f%% of objects readable at %s and at most %.0f%% at %s. "+
		"The choice, %v, has a median lifetime of %s, with %.0f%% readable at %s and %.0f%% at %s.",
		p.MinShares, p.MaxShares, format(s.Timeout), 100*minAvailability, format(s.Timeout), 100*maxLateAvailability, format(s.getLateAge()),
		selected, median, 100*availability[timeoutProbe], format(s.Ages[timeoutProbe]), 100*availability[lateProbe], format(s.Ages[lateProbe]))
}
