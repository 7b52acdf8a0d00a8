package cli_test

import (
	"time"

	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

var ticks = &metric.Metric{Name: "ticks_total", Kind: metric.Counter, Unit: "ticks", Use: metric.InResult, Help: "Ticks of the clock."}

// A clock is a minimal actor that counts the ticks of a timer.
type clock struct {
	every time.Duration
	ticks int
}

func (c *clock) Start(w *world.World) {
	var timer *world.Timer
	timer = w.NewTimer(func() {
		c.ticks++
		timer.Set(w.Now() + c.every)
	})
	timer.Set(c.every)
	w.Metrics.Watch(ticks, func() float64 { return float64(c.ticks) })
}

// This is the main function of a program with every dhtsim command, whose scenarios may also
// contain `agents: {clock: {every: 10m}}`.
func Example() {
	cli.Main(world.Kind{
		Key:     "agents.clock",
		Help:    "Counts the ticks of a clock.",
		Metrics: []*metric.Metric{ticks},
		Read: func(s *setting.Section, _ *world.Config) world.Actor {
			return &clock{every: s.Duration("every", time.Minute, time.Second, time.Hour, "Time between ticks.")}
		},
	})
}
