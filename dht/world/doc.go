// Package world is one run: a DHT under churn, the actors that use or attack it,
// and its metrics.
//
// A [Kind] declares a type of actor: its key in a scenario, its metrics and its
// output tables. It reads its settings into an [Actor], which is started in the
// [World] and then acts through timers, lookups and hooks.
//
// A world is driven by [World.Step] on one goroutine and shares no state with other
// worlds. Only its [TableStore] may be read from other goroutines.
package world
