package scenariotest

import (
	"math"
	"testing"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/setting"
)

// Load parses and validates a scenario. Each of sets is a KEY=VALUE override.
func Load(yaml string, sets ...string) (*scenarios.Scenario, error) {
	source, err := scenarios.Parse("test.yaml", []byte(yaml))
	if err != nil {
		return nil, err
	}
	overrides := make([]setting.Override, len(sets))
	for i, set := range sets {
		if overrides[i], err = setting.ParseOverride(set, set); err != nil {
			return nil, err
		}
	}
	return source.Scenario(overrides...)
}

// A Result is a run's result, with accessors that take metric names.
type Result struct {
	world.Result
	t testing.TB
}

// Run loads and runs a scenario, and fails the test on any error.
func Run(t testing.TB, yaml string, sets ...string) Result {
	t.Helper()
	return RunWithObserver(t, nil, yaml, sets...)
}

// RunWithObserver is like [Run], and calls observe before the actors start.
func RunWithObserver(t testing.TB, observe func(*world.World) error, yaml string, sets ...string) Result {
	t.Helper()
	scenario, err := Load(yaml, sets...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := scenario.WithObserver(observe).Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return Result{result, t}
}

// Value returns the named result metric, and fails the test if it has no value.
func (r Result) Value(name string) float64 {
	r.t.Helper()
	for _, sample := range r.Metrics {
		if sample.Name == name {
			return sample.Value
		}
	}
	r.t.Fatalf("the result has no %s", name)
	return math.NaN()
}

// Column returns the named series column, and fails the test if there is none.
func (r Result) Column(name string) []float64 {
	r.t.Helper()
	for _, column := range r.Series.Columns {
		if column.Name == name {
			return column.Values
		}
	}
	r.t.Fatalf("the series has no %s", name)
	return nil
}

// Mean returns the mean of the named column over the rows whose time is in
// (afterHours, untilHours], and fails the test if none of them has a value.
func (r Result) Mean(name string, afterHours, untilHours float64) float64 {
	r.t.Helper()
	var sum, count float64
	for row, value := range r.Column(name) {
		if at := r.Series.Times[row].Hours(); afterHours < at && at <= untilHours && !math.IsNaN(value) {
			sum += value
			count++
		}
	}
	if count == 0 {
		r.t.Fatalf("%s has no value from %g h to %g h", name, afterHours, untilHours)
	}
	return sum / count
}
