package scenarios

import (
	"context"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// A Scenario is a validated configuration, which can be run any number of times.
type Scenario struct {
	Name, Description string
	Seed              uint64
	Duration, Warmup  time.Duration
	Metrics           []*metric.Metric // the world's, then those of the actors
	Expect            []Expectation
	Sweep             Sweep
	External          *External               // nil without agents.external
	Resolved          *setting.ResolvedConfig // the keys with defaults applied, and the data files
	// DataFiles has a line for the churn trace and one for the latency matrix, which summarize their content.
	DataFiles []string
	// Effects records which of the given keys can affect the run, before or after any set event.
	Effects setting.Effects

	source            *Source
	allowsIneffective bool
	nodeCount         int // mean number online; for a trace, the number of hosts
	usesTrace         bool
	traceRemaining    time.Duration // from time zero to the end of the trace
	memoryBytes       int64
	setEvents         []setting.SetEvent // in order of time
	setEventIndexes   []int              // of each in Config.Events
	observe           func(*world.World) error
	pace              float64
}

// WithObserver returns a copy of s that passes observe as [world.Config.Observe] to each
// run.
func (s *Scenario) WithObserver(observe func(*world.World) error) *Scenario {
	observed := *s
	observed.observe = observe
	return &observed
}

// Start returns a new world before its first step, for a caller that steps it itself. It
// fails only if ctx is canceled or the observer fails.
func (s *Scenario) Start(ctx context.Context) (*world.World, error) {
	_, config, err := s.source.buildScenario()
	if err != nil {
		return nil, err
	}
	config.Observe = s.observe
	return world.New(ctx, config)
}

// Run simulates the entire scenario. Unless watch is nil, Run calls it every few
// milliseconds on the run's goroutine; watch must not modify the world.
//
// If ctx is canceled, Run returns a partial result, or ctx's error if the simulation has
// not advanced past time zero's setup.
func (s *Scenario) Run(ctx context.Context, watch func(*world.World)) (world.Result, error) {
	return s.RunUntil(ctx, sim.Never, watch)
}

// RunUntil is like [Scenario.Run], but stops after the simulated time until. Given the
// Reached time of a partial result, it reproduces that result.
func (s *Scenario) RunUntil(ctx context.Context, until time.Duration, watch func(*world.World)) (world.Result, error) {
	w, err := s.Start(ctx)
	if err != nil {
		return world.Result{}, err
	}
	clock := pacer{pace: s.pace, duration: s.Duration}
	for {
		limit := min(until, clock.getLimit())
		more := w.Step(limit)
		if watch != nil {
			watch(w)
		}
		if !more && limit == until {
			break
		} else if !more {
			clock.waitForTick()
		}
		if ctx.Err() == nil {
			continue
		}
		// Complete the current instant, so that a time identifies where the run stopped.
		// Time zero, when actors set up, can be slow and has no results to keep.
		if until = w.Now(); until == 0 {
			return world.Result{}, ctx.Err()
		}
	}
	result := w.Result()
	if result.Partial {
		result.Reached = w.Now() // past the duration, if the last lookups were finishing
	}
	return result, nil
}
