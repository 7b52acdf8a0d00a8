package world

import (
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/sim"
)

const defaultRowCount = 120

// RowCount returns the number of rows in the run's series.
func (c *Config) RowCount() int {
	return int((c.Duration + c.getRowInterval() - 1) / c.getRowInterval())
}

// RowTime returns the time of a row. Row 0 is one interval after time zero, and the
// last row is at c.Duration.
func (c *Config) RowTime(row int) time.Duration {
	return min(time.Duration(row+1)*c.getRowInterval(), c.Duration)
}

func (c *Config) getRowInterval() time.Duration {
	if c.SampleEvery > 0 {
		return c.SampleEvery
	}
	return (c.Duration + defaultRowCount*time.Millisecond - 1) / (defaultRowCount * time.Millisecond) * time.Millisecond
}

// A sampler appends the rows of the series, after the actors' timers of the same
// instant. [World.Step] appends the last row when the lookups in progress have
// finished, so that it agrees with the result.
type sampler struct {
	world   *World
	timer   *Timer
	nextRow int

	random                   sim.Stream // selects the tables for staleCount
	staleCount, contactCount int

	contactBuffer []dht.ID // reused by countStaleContacts
}

func (s *sampler) startSampling(w *World) {
	*s = sampler{world: w, timer: w.NewTimer(s.appendRow), random: w.Stream("stale contacts", 0)}
	s.scheduleRow()
}

func (s *sampler) appendRow() {
	w := s.world
	s.countStaleContacts()
	w.Metrics.AppendRow(w.Config.RowTime(s.nextRow), w.engine.Fingerprint)
	s.nextRow++
	s.scheduleRow()
}

func (s *sampler) scheduleRow() {
	if c := &s.world.Config; s.nextRow < c.RowCount()-1 {
		s.timer.Set(c.RowTime(s.nextRow))
	}
}

// countStaleContacts reads a sample of the routing tables, since reading all of them
// would cost more than simulating them.
func (s *sampler) countStaleContacts() {
	const tableCount = 16
	p := &s.world.population
	for range min(tableCount, p.countOnline()) {
		s.contactBuffer = p.sampleNode(&s.random).AppendContacts(s.contactBuffer[:0])
		for _, id := range s.contactBuffer {
			s.contactCount++
			if !s.world.Net.IsAlive(id) {
				s.staleCount++
			}
		}
	}
}
