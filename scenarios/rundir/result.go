package rundir

import (
	"math"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
	"github.com/dhtsim/dhtsim/sim"
)

const (
	scenarioFile = "scenario.yaml"
	resultFile   = "result.json"
	seriesFile   = "series.csv"
	figuresFile  = "figures.json"

	timeColumn        = "time_seconds"
	fingerprintColumn = "fingerprint"
)

// A Result is the content of result.json. It is independent of the machine and the
// wall clock.
type Result struct {
	stored.Header // the fields Version, Model and ProgramVersion

	Name               string             `json:"name"`
	Seed               uint64             `json:"seed"`
	Fingerprint        string             `json:"fingerprint"`
	Partial            bool               `json:"partial,omitempty"`
	ReachedNanoseconds *int64             `json:"reached_nanoseconds,omitempty"` // only for a partial run
	Metrics            map[string]float64 `json:"metrics"`
	Warnings           []string           `json:"warnings,omitempty"`
}

// NewResult returns the stored form of run, which is a result of scenario.
func NewResult(scenario *scenarios.Scenario, run world.Result) Result {
	r := Result{
		Header:      stored.NewHeader(),
		Name:        scenario.Name,
		Seed:        scenario.Seed,
		Fingerprint: run.Fingerprint.String(),
		Partial:     run.Partial,
		Metrics:     map[string]float64{},
		Warnings:    run.Warnings,
	}
	if run.Partial {
		r.ReachedNanoseconds = new(run.Reached.Nanoseconds())
	}
	for _, sample := range run.Metrics {
		if !math.IsInf(sample.Value, 0) { // JSON has no infinity
			r.Metrics[sample.Name] = sample.Value
		}
	}
	return r
}

// GetStopTime returns the simulated time at which a partial run stopped, or [sim.Never].
func (r Result) GetStopTime() time.Duration {
	if r.ReachedNanoseconds == nil {
		return sim.Never
	}
	return time.Duration(*r.ReachedNanoseconds)
}
