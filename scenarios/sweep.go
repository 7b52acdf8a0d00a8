package scenarios

import "github.com/dhtsim/dhtsim/setting"

const (
	// MaxRuns limits the product of a sweep's point count and seed count.
	MaxRuns = 1_000_000

	defaultSeeds = 10
)

// A Sweep is a scenario's sweep block, which defines the grid of `dhtsim sweep`. A single
// run ignores it.
type Sweep struct {
	Seeds int
	Vary  []setting.Variation
}

func readSweep(top *setting.Section) Sweep {
	if !top.Has("sweep") {
		return Sweep{Seeds: defaultSeeds}
	}
	s := top.Section("sweep", "What [`dhtsim sweep`](sweeps.md) varies. `dhtsim run` ignores it.")
	return Sweep{
		Seeds: s.Count("seeds", defaultSeeds, 1, MaxRuns, "Every point runs with the seeds from 1 to this number."),
		Vary:  s.Variations("vary", "The values that each dotted key takes. Every combination of them is a point."),
	}
}

// Sweep applies the overrides and reads only the sweep block, since the other keys may
// be valid only together with the varied values.
func (s *Source) Sweep(overrides ...setting.Override) (Sweep, error) {
	document, err := s.document.WithOverrides(overrides...)
	if err != nil {
		return Sweep{}, err
	}
	var sweep Sweep
	_, err = document.WithOnlyKey("sweep").Read(func(top *setting.Section) { sweep = readSweep(top) })
	return sweep, err
}
