package sim_test

import (
	"fmt"
	"time"

	"github.com/dhtsim/dhtsim/sim"
)

func Example() {
	engine := sim.NewEngine(0, time.Hour)
	source := sim.NewEventSource(0)
	var tick sim.Event
	tick.Handler = sim.HandlerFunc(func() {
		fmt.Println("tick at", engine.Now())
		engine.ScheduleTimer(&tick, engine.Now()+25*time.Minute, &source)
	})
	engine.ScheduleTimer(&tick, 0, &source)
	for engine.Run(sim.Never, 1000) {
	}
	// Output:
	// tick at 0s
	// tick at 25m0s
	// tick at 50m0s
}
