// Package scenariotest runs scenarios in tests, from YAML as users write it.
//
// The accessors of [Result] fail the test if a metric is missing, so that no
// assertion passes by comparing with NaN.
package scenariotest
