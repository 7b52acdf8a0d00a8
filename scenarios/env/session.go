package env

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/rundir"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Session runs the episodes of one agent. It is not safe for concurrent use.
type Session struct {
	scenario    *scenarios.Scenario
	environment *scenarios.Environment
	actions     actionSpace
	metrics     []*metric.Metric // those of the observation, then those of the reward

	outputDirectory string // "" if episodes are not saved
	savedCount      int

	episode *scenarios.Episode // nil before the first reset
	window  *metric.Window
}

// A Transition is the result of a reset or a step.
type Transition struct {
	Time time.Duration // simulated
	// Observation has a value for each metric of [scenarios.External.Observe], over the
	// last step only. It is NaN if the metric has no value in that step.
	Observation  []float64
	Reward       float64 // omits the terms whose metric has no value; 0 after a reset
	Terminated   bool
	RunDirectory string // where the terminated episode was saved, if anywhere
}

// A SaveError reports that a terminated episode could not be saved.
type SaveError struct{ error }

// NewSession returns a session for a scenario that has an agents.external block. Unless
// outputDirectory is "", it must be new or empty, and each terminated episode is saved in
// it as the run directory episode-N, from 1.
func NewSession(scenario *scenarios.Scenario, outputDirectory string) (*Session, error) {
	environment, err := scenario.NewEnvironment()
	if err != nil {
		return nil, err
	}
	if outputDirectory != "" {
		if _, err := rundir.NewOutputDir(outputDirectory, scenario.Name); err != nil {
			return nil, err
		}
	}
	metrics := slices.Clone(scenario.External.Observe)
	for _, term := range scenario.External.Reward {
		metrics = append(metrics, term.Metric)
	}
	return &Session{
		scenario:        scenario,
		environment:     environment,
		actions:         newActionSpace(scenario.External.Actions),
		metrics:         metrics,
		outputDirectory: outputDirectory,
	}, nil
}

// Reset discards the current episode, and starts one with the given seed at time zero.
func (s *Session) Reset(ctx context.Context, seed uint64) (Transition, error) {
	if seed > math.MaxInt {
		return Transition{}, fmt.Errorf("seed is %d, expected at most %d", seed, math.MaxInt)
	}
	// The memory estimate is for one network.
	s.episode = nil
	s.window = nil
	episode, err := s.environment.StartEpisode(ctx, seed)
	if err != nil {
		return Transition{}, err
	}
	s.episode = episode
	s.window = episode.World.Metrics.OpenWindow(s.metrics)
	transition := s.measureStep()
	transition.Reward = 0
	return transition, nil
}

// Step sets each dotted key of action to its value, which is YAML, and simulates one step.
// The other keys keep their values. An error leaves the episode unchanged, unless it is a
// [SaveError] or that of ctx.
func (s *Session) Step(ctx context.Context, action map[string]string) (Transition, error) {
	if s.episode == nil {
		return Transition{}, errors.New("there is no episode; reset first")
	}
	overrides, err := s.actions.parseAction(action)
	if err != nil {
		return Transition{}, err
	}
	if err := s.episode.Step(ctx, overrides); err != nil {
		if ctx.Err() != nil {
			s.episode = nil
		}
		return Transition{}, err
	}
	transition := s.measureStep()
	if transition.Terminated && s.outputDirectory != "" {
		if transition.RunDirectory, err = s.saveEpisode(); err != nil {
			return transition, SaveError{err}
		}
	}
	return transition, nil
}

func (s *Session) measureStep() Transition {
	values := s.window.Advance()
	observedCount := len(s.scenario.External.Observe)
	reward := 0.0
	for i, term := range s.scenario.External.Reward {
		if value := values[observedCount+i]; isFinite(value) {
			reward += float64(term.Weight * value) // the conversion prevents a fused multiply-add
		}
	}
	return Transition{
		Time:        s.episode.GetTime(),
		Observation: slices.Clone(values[:observedCount]),
		Reward:      reward,
		Terminated:  s.episode.IsTerminated(),
	}
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (s *Session) saveEpisode() (path string, err error) {
	scenario, err := s.episode.BuildScenario()
	if err != nil {
		return "", err
	}
	s.savedCount++
	outputDir, err := rundir.NewOutputDir(filepath.Join(s.outputDirectory, fmt.Sprintf("episode-%d", s.savedCount)), scenario.Name)
	if err != nil {
		return "", err
	}
	return outputDir.Save(scenario, s.episode.World.Result())
}
