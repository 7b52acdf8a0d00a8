// Package scenarios loads, validates and runs scenarios.
//
// [Load] parses a file or a built-in into a [Source]. [Source.Scenario] applies
// overrides, reads the data files and validates every key, so that a [Scenario] can
// fail only by cancellation. [Scenario.Run] simulates it.
//
// Sources and scenarios are immutable, and safe for concurrent use. A source parses each
// data file once, so a sweep loads one source and derives a scenario from it for each
// point and seed.
package scenarios
