package churn

import (
	"iter"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

// Combine returns the model whose hosts are those of each part, in order. Hosts that
// join during a run follow the last part. There must be at least one part.
func Combine(parts ...Model) Model {
	c := &combination{parts: slices.Clone(parts)}
	for _, part := range parts {
		c.firstHosts = append(c.firstHosts, c.hostCount)
		c.hostCount += part.HostCount()
	}
	return c
}

type combination struct {
	parts      []Model
	firstHosts []int // of each part
	hostCount  int
}

// locateHost returns the part that has host, and the index of host in it.
func (c *combination) locateHost(host int) (part, index int) {
	next, _ := slices.BinarySearch(c.firstHosts, host+1)
	return next - 1, host - c.firstHosts[next-1]
}

func (c *combination) HostCount() int { return c.hostCount }

func (c *combination) KeepsNodeID(host int) bool {
	part, index := c.locateHost(host)
	return c.parts[part].KeepsNodeID(index)
}

func (c *combination) NewSchedule(seed uint64, start time.Duration) Schedule {
	s := combinedSchedule{combination: c}
	for i, part := range c.parts {
		seeds := sim.NewStream(seed, "churn part", i)
		s.schedules = append(s.schedules, part.NewSchedule(seeds.Uint64(), start))
	}
	return s
}

type combinedSchedule struct {
	*combination
	schedules []Schedule
}

func (s combinedSchedule) InitialState(host int) (bool, time.Duration) {
	part, index := s.locateHost(host)
	return s.schedules[part].InitialState(index)
}

func (s combinedSchedule) NextTransition(host int, online bool, now time.Duration) time.Duration {
	part, index := s.locateHost(host)
	return s.schedules[part].NextTransition(index, online, now)
}

func (s combinedSchedule) ResidualTransition(host int, online bool, now time.Duration) time.Duration {
	part, index := s.locateHost(host)
	return s.schedules[part].ResidualTransition(index, online, now)
}

func (s combinedSchedule) PastTransitions(host int) iter.Seq[time.Duration] {
	part, index := s.locateHost(host)
	return s.schedules[part].PastTransitions(index)
}
