package malice

import (
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// A window is the time interval in which an attack is active.
type window struct{ from, until time.Duration }

func readWindow(s *setting.Section, c *world.Config) window {
	v := window{
		from:  s.Duration("from", 0, 0, setting.MaxDuration, "Start of the attack. With 0s it is part of the initial state, and of any warm-up."),
		until: s.Duration("until", sim.Never, 0, sim.Never, "End of the attack. The attackers keep the values that they captured."),
	}
	if v.until <= v.from {
		s.Errorf("until", "found %s, expected a time after from, which is %s", setting.FormatDuration(v.until), setting.FormatDuration(v.from))
	}
	if v.from > c.Duration {
		s.MarkIneffective("", "from is %s, which is after the run ends at %s", setting.FormatDuration(v.from), setting.FormatDuration(c.Duration))
	}
	c.ChangeTimes = append(c.ChangeTimes, v.from, v.until)
	return v
}

// scheduleCallbacks calls onStart at v.from, or at once if that is 0, and onEnd at v.until.
func (v window) scheduleCallbacks(w *world.World, onStart, onEnd func()) {
	if v.from == 0 {
		onStart()
	} else {
		w.NewTimer(onStart).Set(v.from)
	}
	w.NewTimer(onEnd).Set(v.until)
}
