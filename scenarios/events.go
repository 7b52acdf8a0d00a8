package scenarios

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

const maxEvents = 100_000

var eventActions = []string{"kill", "join", "partition", "heal", "set"}

// An event is an item of the events list.
type event struct {
	world.Event
	section   *setting.Section
	action    string
	overrides []setting.Override // of a set event
}

// readEvents reads the events list, and validates the events in order of time.
func (s *Source) readEvents(top *setting.Section, config *world.Config, scenario *Scenario) {
	items := top.List("events", "Timed events, each `{at: TIME, ACTION: VALUE}`. The actions are `kill`, `join`, `partition`, `heal` and `set`.")
	if len(items) > maxEvents {
		top.Errorf("events", "found %d events; at most %d are allowed", len(items), maxEvents)
		return
	}
	var events []event
	for _, item := range items {
		events = append(events, readEvent(item, config, scenario))
	}
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.At, b.At) })
	changes := changeTracker{scenario: scenario}
	isPartitioned := false
	actionCount := 0
	for _, e := range events {
		switch e.action {
		case "partition":
			isPartitioned = true
		case "heal":
			if !isPartitioned {
				e.section.Errorf("heal", "there is no partition to heal at %s", setting.FormatDuration(e.At))
			}
			isPartitioned = false
		case "set":
			if e.overrides != nil {
				e.Apply = changes.addSetEvent(e)
				scenario.setEvents = append(scenario.setEvents, setting.SetEvent{At: e.At, Overrides: e.overrides})
				scenario.setEventIndexes = append(scenario.setEventIndexes, len(config.Events))
			}
		}
		config.Events = append(config.Events, e.Event)
		if scenario.External.containsOnlyActions(e.overrides) {
			// No actor knows an action in advance, so none may in the episode's replay.
			actionCount++
		} else {
			config.ChangeTimes = append(config.ChangeTimes, e.At)
		}
	}
	if scenario.External != nil && !s.actionsAreValid {
		scenario.External.checkEpisodeSize(len(events) - actionCount)
		changes.addActions(scenario.External)
	}
	scenario.memoryBytes = changes.maxMemoryBytes
	config.EventFailureRatio = max(config.EventFailureRatio, 1-(1-changes.maxLoss)*(1-changes.maxLoss))
	if config.HostCount() > maxHosts {
		top.Errorf("", "the scenario has %d hosts, with joining nodes and Sybils; at most %d are allowed", config.HostCount(), maxHosts)
	}
}

func readEvent(s *setting.Section, config *world.Config, scenario *Scenario) event {
	e := event{section: s}
	for _, key := range s.Keys() {
		if known := append([]string{"at"}, eventActions...); !slices.Contains(known, strings.ToLower(key)) {
			s.Errorf(key, "unknown key%s", cmp.Or(setting.SuggestName(key, known), "; the keys here are "+strings.Join(known, ", ")))
		}
	}
	given := slices.DeleteFunc(slices.Clone(eventActions), func(action string) bool { return !s.Has(action) })
	if !s.Has("at") || len(given) != 1 {
		s.Errorf("", "an event has a time and one of %s, such as {at: 4h, kill: 30%%}", strings.Join(eventActions, ", "))
	}
	e.At = s.Duration("at", 0, 0, setting.MaxDuration, "Time of the event, from time zero.")
	if e.At > scenario.Duration {
		s.MarkIneffective("", "at is %s, which is after the run ends at %s", setting.FormatDuration(e.At), setting.FormatDuration(scenario.Duration))
	}
	for _, e.action = range given { // all actions, while keys are being described
		e.readAction(config, scenario)
	}
	return e
}

func (e *event) readAction(config *world.Config, scenario *Scenario) {
	switch s := e.section; e.action {
	case "kill":
		fraction := s.Fraction("kill", 0, "Fraction of the online nodes that leave permanently.")
		config.EventFailureRatio = max(config.EventFailureRatio, fraction)
		e.Apply = func(w *world.World) { w.KillNodes(fraction) }
	case "join":
		count := s.CountOrFraction("join", scenario.nodeCount, maxNodes, "New nodes that join at once: a count, or a fraction of `network.nodes`.")
		if count == 0 {
			s.MarkIneffective("join", "this fraction of %d nodes rounds to 0", scenario.nodeCount)
		}
		config.LateJoinCount += count
		e.Apply = func(w *world.World) { w.JoinHosts(count) }
	case "partition":
		fraction := s.Fraction("partition", 0, "Fraction of the hosts that are disconnected from the rest.")
		config.EventFailureRatio = max(config.EventFailureRatio, 2*fraction*(1-fraction))
		e.Apply = func(w *world.World) { w.Partition(fraction) }
	case "heal":
		if !s.Bool("heal", true, "Ends the partition.") {
			s.Errorf("heal", "found false; write heal: true, or remove the event")
		}
		e.Apply = (*world.World).HealPartition
	case "set":
		e.overrides = s.Overrides("set", "Keys and their new values.")
	}
}
