package scenarios

import (
	"math"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// readScenario declares every key of a scenario, in the order of the stored file.
func (s *Source) readScenario(top *setting.Section) (*Scenario, world.Config) {
	readVersion(top)
	scenario := &Scenario{
		Name:        top.Str("name", s.name, "Name of the results. The default is the file's name."),
		Description: top.Str("description", "", "One-line description of the scenario."),
		Seed:        uint64(top.Count("seed", 1, 0, math.MaxInt, "Seed of all random streams.")),
		Duration:    top.Duration("duration", 12*time.Hour, time.Second, setting.MaxDuration, "Simulated time that is measured."),
		Warmup:      top.Duration("warmup", 0, 0, setting.MaxDuration, "Simulated before time zero, and not measured."),
		Effects:     setting.Effects{},
		source:      s,
	}
	if top.Has(AllowIneffectiveKey) {
		scenario.allowsIneffective = top.Bool(AllowIneffectiveKey, false, "Accepts values that cannot affect the run, which are otherwise refused.")
	}
	config := world.Config{Seed: scenario.Seed, Duration: scenario.Duration, Warmup: scenario.Warmup}
	network := top.Section("network", "The hosts and the links between them.")
	config.Profile = dht.ReadProfile(top.Section("dht", "The protocol: a profile, and any of its constants to override."))
	newChurn := readChurn(top.Section("churn", "When hosts join and leave. A host that leaves sends no message."), network, top, scenario)
	config.Network = readNetwork(network, scenario)
	readClasses(top, &config, scenario, newChurn)
	readActors(top, s.kinds, &config)
	if config.Duration > scenario.Duration && scenario.usesTrace && config.Duration > scenario.traceRemaining {
		top.Errorf("duration", "an agent extends the run to %s, but the trace ends %s after time zero",
			setting.FormatDuration(config.Duration), setting.FormatDuration(scenario.traceRemaining))
	}
	scenario.Duration = config.Duration
	scenario.Metrics = append(scenario.Metrics, world.Metrics...)
	for _, actor := range config.Actors {
		scenario.Metrics = append(scenario.Metrics, actor.Kind.Metrics...)
	}
	scenario.External = readExternal(top, scenario, s.kinds)
	s.readEvents(top, &config, scenario)
	markIneffectiveKeys(top, &config)
	scenario.memoryBytes = max(scenario.memoryBytes, config.EstimateMemory(scenario.nodeCount))
	scenario.Expect = readExpect(top.Section("expect", "Bounds on results, as `METRIC: {min: A, max: B}`. A run that violates one exits with status 1."), scenario.Metrics, s.kinds)
	scenario.Sweep = readSweep(top)
	return scenario, config
}

// readActors creates an actor of each kind whose key is present.
func readActors(top *setting.Section, kinds []world.Kind, config *world.Config) {
	top.Section("malice", "Attacks, one for each key. They can be combined.")
	top.Section("workload", "Workloads of honest nodes, one for each key.")
	top.Section("agents", "Learning agents, one for each key.")
	for _, kind := range kinds {
		if block := findSection(top, kind.Key, kind.Help); block != nil {
			actor := kind.Read(block, config)
			config.Actors = append(config.Actors, world.ActorInstance{Kind: kind, Actor: actor})
		}
	}
}

// findSection returns the block at a dotted path, or nil if it is absent.
func findSection(s *setting.Section, path, help string) *setting.Section {
	key, rest, nested := strings.Cut(path, ".")
	switch {
	case nested:
		return findSection(s.Section(key, ""), rest, help)
	case s.Has(key):
		return s.Section(key, help)
	}
	return nil
}
