// Package invariants checks that a run preserves the simulator's invariants, and
// generates random scenarios to check them on. Its tests run those scenarios, and
// compare the results of builds for other targets.
package invariants
