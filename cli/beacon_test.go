package cli_test

import (
	"os"
	"time"

	"github.com/dhtsim/dhtsim/cli"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// runBeaconProgram is dhtsim with an actor that creates the file "started" after one simulated
// day, so that a script can interrupt a run without depending on timing.
func runBeaconProgram() {
	cli.Main(world.Kind{Key: "agents.beacon", Read: func(*setting.Section, *world.Config) world.Actor { return beaconActor{} }})
}

type beaconActor struct{}

func (beaconActor) Start(w *world.World) {
	w.NewTimer(func() {
		if err := os.WriteFile("started", nil, 0o666); err != nil {
			panic(err)
		}
	}).Set(24 * time.Hour)
}
