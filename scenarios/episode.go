package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
)

// An Environment starts the episodes of a scenario that has an [External] agent. Its
// episodes share a cache of validated settings, so they are not safe for concurrent use.
type Environment struct {
	scenario *Scenario
	cache    *phaseCache
}

// NewEnvironment returns an error if s has no agents.external block.
func (s *Scenario) NewEnvironment() (*Environment, error) {
	if s.External == nil {
		return nil, fmt.Errorf("the scenario %s has no %s block, which gives the agent's step, actions, observations and reward", s.Name, externalKey)
	}
	cache, err := newPhaseCache(*s.source)
	return &Environment{s, cache}, err
}

// An Episode is a run that pauses before each step of an external agent. A step covers
// the times from its start up to, but not including, the start of the next. Its action is
// a set event at its start, after the scenario's own events of that instant.
type Episode struct {
	World *world.World // the caller must not step or modify it

	source   *Source
	external *External
	cache    *phaseCache

	stepIndex int
	phase     *phase             // before the action of step stepIndex
	pending   []setting.SetEvent // the scenario's own set events that phase does not include
	changes   []change           // validated, in the order in which their events fire
	action    *change            // of the current step; nil if it changes nothing
	actions   []setting.SetEvent // so far
}

// StartEpisode builds the network for seed, and simulates the warm-up.
func (e *Environment) StartEpisode(ctx context.Context, seed uint64) (*Episode, error) {
	source := *e.scenario.source
	var err error
	if source.document, err = source.document.WithoutKey("expect").WithOverrides(setting.SetKey("seed", strconv.FormatUint(seed, 10))); err != nil {
		return nil, err
	}
	seeded := source
	seeded.actionsAreValid = true
	scenario, config, err := seeded.buildScenario()
	if err != nil {
		return nil, err
	}
	episode := &Episode{source: &source, external: scenario.External, cache: e.cache, phase: e.cache.initial}
	for _, index := range scenario.setEventIndexes {
		// The scenario's own set events must keep the values that the agent has set.
		config.Events[index].Apply = episode.applyNextChange
	}
	episode.pending = scenario.setEvents
	if err := episode.planEvents(episode.phase, 0); err != nil {
		return nil, err
	}
	for index := range episode.external.StepCount {
		config.Events = append(config.Events, world.Event{At: time.Duration(index) * episode.external.Step, Apply: episode.applyAction})
	}
	config.Observe = e.scenario.observe
	if episode.World, err = world.New(ctx, config); err != nil {
		return nil, err
	}
	if config.Warmup > 0 {
		err = episode.runUntil(ctx, -1)
	}
	return episode, err
}

// GetTime returns the start of the next step, or the duration after the last step.
func (e *Episode) GetTime() time.Duration {
	return min(time.Duration(e.stepIndex)*e.external.Step, e.World.Config.Duration)
}

// IsTerminated reports whether the last step has been simulated.
func (e *Episode) IsTerminated() bool { return e.stepIndex == e.external.StepCount }

// Step applies the overrides, which are values of [External.Actions] with distinct keys, and
// simulates one step. If ctx is canceled the episode is unusable. After any other error it
// is unchanged.
func (e *Episode) Step(ctx context.Context, overrides []setting.Override) error {
	if e.IsTerminated() {
		return errors.New("the episode has terminated; reset it")
	}
	action, err := e.cache.planChange(e.phase, overrides)
	if err != nil {
		return err
	}
	start := e.GetTime()
	end := start + e.external.Step
	if len(action.keys) == 0 {
		action.after = e.phase // the event is not stored, so it must not affect later ones
	}
	if err := e.planEvents(action.after, end); err != nil {
		return err
	}
	e.action = nil
	if len(action.keys) > 0 {
		e.action = &action
		e.actions = append(e.actions, setting.SetEvent{At: start, Overrides: slices.Clone(overrides)})
	}
	e.stepIndex++
	if e.IsTerminated() {
		return e.runUntil(ctx, sim.Never)
	}
	return e.runUntil(ctx, end-1)
}

// planEvents validates the pending events up to and including the time until, from the
// given phase. It changes e only if all are valid.
func (e *Episode) planEvents(current *phase, until time.Duration) error {
	var changes []change
	for _, event := range e.pending {
		if event.At > until {
			break
		}
		planned, err := e.cache.planChange(current, event.Overrides)
		if err != nil {
			return fmt.Errorf("the scenario's set event at %s would be invalid: %w", setting.FormatDuration(event.At), err)
		}
		changes = append(changes, planned)
		current = planned.after
	}
	e.pending = e.pending[len(changes):]
	e.changes = append(e.changes, changes...)
	e.phase = current
	return nil
}

func (e *Episode) applyNextChange(w *world.World) {
	e.changes[0].applyTo(w)
	e.changes = e.changes[1:]
}

func (e *Episode) applyAction(w *world.World) {
	if e.action != nil {
		e.action.applyTo(w)
	}
}

func (e *Episode) runUntil(ctx context.Context, until time.Duration) error {
	for e.World.Step(until) {
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// BuildScenario returns the scenario with the episode's seed, and with its actions so far
// as set events. It reproduces the episode without the agent.
func (e *Episode) BuildScenario() (*Scenario, error) {
	source := *e.source
	var err error
	if source.document, err = source.document.WithSetEvents("events", e.actions); err != nil {
		return nil, err
	}
	scenario, _, err := source.buildScenario()
	return scenario, err
}
