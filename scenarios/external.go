package scenarios

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	externalKey = "agents.external"

	// These bound the time to validate the actions.
	maxActionValues = 1000 // of all keys together
	maxActionTrials = 20_000
)

// External is a scenario's agents.external block: the interface of an agent that steps the
// run through [Environment]. [Scenario.Run] simulates the scenario without that agent.
type External struct {
	Step      time.Duration
	StepCount int                 // in an episode; the last step may be shorter
	Actions   []setting.Variation // the keys that the agent sets, with their allowed values
	Observe   []*metric.Metric
	Reward    []RewardTerm

	section *setting.Section
}

// A RewardTerm is a summand of the reward: Weight times the metric's value.
type RewardTerm struct {
	Metric *metric.Metric
	Weight float64
}

// readExternal returns nil if the scenario has no agents.external block. scenario must
// have its Duration and Metrics.
func readExternal(top *setting.Section, scenario *Scenario, kinds []world.Kind) *External {
	s := findSection(top, externalKey, "An agent in another process, which [`dhtsim env`](external-agents.md) serves. Other commands run the scenario without it.")
	if s == nil {
		return nil
	}
	x := &External{section: s}
	x.Step = s.Duration("step", 10*time.Minute, time.Millisecond, setting.MaxDuration, "Simulated time between two actions.")
	x.StepCount = int((scenario.Duration-1)/x.Step) + 1
	x.Actions = s.ValueLists("actions", "The keys that the agent sets, with their allowed values. Any key that a `set` event may change.")
	for _, name := range s.Strings("observe", "The metrics of an observation, each over the last step only.") {
		m, reason := findObservableMetric(name, scenario.Metrics, kinds)
		if m == nil || slices.Contains(x.Observe, m) {
			s.Errorf("observe", "%.60q: %s", name, cmp.Or(reason, "given twice"))
		}
		x.Observe = append(x.Observe, m)
	}
	reward := s.Section("reward", "The reward is a weighted sum of metrics over the last step, as `METRIC: WEIGHT`.")
	for _, name := range reward.Keys() {
		m, reason := findObservableMetric(name, scenario.Metrics, kinds)
		if m == nil {
			reward.Errorf(name, "%s", reason)
		}
		x.Reward = append(x.Reward, RewardTerm{m, reward.Number(strings.ToLower(name), 0, -1e100, 1e100, "Weight of the metric.")})
	}
	return x
}

// findObservableMetric returns the metric with the given name, or else why there is none.
func findObservableMetric(name string, metrics []*metric.Metric, kinds []world.Kind) (m *metric.Metric, reason string) {
	switch m = findMetric(metrics, name); {
	case m == nil:
		return nil, explainUnknownMetric(name, kinds, slices.DeleteFunc(slices.Clone(metrics), func(m *metric.Metric) bool { return m.Kind == metric.Histogram }))
	case m.Kind == metric.Histogram:
		return nil, "this metric is a histogram, with no single value; use one of its quantiles or its mean"
	}
	return m, ""
}

// containsOnlyActions reports whether each override is of a key in x.Actions.
func (x *External) containsOnlyActions(overrides []setting.Override) bool {
	return x != nil && len(overrides) > 0 && !slices.ContainsFunc(overrides, func(o setting.Override) bool {
		return !slices.ContainsFunc(x.Actions, func(v setting.Variation) bool { return v.Key == o.Key() })
	})
}

// checkEpisodeSize checks that an episode with an action at each step can be stored and
// loaded. eventCount is the number of the scenario's other events.
func (x *External) checkEpisodeSize(eventCount int) {
	// Upper bounds on the stored form, without the keys and values of the actions.
	const (
		scenarioBytes = 128 << 10
		eventBytes    = 40
		lineBytes     = 13
	)
	stepBytes := eventBytes
	valueCount := 0
	for _, action := range x.Actions {
		maxValueBytes := 0
		for _, value := range action.Values {
			text := value.Value()
			maxValueBytes = max(maxValueBytes, len(text)+lineBytes*strings.Count(text, ":"))
		}
		stepBytes += lineBytes + len(action.Key) + maxValueBytes
		valueCount += len(action.Values)
	}
	if maxStepCount := min(maxEvents, (setting.MaxBytes-scenarioBytes)/stepBytes) - eventCount; x.StepCount > maxStepCount {
		x.section.Errorf("step", "this makes %d steps in an episode; at most %d are allowed with these actions and events", x.StepCount, max(maxStepCount, 0))
	}
	if valueCount > maxActionValues {
		x.section.Errorf("actions", "found %d values; at most %d are allowed", valueCount, maxActionValues)
	}
}

// addActions checks that the agent can use each value of x.Actions.
func (t *changeTracker) addActions(x *External) {
	if len(x.Actions) == 0 || x.section.HasError() || !t.loadCache(x.section) {
		return
	}
	remainingTrials := maxActionTrials
	for i, action := range x.Actions {
		otherActions := slices.Delete(slices.Clone(x.Actions), i, i+1)
		for _, value := range action.Values {
			if err := t.addActionValue(value, otherActions, &remainingTrials); err != nil {
				recordChangeError(x.section, "actions", err)
				return
			}
		}
	}
}

// addActionValue looks for a valid action in which value is effective: by itself, or else
// together with a value of another key, as shares may need a lower threshold. If there is
// no valid action, it returns the error of the value by itself.
func (t *changeTracker) addActionValue(value setting.Override, otherActions []setting.Variation, remainingTrials *int) error {
	isValid := false
	var firstErr error
	tryAction := func(overrides ...setting.Override) (isEffective bool) {
		planned, err := t.cache.planChange(t.cache.initial, overrides)
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			return false
		}
		isValid = true
		t.markReached(planned.after)
		return planned.after.scenario.Effects[value.Key()] == nil
	}
	if tryAction(value) {
		return nil
	}
	for _, other := range otherActions {
		for _, otherValue := range other.Values {
			// Past the limit, the value is validated when the agent uses it.
			if *remainingTrials--; *remainingTrials < 0 || tryAction(value, otherValue) {
				return nil
			}
		}
	}
	if isValid {
		return nil
	}
	return firstErr
}
